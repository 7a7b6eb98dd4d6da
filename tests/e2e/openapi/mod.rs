//! Kinds that come from OpenAPI documents and from JSON Schemas of a `spec`.

mod documents;
mod of_server;
mod spec_schemas;

use crdsmith_tests::{Finished, Project, Run};
use serde_json::Value;

use crate::crdsmith;

fn run(project: &Project, arguments: &str) -> Finished {
    crdsmith(project.root()).args(arguments.split(' ')).run()
}

/// Validates one object against the project, and prints it as it is stored.
fn validate(project: &Project, object: &str) -> Finished {
    crdsmith(project.root()).args(["validate", "-", "--print"]).run_with_input(object)
}

#[track_caller]
fn stored(project: &Project, object: &str) -> Value {
    serde_json::from_str(&validate(project, object).succeeds().stdout).unwrap()
}
