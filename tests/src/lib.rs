//! What the end-to-end tests and the benchmarks share: a real API server, real tools and throwaway projects.

pub mod openapi;
mod process;
mod project;
mod served_converter;
mod server;
pub mod terraform;
mod webhook;

use std::path::{Path, PathBuf};

pub use process::{Finished, Run, tool};
pub use project::Project;
pub use served_converter::ServedConverter;
pub use server::{Response, Server, crypto_provider};
pub use webhook::serve_webhook;

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is inside the repository")
}

fn target_dir() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| repository().join("target"), PathBuf::from)
}

/// The folder of real test data that `make conformance CORPUS=…` names.
pub fn corpus() -> PathBuf {
    std::env::var_os("CORPUS").expect("run this test with `make conformance CORPUS=<folder>`").into()
}

/// Parses one YAML document.
pub fn yaml(text: &str) -> serde_json::Value {
    serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}
