//! Real CRDs, objects and suites, with the answers that a real server gave.

use crdsmith_schemas::Validator;
use crdsmith_tests::{Run, Server, corpus};
use serde_json::Value;

use crate::crdsmith;

#[test]
#[ignore = "make conformance"]
fn lint_agrees_with_every_verdict() {
    super::verdicts::assert_agrees_with_verdicts(&corpus().join("verdicts"));
}

#[test]
#[ignore = "make conformance"]
fn lint_finds_no_error_in_real_crds() {
    crdsmith(corpus()).args(["lint", "crds"]).run().succeeds().says("found no error");
}

#[test]
#[ignore = "make conformance"]
fn validate_agrees_on_every_object() {
    let crds =
        corpus().join("crds").read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let validator = Validator::from_yaml(&crds.collect::<Vec<_>>().join("\n---\n")).unwrap();
    let rows = std::fs::read_to_string(corpus().join("objects.jsonl")).unwrap();
    let wrong: Vec<_> =
        rows.lines().filter_map(|row| disagreement(&validator, &serde_json::from_str(row).unwrap())).collect();
    assert!(
        !rows.is_empty() && wrong.is_empty(),
        "{} of {} rows:\n{}",
        wrong.len(),
        rows.lines().count(),
        wrong.join("\n\n")
    );
}

fn disagreement(validator: &Validator, row: &Value) -> Option<String> {
    let verdict = match (row.get("old"), row.get("subresource")) {
        (None, _) => validator.create(&row["object"]),
        (Some(old), None) => validator.update(&row["object"], old),
        (Some(old), Some(_)) => validator.update_status(&row["object"], old),
    };
    match (verdict, row["message"].as_str()) {
        (Ok(stored), None) if stored.object == row["stored"] => None,
        (Err(refusal), Some(message))
            if refusal.findings.iter().all(|ours| !ours.is_error() || message.contains(&ours.message)) =>
        {
            None
        }
        (Ok(stored), _) => {
            Some(format!("{}: we store {}\n{} {}", row["name"], stored.object, row["stored"], row["message"]))
        }
        (Err(refusal), _) => Some(format!("{}: we say {refusal}\nthe server: {}", row["name"], row["message"])),
    }
}

#[test]
#[ignore = "make conformance"]
fn suites_pass_offline_and_on_a_cluster() {
    let test = || {
        let mut command = crdsmith(corpus());
        command.args(["test", "suites", "--api", "crds"]);
        command
    };
    let offline = test().run().succeeds().says(" 0 failed");
    test().arg("--kubeconfig").arg(Server::shared().kubeconfig()).run().succeeds().says(&offline.stdout);
}
