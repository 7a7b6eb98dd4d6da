//! Rust source in, [`Declarations`] out. Nothing is compiled or run.
//!
//! Each layer uses those before it: `syntax` cuts files into items, `names` resolves paths, `types` and `eval` give
//! types and expressions their meaning, `discover` finds the kinds, and `declare` writes down all that they lead to.
//! `kube` and `k8s_openapi` hold what is particular to those two crates.

mod declare;
mod discover;
mod eval;
mod k8s_openapi;
mod kube;
mod limits;
mod names;
mod syntax;
mod types;

use std::path::PathBuf;

pub(crate) use self::declare::without_rustdoc;
use self::names::Program;
use self::syntax::Files;
use self::types::Types;
use crate::config::Config;
use crate::diagnostics::{Diagnostics, Sources};
use crate::input::cargo::Workspace;
use crate::model::declared::Declarations;

pub struct Request<'a> {
    pub workspace: &'a Workspace,
    /// For the selection of kinds, the schemas of foreign types and the chosen types of models-only mode.
    pub config: &'a Config,
    /// Where generated Rust goes. Files there are not read, and need not exist.
    pub rust_output: PathBuf,
}

pub fn read(request: &Request<'_>, sources: &Sources, diagnostics: &Diagnostics) -> Declarations {
    let program = Program::new(request.workspace, Files::new(sources), &request.rust_output);
    let findings = Diagnostics::default();
    let found = discover::discover(&program, request.config, &findings);
    let declarations = declare::declare(&Types::new(&program, request.config, &found.roots), found, &findings);
    // Reading that was cut short finds mistakes that are not there.
    diagnostics.extend(program.effort.error().map_or_else(|| findings.take(), |error| vec![error]));
    declarations
}
