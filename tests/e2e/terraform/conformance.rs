//! A provider from every shape of Rust type and every marker.

use crdsmith_tests::Project;

use super::apply_all_examples;

#[test]
#[ignore = "make conformance"]
fn every_shape_applies_with_an_empty_second_plan() {
    let project = Project::fixture("shapes");
    let (workspace, _server) = apply_all_examples(&project, "shapes");
    let managed = workspace.run("state list").succeeds().stdout;
    let kinds =
        ["borrower", "bound", "choice", "collection", "escape", "merger", "preset", "relic", "scalar", "variant"];
    assert_eq!(Vec::from_iter(managed.lines()), kinds.map(|kind| format!("shapes_{kind}_v1.example")));
}
