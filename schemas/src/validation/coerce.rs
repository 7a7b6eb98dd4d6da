//! What the server does to an object before it validates it: pruning, decoding of metadata, and defaulting.

use serde_json::{Map, Value};

use crate::budget::{Budget, MAX_STEPS};
use crate::field_error::{self, invalid};
use crate::number::integer_of;
use crate::object_meta::{self, RESOURCE_FIELDS};
use crate::path::Path;
use crate::{Finding, MAX_REQUEST_BYTES, Schema, json_size};

/// With this rate, a budget allows as many bytes of defaults as a request can have.
const STEPS_PER_DEFAULT_BYTE: usize = MAX_STEPS / MAX_REQUEST_BYTES;

/// Decodes `object` in place as the server does, and returns the errors of strict decoding.
pub fn decode(object: &mut Value, root: &Schema, budget: &Budget) -> Vec<Finding> {
    let mut metadata = object.get_mut("metadata").map(Value::take).unwrap_or_default();
    let mut findings = object_meta::decode(&mut metadata, "metadata");
    findings.extend(prune(object, root, true, budget));
    drop_nulls(object, root);
    decode_embedded(object, root, &Path::Root, &mut findings);
    object["metadata"] = metadata;
    findings
}

/// Removes the fields that `schema` does not know, and reports each.
pub fn prune(value: &mut Value, schema: &Schema, is_resource: bool, budget: &Budget) -> Vec<Finding> {
    let mut pruner = Pruner { budget, findings: Vec::new() };
    pruner.value(value, Some(schema), KeptFields { unknown: false, meta: is_resource }, &Path::Root);
    pruner.findings
}

/// The fields that pruning keeps although the schema does not have them.
#[derive(Clone, Copy, Default)]
struct KeptFields {
    unknown: bool,
    meta: bool,
}

struct Pruner<'a> {
    budget: &'a Budget,
    findings: Vec<Finding>,
}

impl Pruner<'_> {
    fn value(&mut self, value: &mut Value, schema: Option<&Schema>, inherited: KeptFields, path: &Path) {
        let keep = KeptFields {
            unknown: inherited.unknown || schema.is_some_and(|schema| schema.preserve_unknown_fields),
            meta: inherited.meta || schema.is_some_and(|schema| schema.embedded_resource),
        };
        match value {
            Value::Object(map) => self.fields(map, schema, keep, path),
            Value::Array(items) => {
                let schema = schema.and_then(|schema| schema.items.as_deref());
                for (index, item) in items.iter_mut().enumerate() {
                    self.value(item, schema, KeptFields { meta: false, ..keep }, &Path::Index(path, index));
                }
            }
            _ => {}
        }
    }

    fn fields(&mut self, map: &mut Map<String, Value>, schema: Option<&Schema>, keep: KeptFields, path: &Path) {
        map.retain(|name, value| {
            let path = Path::Field(path, name);
            match schema.filter(|schema| schema.properties.contains_key(name) || schema.additional_properties.is_some())
            {
                _ if keep.meta && RESOURCE_FIELDS.contains(&name.as_str()) => {}
                Some(schema) => self.value(value, schema.field(name), KeptFields::default(), &path),
                None if keep.unknown => {}
                None => {
                    let help = schema.and_then(|schema| self.budget.did_you_mean(name, schema.properties.keys()));
                    self.findings.extend(self.budget.admit([field_error::unknown(&path.text(), help)]));
                    return false;
                }
            }
            true
        });
    }
}

/// A null that is not allowed counts as absent. One that has a default stays until that replaces it.
fn drop_nulls(value: &mut Value, schema: &Schema) {
    match (value, &schema.items) {
        (Value::Object(map), _) => map.retain(|name, value| {
            schema.field(name).is_none_or(|field| {
                drop_nulls(value, field);
                !value.is_null() || field.nullable || field.default.is_some()
            })
        }),
        (Value::Array(items), Some(schema)) => {
            for item in items {
                drop_nulls(item, schema);
            }
        }
        _ => {}
    }
}

/// Decodes the type and the metadata of each embedded resource.
pub fn decode_embedded(value: &mut Value, schema: &Schema, path: &Path, findings: &mut Vec<Finding>) {
    match (value, &schema.items) {
        (Value::Object(map), _) => {
            for (name, value) in map {
                let path = if schema.properties.contains_key(name) || schema.embedded_resource {
                    Path::Field(path, name)
                } else {
                    Path::Key(path, name)
                };
                match name.as_str() {
                    _ if !schema.embedded_resource => {}
                    "apiVersion" | "kind" if !value.is_string() => {
                        findings.push(invalid(&path.text(), value.clone(), "must be a string"))
                    }
                    "metadata" => findings.extend(object_meta::decode(value, &path.text())),
                    _ => {}
                }
                if let Some(field) = schema.field(name) {
                    decode_embedded(value, field, &path, findings);
                }
            }
        }
        (Value::Array(items), Some(schema)) => {
            for (index, item) in items.iter_mut().enumerate() {
                decode_embedded(item, schema, &Path::Index(path, index), findings);
            }
        }
        _ => {}
    }
}

/// Fills in defaults, from the top down.
pub fn fill_defaults(value: &mut Value, schema: &Schema, budget: &Budget) {
    let default_of = |schema: &Schema| {
        let default = schema.default.as_ref().filter(|_| !budget.is_spent())?;
        budget.spend(STEPS_PER_DEFAULT_BYTE * json_size(default)).then(|| default.clone())
    };
    if value.is_null() && !schema.nullable {
        *value = default_of(schema).unwrap_or_default();
    }
    match (value, &schema.items) {
        (Value::Object(map), _) if budget.spend(schema.properties.len()) => {
            for (name, field) in schema.properties.iter().filter(|(_, field)| field.default.is_some()) {
                if !map.contains_key(name) && budget.spend(STEPS_PER_DEFAULT_BYTE * name.len()) {
                    map.extend(default_of(field).map(|default| (name.clone(), default)));
                }
            }
            for (name, value) in map {
                if let Some(field) = schema.field(name) {
                    fill_defaults(value, field, budget);
                }
            }
        }
        (Value::Array(items), Some(schema)) => {
            for item in items {
                fill_defaults(item, schema, budget);
            }
        }
        _ => {}
    }
}

/// The server decodes a number beyond `int64` as a float.
pub fn decode_numbers(value: &mut Value) {
    each_float(value, Value::from);
}

/// Rewrites numbers as storage does. It holds JSON as Go writes it, where `2.0` is `2`.
pub fn store_numbers(value: &mut Value) {
    each_float(value, |float| integer_of(float).map_or(float.into(), Value::from));
}

fn each_float(value: &mut Value, replace: fn(f64) -> Value) {
    match value {
        Value::Number(number) if !number.is_i64() => *value = replace(number.as_f64().unwrap_or_default()),
        Value::Array(items) => {
            for item in items {
                each_float(item, replace);
            }
        }
        Value::Object(map) => {
            for value in map.values_mut() {
                each_float(value, replace);
            }
        }
        _ => {}
    }
}
