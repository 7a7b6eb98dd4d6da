//! Random CRDs, most of which are valid.

use serde_json::{Value, json};

use super::dice::Dice;
use super::strings::FORMATS;
use super::values::value;
use crate::server::widget_crd;

const FIELDS: [&str; 4] = ["a", "b", "c", "d"];

pub fn crd(dice: &mut Dice, group: &str) -> Value {
    let mut root = json!({"type": "object", "properties": {"spec": object(dice, 2), "status": object(dice, 1)}});
    let name = json!({"type": "object", "properties": {"name": {"type": "string", "pattern": "[0-7]$"}}});
    match dice.below(8) {
        0 => root["properties"]["metadata"] = name,
        1 => root["required"] = json!([dice.pick(&["spec", "status", "metadata"])]),
        2 => root["x-kubernetes-preserve-unknown-fields"] = json!(true),
        3 => root["properties"]["status"]["default"] = json!({}),
        _ => {}
    }
    let mut crd = widget_crd(group, &root);
    crd["spec"]["versions"][0]["subresources"] = dice.member(&json!([
        {}, {"status": {}}, {"status": {}},
        {"status": {}, "scale": {
            "specReplicasPath": ".spec.a", "statusReplicasPath": ".status.a", "labelSelectorPath": ".status.b",
        }},
    ]));
    crd
}

/// A CRD that has a list of strings for each format.
pub fn with_every_format(group: &str) -> Value {
    let list = |format| json!({"type": "array", "items": {"type": "string", "format": format}});
    let lists: Value = FORMATS.iter().map(|(format, _)| (*format, list(format))).collect();
    widget_crd(group, &json!({"type": "object", "properties": lists}))
}

pub fn schema(dice: &mut Dice, depth: usize) -> Value {
    let mut schema = match dice.below(if depth == 0 { 7 } else { 12 }) {
        0 => json!({"type": "string"}),
        1 | 2 => json!({"type": "string", "format": dice.pick(FORMATS).0}),
        3 => json!({"type": "integer"}),
        4 => dice.member(&json!([
            {"type": "number"}, {"type": "number"}, {"type": "boolean"}, {"type": "integer", "format": "int32"},
            {"type": "integer", "format": "int64"}, {"type": "number", "format": "float"},
            {"type": "integer", "format": "int32", "maximum": 4_294_967_295_u32}, {"type": "boolean", "format": "date"},
        ])),
        5 => dice.member(&json!([
            {"x-kubernetes-int-or-string": true},
            {"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]},
        ])),
        6 => dice.member(&json!([
            {"x-kubernetes-preserve-unknown-fields": true},
            {"type": "object"},
            {"type": "object", "additionalProperties": true},
        ])),
        7 | 8 => list(dice, depth - 1),
        9 => json!({"type": "object", "additionalProperties": schema(dice, depth - 1)}),
        _ => object(dice, depth - 1),
    };
    for _ in 0..dice.below(3) {
        let constraint = constraint(dice, &schema, true);
        merge(&mut schema, &constraint);
    }
    if dice.one_in(8) {
        schema["nullable"] = json!(true);
    }
    if dice.one_in(8) {
        schema["default"] = value(dice, &schema);
    }
    schema
}

pub fn object(dice: &mut Dice, depth: usize) -> Value {
    let fields: Value = FIELDS[..=dice.below(4)].iter().map(|&name| (name, schema(dice, depth))).collect();
    let mut object = json!({"type": "object", "properties": fields});
    for (keyword, odds) in [("x-kubernetes-preserve-unknown-fields", 8), ("x-kubernetes-embedded-resource", 12)] {
        if dice.one_in(odds) {
            object[keyword] = json!(true);
        }
    }
    object
}

fn list(dice: &mut Dice, depth: usize) -> Value {
    if dice.one_in(2) {
        let list_type = dice.member(&json!([null, "atomic", "set"]));
        return json!({"type": "array", "items": schema(dice, depth), "x-kubernetes-list-type": list_type});
    }
    let mut items = object(dice, depth);
    merge(&mut items["properties"], &json!({"name": {"type": "string"}, "port": {"type": "integer", "default": 1}}));
    items["required"] = json!(["name"]);
    let keys = dice.member(&json!([["name"], ["name", "port"], ["port"]]));
    json!({"type": "array", "items": items, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys})
}

/// Keywords that narrow the values of `schema`.
pub fn constraint(dice: &mut Dice, schema: &Value, is_outside_junctor: bool) -> Value {
    let nested = |dice: &mut Dice| constraint(dice, schema, false);
    match dice.below(14) {
        0 => return json!({"enum": [value(dice, schema), value(dice, schema), value(dice, schema)]}),
        1 => return json!({dice.pick(&["allOf", "anyOf", "oneOf"]): [nested(dice), nested(dice)]}),
        2 if dice.one_in(2) => return json!({"not": nested(dice)}),
        3 if is_outside_junctor && schema["type"].is_string() && schema.get("format").is_none() => {
            return json!({"x-kubernetes-validations": [{"rule": "self == oldSelf", "message": "is immutable"}]});
        }
        _ => {}
    }
    let (small, bound) = (dice.below(4), dice.member(&json!([0, 1, 2, 3, 0.5, -0.5, 1.5, 1e19])));
    let choices = match schema["type"].as_str().unwrap_or(dice.pick(&["string", "integer"])) {
        "string" => {
            let pattern = dice.pick(&["^a", r"^\w*$", r"\d", "b?$"]);
            json!([{"maxLength": 2 * small}, {"minLength": small}, {"pattern": pattern}])
        }
        "array" => json!([{"maxItems": small + 1}, {"minItems": small / 2}]),
        "object" if !is_outside_junctor && dice.one_in(2) => {
            json!([{"properties": {"a": constraint(dice, &schema["properties"]["a"], false)}}])
        }
        "object" => {
            json!([{"maxProperties": small + 1}, {"minProperties": small / 2}, {"required": [dice.pick(&FIELDS[..2])]}])
        }
        _ => json!([
            {"minimum": bound}, {"maximum": bound}, {"multipleOf": dice.member(&json!([2, 1, 0.5, 0.1, 1.5]))},
            {"minimum": bound, "exclusiveMinimum": true}, {"maximum": bound, "exclusiveMaximum": true},
        ]),
    };
    dice.member(&choices)
}

pub fn merge(target: &mut Value, entries: &Value) {
    if let Some(target) = target.as_object_mut() {
        target.extend(entries.as_object().unwrap().clone());
    }
}

/// The schema without its constraints, under which objects can be stored that the original refuses.
pub fn loosened(schema: &Value) -> Value {
    let structure = [
        "type",
        "nullable",
        "x-kubernetes-int-or-string",
        "x-kubernetes-preserve-unknown-fields",
        "x-kubernetes-embedded-resource",
    ];
    let keep = |(keyword, value): (&String, &Value)| {
        let value = match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => {
                fields.iter().map(|(name, field)| (name, loosened(field))).collect()
            }
            ("items" | "additionalProperties", Value::Object(_)) => loosened(value),
            (keyword, _) if structure.contains(&keyword) || keyword == "additionalProperties" => value.clone(),
            _ => return None,
        };
        Some((keyword.clone(), value))
    };
    schema.as_object().unwrap().iter().filter_map(keep).collect()
}
