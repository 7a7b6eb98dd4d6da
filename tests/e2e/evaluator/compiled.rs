//! Source that is both compiled into this test and read.

use kube::CustomResourceExt;
use serde_json::{Value, json};

use crate::reading::project::{kind_with, read};

#[path = "../../fixtures/evaluator/defaults.rs"]
mod defaults;
#[path = "../../fixtures/evaluator/schemas.rs"]
mod schemas;

fn sorted(json: &Value) -> Value {
    let Some(mut items) = json.as_array().cloned() else { return json.clone() };
    items.sort_by_key(Value::to_string);
    items.into()
}

#[test]
fn defaults_follow_copies_ranges_and_order() {
    let reading = read(include_str!("../../fixtures/evaluator/defaults.rs"));
    let filled: defaults::ValuesSpec = serde_json::from_str("{}").unwrap();
    let filled: Value = serde_json::from_str(&serde_json::to_string(&filled).unwrap()).unwrap();
    for (name, value) in filled.as_object().unwrap() {
        assert_eq!(reading.at(&format!("Values.spec.{name}"))["default"], *value, "`{name}`: {:?}", reading.messages);
    }
}

#[test]
fn a_schema_function_edits_the_lists_of_a_derived_schema_as_under_kube() {
    let reading = read(include_str!("../../fixtures/evaluator/schemas.rs"));
    assert_eq!(reading.messages, []);
    let crd = json!(schemas::Edited::crd());
    let derived = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"];
    for (name, property) in derived.as_object().unwrap() {
        for pointer in ["/type", "/enum", "/required", "/items/required", "/maxItems", "/properties/host/type"] {
            let found = reading.at(&format!("Edited.spec.{name}")).pointer(pointer);
            assert_eq!(found.map(sorted), property.pointer(pointer).map(sorted), "`{name}` at {pointer}");
        }
    }
}

#[test]
fn the_default_of_a_flattened_type_is_not_that_of_the_type_around_it() {
    let types = r#"
        #[derive(Deserialize)] struct Probe { path: Option<String>, #[serde(flatten)] timing: Timing }
        #[derive(Api, Deserialize)] #[crd(default = {"period": 10})] struct Timing { period: Option<u8> }
    "#;
    let reading = read(&(kind_with("probe: Option<Probe>, timing: Option<Timing>") + types));
    assert_eq!(reading.at("K.spec.timing")["default"], json!({"period": 10}), "{:?}", reading.messages);
    assert_eq!(reading.at("K.spec.probe").get("default"), None);
}
