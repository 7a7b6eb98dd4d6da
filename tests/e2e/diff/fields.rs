//! The rules on fields. Every case of the fixture is one property of one CRD.

use crdsmith_tests::{Server, repository, yaml};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{changes_between, diff, text, two_files};
use crate::crds::crd;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    old: Value,
    new: Value,
    fires: Vec<String>,
    value: Option<Value>,
}

/// The cases by their properties' names, and the CRD before and after.
fn cases() -> (Vec<(String, Case)>, [Value; 2]) {
    let fixture = std::fs::read_to_string(repository().join("tests/fixtures/diff/field-changes.yaml")).unwrap();
    let cases = serde_yaml::from_str::<Vec<Case>>(&fixture).unwrap().into_iter().enumerate();
    let cases: Vec<_> = cases.map(|(index, case)| (format!("case{index:03}"), case)).collect();
    let sides: [fn(&Case) -> &Value; 2] = [|case| &case.old, |case| &case.new];
    let crds = sides.map(|side| {
        let properties: Map<_, _> = cases.iter().map(|(name, case)| (name.clone(), side(case).clone())).collect();
        crd("fields.diff.test", "Sample", json!({"type": "object", "properties": properties}))
    });
    (cases, crds)
}

fn changes_in<'a>(changes: &'a [Value], name: &'a str) -> impl Iterator<Item = &'a Value> {
    changes.iter().filter(move |change| text(change, "path").starts_with(&format!("spec.{name}")))
}

#[test]
fn each_change_fires_its_rules_and_no_other() {
    let (cases, [old, new]) = cases();
    let changes = changes_between(&old, &new);
    for (name, case) in &cases {
        let fired = changes_in(&changes, name).map(|change| text(change, "rule"));
        assert_eq!(Vec::from_iter(fired.filter(|rule| !rule.starts_with("terraform-"))), case.fires, "{case:?}");
    }
    for crd in [&old, &new] {
        assert_eq!(changes_between(crd, crd), Vec::<Value>::new());
    }
}

#[test]
fn the_server_refuses_or_alters_just_the_objects_that_are_said_to_break() {
    const SAMPLES: &str = "/apis/fields.diff.test/v1/namespaces/default/samples";
    let (cases, [old, new]) = cases();
    let changes = changes_between(&old, &new);
    let server = Server::shared();
    let object = |name: &str, spec: &Value| json!({"apiVersion": "fields.diff.test/v1", "kind": "Sample", "metadata": {"name": name}, "spec": spec});
    let witnesses = cases.iter().filter_map(|(name, case)| Some((name, case, json!({name: case.value.as_ref()?}))));

    server.install(&old);
    for (name, _, spec) in witnesses.clone() {
        assert_eq!(server.post(SAMPLES, &object(name, &spec)).accepted()["spec"], spec);
    }
    server.install(&new);
    server.wait_until("the new schema is in use", || {
        server.get(&format!("{SAMPLES}/case000")).body["spec"]["case000"] == json!({})
    });

    for (name, case, spec) in witnesses {
        let is_altered = server.get(&format!("{SAMPLES}/{name}")).accepted()["spec"] != spec;
        let is_refused = !server.post(&format!("{SAMPLES}?dryRun=All"), &object("again", &spec)).is_success();
        let is_said_to_break = changes_in(&changes, name).any(|change| change["breaks"][0] == "stored objects");
        assert_eq!(is_altered || is_refused, is_said_to_break, "{case:?}");
    }
}

#[test]
fn a_pattern_that_a_rust_type_implies_is_named_and_not_quoted() {
    let with = |size: Value| crd("fields.diff.test", "Sample", json!({"type": "object", "properties": {"size": size}}));
    let new = with(json!({"type": "string", "pattern": crdsmith_generator::model::QUANTITY_PATTERN}));
    let changes = changes_between(&with(yaml("type: string")), &new);
    assert_eq!(text(&changes[0], "message"), "`spec.size` must now match the pattern of a quantity");
}

#[test]
fn a_schema_past_the_limit_is_refused() {
    let with = |values: usize| crd("fields.diff.test", "Sample", json!({"type": "string", "enum": vec![""; values]}));
    let project = two_files(&with(1), &with(1));
    project.write("new.json", with(510_000).to_string());
    diff(&project, &["new.json", "--against", "old.json"]).exits(2).says("schema-too-large").says("new.json:1:");
}
