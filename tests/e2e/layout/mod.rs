//! No crate has a module cycle, and the generator keeps to its layers.
//!
//! The check follows the paths that the source spells. It does not see a method call on a value whose type is not named.

mod cycles;
mod layers;
mod planted;
mod resolve;
mod rules;
mod source;

use crdsmith_tests::repository;

#[test]
fn no_crate_has_a_module_cycle_or_a_use_against_the_layers() {
    let faults = rules::faults(repository());
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn every_package_of_the_workspace_is_read() {
    let manifest = std::fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let members = manifest.split_once("members = [").unwrap().1.split_once(']').unwrap().0;
    let roots = rules::crate_roots(repository());
    for member in members.split('"').skip(1).step_by(2) {
        assert!(roots.contains(&format!("{member}/src/lib.rs")), "{member} is not among {roots:?}");
    }
}
