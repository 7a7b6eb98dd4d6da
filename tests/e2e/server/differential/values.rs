//! Random values that mostly fit a schema.

use serde_json::{Map, Value, json};

use super::dice::Dice;
use super::strings::{mistyped, string};

pub fn anything(dice: &mut Dice) -> Value {
    dice.member(&json!([
        null, null, true, 0, 1, -1, 1.5, 65, 1e19, "", "a",
        [], [1], [null], [{"a": 1}], {}, {"a": null}, {"z": {"y": 1}},
    ]))
}

pub fn value(dice: &mut Dice, schema: &Value) -> Value {
    if dice.one_in(40) {
        return anything(dice);
    }
    if schema["enum"].as_array().is_some_and(|members| !members.is_empty()) && !dice.one_in(8) {
        return dice.member(&schema["enum"]);
    }
    let ty = if schema["x-kubernetes-int-or-string"] == true {
        Some(dice.pick(&["integer", "string"]))
    } else {
        schema["type"].as_str()
    };
    match ty {
        Some("string") => string(dice, schema["format"].as_str()).into(),
        Some("integer") => dice.member(&json!([0, 1, 2, 3, 4, 6, -1, 3.0, 2_147_483_648_i64, i64::MAX])),
        Some("number") => dice.member(&json!([0, 1, 2, 0.5, 1.5, 0.3, -0.5, 2.0, 4.5, 1e21])),
        Some("boolean") => dice.one_in(2).into(),
        Some("array") => (0..dice.below(4)).map(|_| value(dice, &schema["items"])).collect(),
        Some("object") => object(dice, schema),
        _ => anything(dice),
    }
}

fn object(dice: &mut Dice, schema: &Value) -> Value {
    let mut map = Map::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        if !dice.one_in(if is_required { 20 } else { 3 }) {
            map.insert(name.clone(), value(dice, field));
        }
    }
    if schema.get("additionalProperties").or(schema.get("x-kubernetes-preserve-unknown-fields")).is_some() {
        for _ in 0..dice.below(3) {
            map.insert(dice.pick(&["k", "l.m", "kind"]).into(), value(dice, &schema["additionalProperties"]));
        }
    }
    if schema["x-kubernetes-embedded-resource"] == true && !dice.one_in(20) {
        map.insert("apiVersion".into(), dice.member(&json!(["v1", "v1", "a/v1", "a/v1", "a/v1", "a/b/c", ""])));
        map.insert("kind".into(), dice.member(&json!(["Pod", "Pod", "Pod", "Pod", "Pod", "a_b"])));
        map.insert("metadata".into(), metadata(dice, "Inner"));
    }
    map.into()
}

pub fn metadata(dice: &mut Dice, name: &str) -> Value {
    let mut metadata = json!({"name": name});
    if dice.one_in(6) {
        let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": true});
        let misnamed = mistyped(dice, name);
        let (key, choices) = dice.pick(&[
            ("labels", json!([{"app": "a"}, {"a.b/c": ""}, {"a": null}, {}, {"a": 1}])),
            ("labels", json!([{"a b": "c d"}, {"/a": "a"}, {"a/b/c": "a"}])),
            ("annotations", json!([{"A.b/c": "any thing"}, {"a/": ""}, {"a": true}, null])),
            ("finalizers", json!([["a.b/c"], ["a b"], ["orphan", "foregroundDeletion"], []])),
            ("ownerReferences", json!([[owner], [owner, owner], [{"name": "a"}], [{"nmae": "a"}]])),
            ("ownerReferences", json!([[with(&owner, "kind", "Event")], [with(&owner, "apiVersion", "a/")]])),
            ("ownerReferences", json!([[owner, with(&owner, "name", "b")], [owner, {"apiVersion": "v1"}]])),
            ("labels", json!([{"a".repeat(64): "b".repeat(64)}])),
            ("creationTimestamp", json!([null, "2024-01-01T01:00:00+01:00", "yesterday"])),
            ("deletionTimestamp", json!(["2024-01-01T00:00:00Z"])),
            ("generateName", json!(["a-", "A/", ""])),
            ("lables", json!([{}])),
            ("name", json!([misnamed])),
        ]);
        metadata[key] = dice.member(&choices);
    }
    metadata
}

fn with(object: &Value, key: &str, text: &str) -> Value {
    let mut changed = object.clone();
    changed[key] = text.into();
    changed
}

/// Changes an object a little, as an update does.
pub fn edit(dice: &mut Dice, object: &mut Value, schema: &Value) {
    match object {
        Value::Object(map) if !map.is_empty() && !dice.one_in(8) => {
            let name = dice.pick(&map.keys().cloned().collect::<Vec<_>>());
            let field = schema["properties"].get(&name).unwrap_or(&schema["additionalProperties"]);
            if dice.one_in(5) { drop(map.remove(&name)) } else { edit(dice, &mut map[&name], field) }
        }
        Value::Array(items) if !items.is_empty() => match dice.below(3) {
            0 => items.reverse(),
            1 => items.push(value(dice, &schema["items"])),
            _ => edit(dice, &mut items[0], &schema["items"]),
        },
        _ => *object = value(dice, schema),
    }
}
