//! A random schema for the object that rules are grown on, and random values of it.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::texts::{pick, text, valid_text};

/// The name in JSON, the name in a rule, and the letter of the type.
const FIELDS: [(&str, &str, char); 19] = [
    ("flag", "flag", 'b'),
    ("count", "count", 'i'),
    ("max-n", "max__dash__n", 'i'),
    ("ratio", "ratio", 'd'),
    ("name", "name", 's'),
    ("namespace", "namespace", 's'),
    ("a.b/c__d", "a__dot__b__slash__c__underscores__d", 's'),
    ("blob", "blob", 'y'),
    ("when", "when", 't'),
    ("wait", "wait", 'p'),
    ("port", "port", 'x'),
    ("ints", "ints", 'I'),
    ("in", "__in__", 'I'),
    ("tags", "tags", 'S'),
    ("words", "words", 'S'),
    ("items", "items", 'O'),
    ("table", "table", 'M'),
    ("single", "single", 'm'),
    ("items", "items[0]", 'o'),
];

/// How rules reach the fields from `variable`.
pub fn atoms(variable: &str) -> Vec<(char, String)> {
    let mut atoms: Vec<_> = FIELDS.iter().map(|(_, field, ty)| (*ty, format!("{variable}.{field}"))).collect();
    atoms.extend([('n', format!("{variable}.?count")), ('z', format!("{variable}.?name"))]);
    atoms
}

/// How rules reach the fields of an optional `oldSelf`.
pub fn optional_atoms() -> Vec<(char, String)> {
    let atoms = [
        ('b', "oldSelf.hasValue()"),
        ('n', "oldSelf.?count"),
        ('n', "oldSelf.max__dash__n"),
        ('z', "oldSelf.?name"),
        ('t', "oldSelf.?when.orValue(self.when)"),
        ('S', "oldSelf.?tags.orValue([])"),
        ('I', "oldSelf.value().ints"),
    ];
    atoms.map(|(ty, atom)| (ty, atom.to_owned())).into()
}

/// An object with the fields that `rules` mention. Of ten bounds, `unbounded` are left out.
pub fn schema(rng: &mut Rng, rules: &str, unbounded: u8) -> Value {
    let mentioned = FIELDS.iter().filter(|(_, field, _)| rules.contains(field));
    let mut properties = Map::new();
    for (name, _, ty) in mentioned.filter(|(.., ty)| *ty != 'o') {
        properties.insert((*name).into(), field(rng, *ty, unbounded));
        properties[*name]["nullable"] = (rng.u8(..6) == 0).into();
    }
    properties.insert("id".into(), json!({"type": "integer"}));
    let required: Vec<&String> = properties.keys().filter(|name| *name == "id" || rng.u8(..4) == 0).collect();
    json!({"type": "object", "required": required, "properties": properties})
}

fn field(rng: &mut Rng, ty: char, unbounded: u8) -> Value {
    let mut inner = |ty| field(rng, ty, unbounded);
    let (mut schema, bound) = match ty {
        'b' => return json!({"type": "boolean"}),
        'i' => return json!({"type": "integer"}),
        'd' => return json!({"type": "number"}),
        'p' => return json!({"type": "string", "format": "duration"}),
        't' => return json!({"type": "string", "format": pick(rng, "date|date-time|date-time")}),
        'o' => {
            let properties = json!({"k": inner('s'), "num": inner('i'), "ns": inner('I')});
            return json!({"type": "object", "required": ["k"], "properties": properties});
        }
        's' => (json!({"type": "string"}), "maxLength"),
        'y' => (json!({"type": "string", "format": "byte"}), "maxLength"),
        'x' => (json!({"x-kubernetes-int-or-string": true}), "maxLength"),
        'M' => (json!({"type": "object", "additionalProperties": inner('i')}), "maxProperties"),
        'm' => return json!({"type": "object", "additionalProperties": inner('i'), "maxProperties": 1}),
        _ => (json!({"type": "array", "items": inner(ty.to_ascii_lowercase())}), "maxItems"),
    };
    if rng.u8(..10) >= unbounded {
        schema[bound] = rng.choice([12, 13, 30, 63]).into();
    }
    match ty {
        'I' | 'S' if rng.bool() => schema["x-kubernetes-list-type"] = "set".into(),
        'O' if rng.bool() => as_map_list(&mut schema, "k"),
        's' if rng.u8(..8) == 0 => schema["enum"] = json!(["a", "ab", "A-b"]),
        _ => {}
    }
    schema
}

