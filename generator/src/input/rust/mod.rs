//! Reads Rust source into [`Declarations`], without compiling or running it.
//!
//! Each layer uses those before it: `syntax` splits files into items, `names` resolves paths, `types` resolves types,
//! `eval` evaluates expressions, `discover` finds the kinds, and `declare` records them with every type that they use.
//! `unread` then reports what could not be read. `kube`, `k8s_openapi` and `strum` hold what is specific to those crates.

mod declare;
mod discover;
mod eval;
mod k8s_openapi;
mod kube;
mod limits;
mod names;
mod strum;
mod syntax;
#[cfg(test)]
mod testing;
mod types;
mod unread;

use std::path::PathBuf;

pub(crate) use self::declare::without_rustdoc;
use self::names::Program;
use self::syntax::Files;
use self::types::Types;
use crate::config::Config;
use crate::diagnostics::{Diagnostics, Sources};
use crate::input::cargo::{CargoConfig, Workspace};
use crate::model::GroupKind;
use crate::model::declared::Declarations;

pub struct Request<'a> {
    pub workspace: &'a Workspace,
    /// The reader uses the selection of kinds, `[schemas]`, `ignore-macros` and `[terraform] types`.
    pub config: &'a Config,
    /// The folder of generated Rust. Its files are not read, and need not exist.
    pub rust_output: PathBuf,
}

/// What the Rust source holds.
#[derive(Default)]
pub(crate) struct RustInput {
    pub declarations: Declarations,
    /// The kinds whose CRDs only a build can make. Settings may name them. An unknown group is empty.
    pub hidden: Vec<GroupKind>,
}

pub fn read(request: &Request<'_>, sources: &Sources, diagnostics: &Diagnostics) -> Declarations {
    read_beside(request, &[], sources, diagnostics).declarations
}

/// Reads the source of a project that has the `given` kinds from `crd-files` and `crd-command`.
pub(crate) fn read_beside(
    request: &Request<'_>,
    given: &[GroupKind],
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> RustInput {
    let Ok(cargo_config) = CargoConfig::load(&request.config.root).map_err(|error| diagnostics.fail(error)) else {
        return RustInput::default();
    };
    let workspace = k8s_openapi::with_release_of_environment(request.workspace, &cargo_config);
    let program = Program::new(&workspace, cargo_config, Files::new(sources), &request.rust_output);
    let findings = Diagnostics::default();
    let mut found = discover::discover(&program, request.config, given, &findings);
    let (searched, hidden) = (std::mem::take(&mut found.unread), std::mem::take(&mut found.hidden));
    let types = Types::new(&program, request.config, &found.roots, eval::integer_constant);
    let declarations = declare::declare(&types, found, &findings);
    if findings.has_unread_input() {
        diagnostics.record_unread_input();
    }
    match program.budget.error() {
        // A read that ran out of steps finds errors that are not real, so only the limit is reported.
        Some(error) => diagnostics.push(error),
        None => unread::report(&program, request.config, &searched, findings.take(), diagnostics),
    }
    RustInput { declarations, hidden }
}

/// Returns the kinds of the packages that the selected ones depend on, each with the name of its package.
pub(crate) fn kinds_in_dependencies(request: &Request<'_>, sources: &Sources) -> Vec<(String, GroupKind)> {
    let cargo_config = CargoConfig::load(&request.config.root).unwrap_or_default();
    let program = Program::new(request.workspace, cargo_config, Files::new(sources), &request.rust_output);
    discover::kinds_in_dependencies(&program, request.config)
}
