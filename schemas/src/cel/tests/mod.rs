//! Tests of what the real server cannot judge: our messages and help, other releases, and our limits.

mod budgets;
mod int_or_string;
mod limits;
mod messages;
mod running;

use serde_json::{Value, json};

use crate::{Finding, Release, Schema};

fn widget() -> Value {
    let text = json!({"type": "string", "maxLength": 64});
    let date = json!({"type": "string", "format": "date"});
    json!({"type": "object", "properties": {
        "replicas": {"type": "integer"},
        "ratio": {"type": "number"},
        "name": text,
        "notes": {"type": "string"},
        "max-surge": {"type": "integer"},
        "namespace": text,
        "raw": {"x-kubernetes-preserve-unknown-fields": true},
        "ports": {"type": "array", "maxItems": 8, "items": {"type": "object", "properties": {"name": text}}},
        "dates": {"type": "array", "maxItems": 8, "x-kubernetes-list-type": "set", "items": date},
    }})
}

fn with_rule(mut schema: Value, rule: &str) -> Value {
    schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
    schema
}

fn root(spec: Value) -> Schema {
    serde_json::from_value(json!({"type": "object", "properties": {"spec": spec}})).unwrap()
}

fn check(spec: Value) -> Vec<Finding> {
    super::check(&root(spec), Release::default())
}

#[track_caller]
fn only(mut findings: Vec<Finding>) -> Finding {
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}
