//! Builds a program from one text, for unit tests.

use super::eval;
use super::names::{ModuleId, Program};
use super::syntax::Files;
use super::types::Types;
use crate::config::Config;
use crate::diagnostics::Sources;
use crate::input::cargo::{CargoConfig, Package, Target, Workspace};

/// Calls `test` with the root module of the crate `app`, whose `lib.rs` is `source`.
pub fn with_crate<T>(source: &str, test: impl FnOnce(&Types<'_>, ModuleId) -> T) -> T {
    let dir = tempfile::tempdir().unwrap();
    let target =
        Target { name: "app".into(), root_file: dir.path().join("lib.rs"), edition: 2024, is_proc_macro: false };
    std::fs::write(&target.root_file, source).unwrap();
    let package = Package { name: "app".into(), library: Some(target.clone()), is_member: true, ..Package::default() };
    let workspace = Workspace { packages: vec![package], ..Workspace::default() };
    let (sources, config) = (Sources::default(), Config::default_in(dir.path()));
    let program = Program::new(&workspace, CargoConfig::default(), Files::new(&sources), &dir.path().join("generated"));
    let root = program.root(0, &target);
    test(&Types::new(&program, &config, &[root], eval::integer_constant), root)
}