fn as_map_list(list: &mut Value, key: &str) {
    list["x-kubernetes-list-type"] = "map".into();
    list["x-kubernetes-list-map-keys"] = json!([key]);
}

/// `record` by itself, or in one of the containers that differ in how old values are found.
pub fn wrap(rng: &mut Rng, record: Value) -> Value {
    let mut wrapper = match rng.u8(..8) {
        0 => json!({"type": "object", "additionalProperties": record, "maxProperties": 4}),
        1..=2 => json!({"type": "array", "items": record, "maxItems": 4}),
        _ => return record,
    };
    if wrapper["type"] == "array" && rng.u8(..4) > 0 {
        as_map_list(&mut wrapper, "id");
    }
    wrapper
}

/// A valid value of `schema`, which keeps some of `old`.
pub fn value(rng: &mut Rng, schema: &Value, old: &Value) -> Value {
    if !old.is_null() && rng.u8(..3) == 0 {
        return old.clone();
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        _ if let Some(values) = schema["enum"].as_array() => rng.choice(values).unwrap().clone(),
        _ if schema["nullable"] == true && rng.u8(..5) == 0 => Value::Null,
        (Some("boolean"), _) => rng.bool().into(),
        (Some("integer"), _) => rng.i64(-1..4).into(),
        (Some("number"), _) => rng.choice([json!(0), json!(2), json!(-0.5), json!(1234.5)]).unwrap(),
        (Some("string"), Some("byte")) => pick(rng, "YWI=|YQ==|AAEC|+/8=").into(),
        (Some("string"), Some("date")) => valid_text(rng, 't')[..10].into(),
        (Some("string"), Some("date-time")) => valid_text(rng, 't').into(),
        (Some("string"), Some("duration")) if rng.u8(..4) == 0 => pick(rng, "2d|3 weeks|PT1H").into(),
        (Some("string"), Some("duration")) => valid_text(rng, 'p').into(),
        (Some("array"), _) => list(rng, schema, old),
        (Some("object"), _) => object(rng, schema, old),
        (None, _) if rng.bool() => rng.i64(0..3).into(),
        _ => text(rng, 's').chars().take(12).collect::<String>().into(),
    }
}

fn list(rng: &mut Rng, schema: &Value, old: &Value) -> Value {
    let identity =
        |item: &Value| schema["x-kubernetes-list-map-keys"][0].as_str().map_or(item, |key| &item[key]).clone();
    let mut items: Vec<Value> = Vec::new();
    for index in 0..rng.usize(..4) {
        let item = value(rng, &schema["items"], &old[index]);
        if schema["x-kubernetes-list-type"].is_null() || items.iter().all(|other| identity(other) != identity(&item)) {
            items.push(item);
        }
    }
    rng.shuffle(&mut items);
    items.into()
}

fn object(rng: &mut Rng, schema: &Value, old: &Value) -> Value {
    let mut fields = Map::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if rng.u8(..12) > 0 || schema["required"].as_array().is_some_and(|names| names.contains(&json!(name))) {
            fields.insert(name.clone(), value(rng, property, &old[name]));
        }
    }
    if let Some(values) = schema.get("additionalProperties") {
        for key in ["a", "ab", "x.y"].into_iter().take(schema["maxProperties"].as_u64().unwrap_or(3) as usize) {
            if rng.u8(..3) > 0 {
                fields.insert(key.into(), value(rng, values, &old[key]));
            }
        }
    }
    fields.into()
}
