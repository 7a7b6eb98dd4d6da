//! End-to-end tests: the binary, judged by the real consumers of its output.

mod adapters;
mod builtin;
mod cel_differential;
mod commands;
mod conversion;
mod crds;
mod diff;
mod docs;
mod evaluator;
mod feature_sets;
mod findings;
mod from_crds;
mod harness;
mod inputs;
mod kube_derive;
mod layout;
mod manual;
mod markers;
mod openapi;
mod reading;
mod released;
mod releases;
mod rust;
mod server;
mod shapes;
mod terraform;

use std::path::Path;
use std::process::Command;

/// The `crdsmith` binary, to be run in `dir`. Cargo, which it calls, stays off the network.
fn crdsmith(dir: impl AsRef<Path>) -> Command {
    let mut command = crdsmith_tests::tool(env!("CARGO_BIN_EXE_crdsmith-under-test"));
    command.current_dir(dir).env("NO_COLOR", "1").env("CARGO_NET_OFFLINE", "true");
    command
}
