//! `crdsmith diff`: each rule fires and stays quiet, and the real server confirms what it says of stored objects.

mod adoption;
mod baselines;
mod fields;
mod kinds;
mod logic;
mod reports;
mod soundness;
mod terraform;
mod versions;

use crdsmith_tests::{Finished, Project, Run};
use serde_json::Value;

use crate::crdsmith;

/// A folder with `old.json` and `new.json`.
fn two_files(old: &Value, new: &Value) -> Project {
    let project = Project::empty();
    project.write("old.json", format!("{old:#}")).write("new.json", format!("{new:#}"));
    project
}

fn diff(project: &Project, arguments: &[&str]) -> Finished {
    crdsmith(project.root()).arg("diff").args(arguments).run()
}

/// The `changes` of the JSON report. The exit code must agree with them.
#[track_caller]
fn changes(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let finished = diff(project, &[arguments, &["--format", "json"]].concat());
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{}", finished.output()));
    let changes = report["changes"].as_array().unwrap_or_else(|| panic!("{}", finished.output())).clone();
    finished.exits(changes.iter().any(|change| change["verdict"] == "breaking").into());
    changes
}

#[track_caller]
fn changes_between(old: &Value, new: &Value) -> Vec<Value> {
    changes(&two_files(old, new), &["new.json", "--against", "old.json"])
}

fn text<'a>(change: &'a Value, key: &str) -> &'a str {
    change[key].as_str().unwrap()
}

/// Each as `rule path`.
fn listed(changes: &[Value]) -> Vec<String> {
    changes
        .iter()
        .map(|change| format!("{} {}", text(change, "rule"), text(change, "path")).trim().to_owned())
        .collect()
}

#[test]
fn the_guide_lists_every_rule_with_whom_it_breaks() {
    let guide =
        std::fs::read_to_string(crdsmith_tests::repository().join("docs/reference/breaking-changes.md")).unwrap();
    for rule in crdsmith_generator::diff::Rule::ALL {
        let start = format!("| `{}` ", rule.name());
        let row = guide.lines().find(|line| line.starts_with(&start)).unwrap_or_else(|| panic!("no row for {start}"));
        let initials: Vec<String> = rule.victims().iter().map(|victim| victim.name()[..1].to_uppercase()).collect();
        assert!(row.contains(&format!("| {} |", initials.join(" "))), "{row}");
    }
}
