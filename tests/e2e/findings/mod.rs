//! The table of findings, and all that comes from it: `explain`, the manual's index, `[[allow]]`, and a snapshot of
//! every message.

mod allow;
mod explain;
mod snapshots;
mod source;
mod transcript;

use crdsmith_tests::{Run, repository};
use serde::Deserialize;

use crate::crdsmith;

/// A row of the table, as `crdsmith explain --format json` gives it.
#[derive(Debug, Deserialize)]
struct FindingRow {
    name: String,
    area: String,
    level: String,
    other_levels: Vec<OtherLevel>,
    explanation: String,
    help: String,
}

#[derive(Debug, Deserialize)]
struct OtherLevel {
    level: String,
    when: String,
}

fn table() -> Vec<FindingRow> {
    let report = crdsmith(repository()).args(["explain", "--format", "json"]).run().succeeds().stdout;
    let mut report: serde_json::Value = serde_json::from_str(&report).unwrap();
    serde_json::from_value(report["findings"].take()).unwrap()
}
