//! The evaluator against rustc: the same source is both compiled into this test and read.

use kube::CustomResourceExt;
use serde_json::{Value, json};

use super::project::read;

#[path = "../../fixtures/reading/compiled/defaults.rs"]
mod defaults;
#[path = "../../fixtures/reading/compiled/schemas.rs"]
mod schemas;

fn without(json: &Value, is_noise: &dyn Fn(&str, &Value) -> bool) -> Value {
    match json {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, value)| !is_noise(key, value));
            kept.map(|(key, value)| (key.clone(), without(value, is_noise))).collect()
        }
        Value::Array(items) => items.iter().map(|item| without(item, is_noise)).collect(),
        other => other.clone(),
    }
}

#[test]
fn each_default_is_what_serde_fills_in() {
    let reading = read(include_str!("../../fixtures/reading/compiled/defaults.rs"));
    assert!(reading.messages.iter().all(|message| message.text.contains("schema-disabled")), "{:?}", reading.messages);
    let filled: defaults::DefaultsSpec = serde_json::from_value(json!({})).unwrap();
    let filled = without(&json!(filled), &|_, value| value.is_null());
    let properties = reading.at("Defaults.spec")["properties"].as_object().unwrap();
    assert!(properties.len() > 30);
    for (name, property) in properties {
        assert_eq!(property["default"], filled[name], "the default of `{name}`");
    }
}

#[test]
fn each_written_schema_is_what_kube_derives() {
    let reading = read(include_str!("../../fixtures/reading/compiled/schemas.rs"));
    assert_eq!(reading.messages, []);
    let crd = json!(schemas::Schemas::crd());
    let derived = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    let properties = derived["properties"].as_object().unwrap();
    assert!(properties.len() > 10);
    // kube holds every bound as a float.
    let as_text = |schema: &Value| {
        serde_json::from_str::<Value>(&schema.to_string().replace(".0,", ",").replace(".0}", "}")).unwrap()
    };
    for (name, property) in properties {
        assert_eq!(*reading.at(&format!("Schemas.spec.{name}")), as_text(property), "the schema of `{name}`");
    }
    assert_eq!(reading.at("Schemas.spec")["x-kubernetes-validations"], derived["x-kubernetes-validations"]);
}
