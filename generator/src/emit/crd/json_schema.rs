//! A version's schema as a JSON Schema (draft 7) that refuses unknown fields, as kubectl does.

use crdsmith_schemas::{AdditionalProperties, Crd, JsonType, ListType, Schema, Version, object_meta_schema};
use serde_json::{Map, Value, json};

use crate::model::HEADER;

/// The formats that mean the same to JSON Schema and to the API server. `duration` and `uri`, for two, do not.
const SHARED_FORMATS: [&str; 3] = ["date", "date-time", "ipv6"];

pub fn write(crd: &Crd, version: &Version) -> String {
    let kind = &crd.spec.names.kind;
    let draft = "http://json-schema.org/draft-07/schema#";
    let mut keywords = present([("$comment", json!(HEADER)), ("$schema", json!(draft)), ("title", json!(kind))]);
    let root = version.root().cloned().unwrap_or_default();
    keywords.extend(convert(&Schema { embedded_resource: true, ..root }, Position::Structure));
    let mut schema = Value::from(keywords);
    schema["properties"]["apiVersion"]["const"] = crdsmith_schemas::api_version(&crd.spec.group, &version.name).into();
    schema["properties"]["kind"]["const"] = kind.as_str().into();
    format!("{schema:#}\n")
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Structure,
    /// Inside `allOf`, `anyOf`, `oneOf` or `not`, which name only some of an object's properties.
    Junctor,
}

fn convert(node: &Schema, position: Position) -> Map<String, Value> {
    let child = |child: &Schema| Value::from(convert(child, position));
    let member = |member: &Schema| Value::from(convert(member, Position::Junctor));
    let members = |members: &[Schema]| non_empty(members.iter().map(member).collect());
    // The server fills in defaults before it looks for required fields.
    let has_default = |name: &str| node.properties.get(name).is_some_and(|property| property.default.is_some());
    let mut required: Vec<&str> = node.required.iter().map(String::as_str).filter(|name| !has_default(name)).collect();
    let mut properties: Map<String, Value> = node.properties.iter().map(|(k, v)| (k.clone(), child(v))).collect();
    if node.embedded_resource {
        add_envelope(&mut properties);
        required.retain(|name| !["apiVersion", "kind"].contains(name));
        required.splice(0..0, ["apiVersion", "kind"]);
    }
    let is_closed =
        position == Position::Structure && node.ty == Some(JsonType::Object) && !node.preserve_unknown_fields;
    let additional = match &node.additional_properties {
        Some(AdditionalProperties::Schema(values)) => child(values),
        Some(AdditionalProperties::Allowed(allowed)) => json!(allowed),
        None => json!(is_closed.then_some(false)),
    };
    let is_unique = matches!(node.list_type, Some(ListType::Set | ListType::Map));
    let mut junctors = present([
        ("allOf", members(&node.all_of)),
        ("anyOf", members(&node.any_of)),
        ("oneOf", members(&node.one_of)),
        ("not", node.not.as_deref().map(member).into()),
    ]);
    if node.nullable && !junctors.is_empty() {
        // The server runs no junctor on a null.
        junctors = present([("if", json!({ "type": "null" })), ("else", junctors.into())]);
    }

    let mut converted = present([
        ("title", json!(node.title)),
        ("description", json!(node.description)),
        ("type", types(node)),
        ("format", json!(node.format.as_deref().filter(|format| SHARED_FORMATS.contains(format)))),
        ("default", json!(node.default)),
        ("enum", non_empty(node.values.clone().unwrap_or_default())),
        ("examples", non_empty(node.example.iter().cloned().collect())),
        (if node.exclusive_minimum { "exclusiveMinimum" } else { "minimum" }, json!(node.minimum)),
        (if node.exclusive_maximum { "exclusiveMaximum" } else { "maximum" }, json!(node.maximum)),
        ("multipleOf", json!(node.multiple_of)),
        ("minLength", json!(node.min_length)),
        ("maxLength", json!(node.max_length)),
        ("pattern", json!(node.pattern)),
        ("minItems", json!(node.min_items)),
        ("maxItems", json!(node.max_items)),
        ("uniqueItems", json!(is_unique.then_some(true))),
        ("minProperties", json!(node.min_properties)),
        ("maxProperties", json!(node.max_properties)),
        ("required", non_empty(required.into_iter().map(Value::from).collect())),
        ("properties", (!properties.is_empty()).then_some(properties).into()),
        ("additionalProperties", additional),
        ("items", node.items.as_deref().map(child).into()),
    ]);
    converted.extend(junctors);
    converted
}

fn types(node: &Schema) -> Value {
    let mut types = if node.int_or_string { vec![json!("integer"), json!("string")] } else { Vec::new() };
    types.extend(node.ty.map(|ty| json!(ty)));
    if node.nullable && !types.is_empty() {
        types.push(json!("null"));
    }
    if types.len() == 1 { types.remove(0) } else { non_empty(types) }
}

/// A resource has `apiVersion`, `kind` and all of `metadata`, whatever its schema says of them.
fn add_envelope(properties: &mut Map<String, Value>) {
    for name in ["apiVersion", "kind"] {
        properties.entry(name).or_insert(json!({ "type": "string" }));
    }
    let object_meta = object_meta_schema().properties.into_iter();
    let mut fields: Map<String, Value> =
        object_meta.map(|(name, field)| (name, convert(&field, Position::Junctor).into())).collect();
    let declared = properties.get("metadata").and_then(|metadata| metadata["properties"].as_object());
    fields.extend(declared.cloned().unwrap_or_default());
    properties
        .insert("metadata".into(), json!({ "type": "object", "properties": fields, "additionalProperties": false }));
}

fn present<const N: usize>(keywords: [(&str, Value); N]) -> Map<String, Value> {
    keywords.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.to_owned(), value)).collect()
}

fn non_empty(items: Vec<Value>) -> Value {
    if items.is_empty() { Value::Null } else { items.into() }
}
