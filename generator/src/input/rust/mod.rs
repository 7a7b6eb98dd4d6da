//! Reads Rust source into [`Declarations`], without compiling or running it.
//!
//! Each layer uses those before it: `syntax` splits files into items, `names` resolves paths, `types` resolves types,
//! `eval` evaluates expressions, `discover` finds the kinds, and `declare` records them with every type that they use.
//! `kube` and `k8s_openapi` hold what is specific to those two crates.

mod declare;
mod discover;
mod eval;
mod k8s_openapi;
mod kube;
mod limits;
mod names;
mod syntax;
#[cfg(test)]
mod testing;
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
    /// The reader uses the selection of kinds, `[schemas]`, `ignore-macros` and `[terraform] types`.
    pub config: &'a Config,
    /// The folder of generated Rust. Its files are not read, and need not exist.
    pub rust_output: PathBuf,
}

pub fn read(request: &Request<'_>, sources: &Sources, diagnostics: &Diagnostics) -> Declarations {
    let program = Program::new(request.workspace, Files::new(sources), &request.rust_output);
    let findings = Diagnostics::default();
    let found = discover::discover(&program, request.config, &findings);
    let types = Types::new(&program, request.config, &found.roots, eval::integer_constant);
    let declarations = declare::declare(&types, found, &findings);
    // A read that ran out of steps finds errors that are not real, so only the limit is reported.
    diagnostics.extend(program.budget.error().map_or_else(|| findings.take(), |error| vec![error]));
    declarations
}
