//! What users made with release 0.1.0 keeps working.
//!
//! `tests/fixtures/released/` holds what commit 7c5359c wrote or read, and is never regenerated. Its `api/` is a test
//! target of its own, `released-api`.

mod rust;
mod settings;
mod terraform;

use crdsmith_tests::{Project, repository};

fn fixture(path: &str) -> String {
    std::fs::read_to_string(repository().join("tests/fixtures/released").join(path)).unwrap()
}

/// The release's example APIs and the Rust that it generated for them, as a crate that depends on today's `crdsmith`.
fn released_examples() -> Project {
    let project = Project::new_crate("released-examples", "");
    project.copy("tests/fixtures/released/examples", "");
    project
}
