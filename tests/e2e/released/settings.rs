//! A `crdsmith.toml` with every setting, a suite with every key, and the JSON reports on them.

use crdsmith_tests::{Project, Run, yaml};
use serde_json::Value;

use super::{fixture, released_examples};
use crate::crdsmith;

/// It stands for any string in a recorded report.
const PROSE: &str = "…";

fn configured_project() -> Project {
    let project = released_examples();
    project.copy("tests/fixtures/released/settings", "").append("Cargo.toml", "[features]\nextra = []\n");
    project
}

#[test]
fn every_setting_is_accepted() {
    let project = configured_project();
    crdsmith(project.root()).arg("generate").run().succeeds();
    crdsmith(project.root()).arg("check").run().succeeds().says("1 object valid");
    assert!(project.path("provider/docs/resources/gizmo_v1.md").exists());

    // These two settings exclude a whole provider.
    project.edit("crdsmith.toml", "models-only = false\ntypes = []", "models-only = true\ntypes = ['Widget.spec']");
    crdsmith(project.root()).args(["generate", "--only", "terraform"]).run().succeeds();
    assert!(!project.path("provider/main.go").exists());
}

#[test]
fn the_json_reports_keep_their_members_and_values() {
    let project = configured_project();
    let mut reports = yaml(&fixture("reports.yaml"));
    // The release showed the findings of this kind in the file of another kind that has the same schema.
    for report in reports.as_array_mut().unwrap() {
        let findings = report["report"].get_mut("diagnostics").and_then(Value::as_array_mut).into_iter().flatten();
        for finding in findings.filter(|finding| finding["kind"] == "Gadget") {
            finding["file"] = "<crd-command>".into();
        }
    }
    for recorded in reports.as_array().unwrap() {
        let arguments = recorded["arguments"].as_str().unwrap();
        let finished = crdsmith(project.root()).args(arguments.split(' ')).args(["--format", "json"]).run();
        let output = finished.exits(recorded["exit"].as_i64().unwrap() as i32).stdout;
        let report: Value = serde_json::from_str(&output).unwrap();
        for (key, member) in recorded["report"].as_object().unwrap() {
            let is_kept = report.get(key).is_some_and(|current| includes(current, member));
            assert!(is_kept, "`{key}` of `{arguments}` must include {member:#}, in {report:#}");
        }
    }
}

/// A report may gain members and list items, and may change its prose.
fn includes(current: &Value, recorded: &Value) -> bool {
    match (current, recorded) {
        (Value::Object(current), Value::Object(recorded)) => {
            recorded.iter().all(|(key, recorded)| current.get(key).is_some_and(|current| includes(current, recorded)))
        }
        (Value::Array(current), Value::Array(recorded)) => {
            recorded.iter().all(|recorded| current.iter().any(|current| includes(current, recorded)))
        }
        (Value::String(_), Value::String(recorded)) if recorded == PROSE => true,
        _ => current == recorded,
    }
}
