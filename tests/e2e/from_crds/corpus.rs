use crdsmith_tests::corpus;
use serde_json::Value;

use super::imported::Imported;
use super::same::{assert_same_crds, assert_same_meaning};
use super::{crds_in, regenerated};

#[test]
#[ignore = "make conformance"]
fn real_crds_come_back_from_the_model_unchanged() {
    let crds = corpus().join("crds");
    assert_same_crds(&crds_in(&crds), &regenerated(&crds));
}

#[test]
#[ignore = "make conformance"]
fn real_crds_come_back_from_rust_unchanged() {
    let crds = corpus().join("crds");
    assert_same_crds(&crds_in(&crds), &Imported::new(&crds, "imported-corpus").generated_crds());
}

#[test]
#[ignore = "make conformance"]
fn the_imported_crate_is_free_of_lints_and_keeps_every_stored_object() {
    let imported = Imported::new(&corpus().join("crds"), "imported-corpus");
    imported.assert_lint_free();
    let rows = std::fs::read_to_string(corpus().join("objects.jsonl")).unwrap();
    let stored = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap()["stored"].take());
    let stored: Vec<Value> = stored.filter(Value::is_object).collect();
    assert_same_meaning(&stored, &imported.round_trip(&stored));
    imported.assert_derived_crds_install();
}
