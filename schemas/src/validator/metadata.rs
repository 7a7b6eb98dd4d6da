//! The metadata of the object that is written.

use std::collections::HashSet;

use serde_json::Value;

use crate::field_error::{self, invalid};
use crate::finding_names::INVALID_VALUE;
use crate::object_meta::{self, NameRule};
use crate::{Finding, Release, Scope, go_text};

/// The fields whose values only a real server knows.
pub const ASSIGNED: [&str; 6] =
    ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"];
pub const DELETION: [&str; 2] = ["deletionTimestamp", "deletionGracePeriodSeconds"];
/// This replaces the five random characters that the server adds to a `generateName`.
const NAME_SUFFIX: &str = "xxxxx";

/// Fills in what kubectl and the server would. An update inherits from `old`.
pub fn complete(metadata: &mut Value, old: Option<&Value>, scope: Scope) {
    remove_fields(metadata, &ASSIGNED);
    let Some(fields) = metadata.as_object_mut() else { return };
    fields.insert("generation".into(), 1.into());
    match scope {
        Scope::Cluster => fields.retain(|name, _| name != "namespace"),
        Scope::Namespaced => {
            fields.entry("namespace").or_insert_with(|| old.map_or("default".into(), |old| old["namespace"].clone()));
        }
    }
    if let Some(prefix) = fields.get("generateName").and_then(Value::as_str) {
        let generated = format!("{}{NAME_SUFFIX}", &prefix[..prefix.floor_char_boundary(63 - NAME_SUFFIX.len())]);
        fields.entry("name").or_insert(generated.into());
    }
    if let Some(Value::Array(owners)) = fields.get_mut("ownerReferences") {
        // The server drops an exact duplicate of an owner.
        let mut seen = HashSet::new();
        owners.retain(|owner| seen.insert(owner.clone()));
    }
    fields.extend(DELETION.iter().filter_map(|&name| Some((name.to_owned(), old?.get(name)?.clone()))));
}

pub fn remove_fields(metadata: &mut Value, names: &[&str]) {
    if let Some(fields) = metadata.as_object_mut() {
        fields.retain(|name, _| !names.contains(&name.as_str()));
    }
}

/// Refuses an update that is not of the old object.
pub fn same_object(new: &Value, old: &Value) -> impl Iterator<Item = Finding> {
    let changed = ["name", "namespace"].into_iter().chain(DELETION).filter(|key| new[key] != old[key]);
    changed.map(|key| invalid(&format!("metadata.{key}"), new[key].clone(), "field is immutable"))
}

pub fn validate(metadata: &Value, old: Option<&Value>, rule: NameRule, release: Release) -> Vec<Finding> {
    let rule = if old.is_some() { NameRule::PathSegment } else { rule };
    let mut findings = object_meta::validate(metadata, "metadata", rule, release);
    if metadata.get("name").is_none() {
        findings.push(field_error::required_because("metadata.name", "name or generateName is required"));
    }
    let deleted = old.filter(|old| old.get("deletionTimestamp").is_some());
    findings.extend(deleted.and_then(|old| new_finalizers(metadata, old)));
    findings
}

fn new_finalizers(new: &Value, old: &Value) -> Option<Finding> {
    let kept: HashSet<&Value> = old["finalizers"].as_array().into_iter().flatten().collect();
    let added: Vec<_> =
        new["finalizers"].as_array()?.iter().filter(|name| !kept.contains(name)).filter_map(Value::as_str).collect();
    (!added.is_empty()).then(|| {
        let text = format!(
            "Forbidden: no new finalizers can be added if the object is being deleted, \
             found new finalizers {}",
            go_text::string_slice(added.into_iter())
        );
        field_error::error(INVALID_VALUE, "metadata.finalizers", text)
    })
}
