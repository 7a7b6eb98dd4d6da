//! A provider from every shape of Rust type and every marker.

use crdsmith_tests::Project;

use super::apply_all_examples;

#[test]
#[ignore = "make conformance"]
fn every_shape_applies_with_an_empty_second_plan() {
    let project = Project::fixture("shapes");
    let (workspace, _server) = apply_all_examples(&project, "shapes");
    let managed = workspace.run("state list").succeeds().stdout.lines().count();
    assert!(managed >= 8, "only {managed} kinds have a valid example");
}
