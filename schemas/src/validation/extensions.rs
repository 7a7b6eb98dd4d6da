//! The checks behind `x-kubernetes-embedded-resource` and `x-kubernetes-list-type`.

use std::collections::HashMap;

use serde_json::Value;

use crate::budget::Budget;
use crate::field_error::{self, invalid_shown, shown};
use crate::finding_names::DUPLICATE_VALUE;
use crate::object_meta::{self, NameRule};
use crate::path::{Path, child};
use crate::release::changes::TIDY_DETAILS;
use crate::{Finding, Keyword, ListType, Release, Schema, go_text, names};

/// Calls `visit` on each map and list that has a schema.
fn walk(value: &Value, schema: &Schema, path: &Path, visit: &mut impl FnMut(&Value, &Schema, &Path)) {
    visit(value, schema, path);
    match (value, &schema.items) {
        (Value::Object(map), _) => {
            for (name, value) in map.iter().filter(|(_, value)| value.is_object() || value.is_array()) {
                match (schema.properties.get(name), schema.map_values()) {
                    (Some(field), _) => walk(value, field, &Path::Field(path, name), visit),
                    (None, Some(values)) => walk(value, values, &Path::Key(path, name), visit),
                    (None, None) => {}
                }
            }
        }
        (Value::Array(items), Some(schema)) => {
            for (index, item) in items.iter().enumerate() {
                walk(item, schema, &Path::Index(path, index), visit);
            }
        }
        _ => {}
    }
}

pub fn embedded_resources(value: &Value, schema: &Schema, release: Release, budget: &Budget) -> Vec<Finding> {
    let mut findings = Vec::new();
    walk(value, schema, &Path::Root, &mut |value, schema, path| {
        if schema.embedded_resource && value.is_object() && !budget.is_spent() {
            findings.extend(budget.admit(resource(value, &path.text(), release)));
        }
    });
    findings
}

/// Checks the type and the metadata of one embedded resource.
pub fn resource(resource: &Value, path: &str, release: Release) -> Vec<Finding> {
    let type_field = |key: &str, message: fn(&str) -> Option<String>| {
        let path = child(path, key);
        let Some(value) = resource.get(key) else {
            return Some(match release >= TIDY_DETAILS {
                true => field_error::required(&path),
                false => field_error::required_because(&path, "must not be empty"),
            });
        };
        let message = match value.as_str() {
            None => "must be a string".to_owned(),
            Some("") => "must not be empty".to_owned(),
            Some(text) => message(text)?,
        };
        Some(invalid_shown(&path, &shown(value, release), message))
    };
    let api_version = type_field("apiVersion", |text| {
        object_meta::version_of(text).is_none().then(|| format!("unexpected GroupVersion string: {text}"))
    });
    let kind = type_field("kind", |text| {
        let messages = names::dns1035_label(&text.to_lowercase());
        (!messages.is_empty())
            .then(|| format!("may have mixed case, but should otherwise match: {}", messages.join(",")))
    });
    let metadata =
        object_meta::validate(&resource["metadata"], &child(path, "metadata"), NameRule::PathSegment, release);
    api_version.into_iter().chain(kind).chain(metadata).collect()
}

/// Finds the duplicates in sets and map lists.
pub fn list_duplicates(value: &Value, schema: &Schema, release: Release, budget: &Budget) -> Vec<Finding> {
    let mut findings = Vec::new();
    walk(value, schema, &Path::Root, &mut |value, schema, path| {
        if let (Value::Array(items), Some(ListType::Set | ListType::Map)) = (value, schema.list_type)
            && budget.spend(3 * items.len() * schema.list_keys.len())
        {
            findings.extend(budget.admit(duplicates(items, schema, path, release)));
        }
    });
    findings
}

fn duplicates(items: &[Value], list: &Schema, path: &Path, release: Release) -> Vec<Finding> {
    let at = |index| Path::Index(path, index).text();
    let is_map = list.list_type == Some(ListType::Map);
    if let Some(index) = items.iter().position(|item| is_map && !item.is_object() && !item.is_null()) {
        let detail = "must be an object for an array of list-type map";
        return vec![invalid_shown(&at(index), &shown(&items[index], release), detail)];
    }
    if items.len() < 2 {
        return Vec::new();
    }
    let mut counts = HashMap::new();
    let mut findings = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let keys = || list.list_keys.iter().filter_map(|key| Some((key, item.get(key)?.clone()))).collect();
        let identity = if is_map { &keys() } else { item };
        // A lone scalar is compared with its Go type, so `1.0` is not `1`.
        let scalar = if let [key] = &list.list_keys[..] { &item[key] } else { item };
        let count = counts.entry((go_text::value(identity), scalar.is_f64())).or_insert(0);
        *count += 1;
        if *count == 2 {
            let text = format!("Duplicate value: {}", shown(identity, release));
            let finding = field_error::error(DUPLICATE_VALUE, &at(index), text);
            findings.push(finding.declared_at(list.keyword_origin(Keyword::ListType)));
        }
    }
    findings
}
