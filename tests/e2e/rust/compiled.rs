//! One crate that holds every shape, with its own tests of what the generated code does.

use std::process::Command;

use crdsmith_tests::{Project, Run};
use serde_json::Value;

use crate::crdsmith;

/// Cargo with clippy as the compiler of the fixture, so that one build lints it and runs it.
fn cargo(project: &Project, arguments: &[&str]) -> Command {
    let mut cargo = project.cargo();
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").args(arguments).arg("--offline");
    cargo
}

/// One test, because its steps build in one folder.
#[test]
fn generated_rust_is_clean_behaves_and_stops_compiling_when_stale() {
    let project = Project::fixture("rust/shapes");
    let generated = crdsmith(project.root()).args(["generate", "--only", "rust"]).run().succeeds();
    let generated = generated.says("generated Rust cannot see inside `Hidden`");
    assert_eq!(generated.output().matches("cannot see inside").count(), 1, "{}", generated.output());

    let before = project.files("generated");
    crdsmith_tests::tool("rustfmt").arg("--edition=2024").arg(project.path("src/lib.rs")).run().succeeds();
    assert!(project.files("generated") == before, "rustfmt changed the generated file");

    cargo(&project, &["test", "--lib"]).run().succeeds().says("round_trips::").says("checks::convert::");

    mistakes_are_reported_on_their_lines(&project);

    project.edit("src/shapes.rs", "pub struct Whole {", "pub struct Whole { pub added: Option<i32>,");
    let stale = cargo(&project, &["build"]).run().exits(101);
    stale.says("pattern does not mention field `added`");
}

fn mistakes_are_reported_on_their_lines(project: &Project) {
    let built = cargo(project, &["build", "--example", "mistakes", "--message-format", "json"]).run().exits(101);
    let messages = built.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].take());
    let mut errors: Vec<_> = messages
        .filter(|message| message["level"] == "error")
        .filter_map(|error| {
            let span = error["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
            Some((span["line_start"].as_u64()?, error["message"].as_str()?.replace('\n', " ")))
        })
        .collect();
    errors.sort();
    let source = project.read("examples/mistakes.rs");
    let expected: Vec<_> =
        (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once(" //~ ")?.1))).collect();
    assert_eq!(errors.len(), expected.len(), "{errors:#?}");
    for ((line, message), (expected_line, words)) in errors.iter().zip(expected) {
        assert!(*line == expected_line && message.contains(words), "line {expected_line}: {words}\n{errors:#?}");
    }
}
