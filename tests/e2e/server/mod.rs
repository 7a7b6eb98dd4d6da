//! The server's verdict without a server: `lint`, `validate` and `test`, judged by the real one.

mod corpus;
pub mod differential;
mod limits;
mod lint;
mod manifests;
mod suites;
mod validate;
mod verdicts;

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, Finding, Origin, Release, check, decode};
use serde_json::{Value, json};

/// A namespaced CRD for the kind `Widget`, with one version.
pub fn widget_crd(group: &str, root: &Value) -> Value {
    json!({
        "apiVersion": Crd::API_VERSION,
        "kind": Crd::KIND,
        "metadata": {"name": format!("widgets.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": "Widget", "plural": "widgets"},
            "scope": "Namespaced",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
        },
    })
}

pub fn decoded(crd: &Value) -> Crd {
    decode::crd(&Node::from_json(crd, Origin::default())).value.expect("the CRD decodes")
}

/// Returns all that `lint` finds in a CRD.
pub fn findings(crd: &Value) -> Vec<Finding> {
    findings_on(crd, Release::default())
}

pub fn findings_on(crd: &Value, release: Release) -> Vec<Finding> {
    let mut decoded = decode::crd(&Node::from_json(crd, Origin::default()));
    decoded.findings.extend(decoded.value.iter().flat_map(|crd| check::check(crd, release)));
    decoded.findings
}

/// A stored object without the metadata that only a real server can know.
fn without_assigned(mut object: Value) -> Value {
    let assigned = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"];
    object["metadata"].as_object_mut().unwrap().retain(|key, _| !assigned.contains(&key.as_str()));
    object
}

/// A folder with one small CRD in `crds/`.
fn widgets() -> crdsmith_tests::Project {
    let project = crdsmith_tests::Project::empty();
    project.copy("tests/fixtures/server/widgets.yaml", "crds/widgets.yaml");
    project
}

/// Turns numbers beyond `int64` into floats, as the server does.
pub fn rounded(value: &Value) -> Value {
    match value {
        Value::Number(number) if !number.is_i64() => number.as_f64().into(),
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| (key, rounded(value))).collect(),
        _ => value.clone(),
    }
}
