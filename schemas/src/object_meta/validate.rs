//! Validates `metadata` as the server does.

use serde_json::Value;

use crate::field_error::{self, invalid};
use crate::finding_names::INVALID_VALUE;
use crate::{Finding, names};

/// The most bytes that the keys and values of all annotations may take.
pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;
/// How many controllers after the first are reported. Each finding quotes all owners.
const MAX_EXTRA_CONTROLLERS: usize = 10;

#[derive(Clone, Copy)]
pub enum NameRule {
    /// This rule applies to an object that is created.
    Subdomain,
    /// This rule applies to an embedded resource, and to an object that exists already.
    PathSegment,
}

impl NameRule {
    fn messages(self, name: &str, is_prefix: bool) -> Vec<String> {
        match self {
            Self::Subdomain if is_prefix => names::dns1123_subdomain(&names::as_prefix(name)),
            Self::Subdomain => names::dns1123_subdomain(name),
            Self::PathSegment if !is_prefix && matches!(name, "." | "..") => vec![format!("may not be '{name}'")],
            Self::PathSegment => ['/', '%']
                .into_iter()
                .filter(|sign| name.contains(*sign))
                .map(|sign| format!("may not contain '{sign}'"))
                .collect(),
        }
    }
}

/// Checks decoded metadata. Whether it needs a name is up to the caller.
pub fn validate(metadata: &Value, path: &str, rule: NameRule) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut check = |key: &str, messages: &dyn Fn(&str) -> Vec<String>| {
        if let Some(text) = metadata[key].as_str() {
            findings.extend(messages(text).into_iter().map(|message| invalid(&format!("{path}.{key}"), text, message)));
        }
    };
    check("generateName", &|prefix| rule.messages(prefix, true));
    check("name", &|name| rule.messages(name, false));
    check("namespace", &names::dns1123_label);
    if let Some(generation @ ..0) = metadata["generation"].as_i64() {
        findings.push(invalid(&format!("{path}.generation"), generation, "must be greater than or equal to 0"));
    }
    findings.extend(labels_and_annotations(metadata, path));
    findings.extend(owners_and_finalizers(metadata, path));
    findings
}

pub fn owners_and_finalizers(metadata: &Value, path: &str) -> Vec<Finding> {
    let mut findings = owners(&metadata["ownerReferences"], &format!("{path}.ownerReferences"));
    findings.extend(finalizers(&metadata["finalizers"], &format!("{path}.finalizers")));
    findings
}

pub fn labels_and_annotations(metadata: &Value, path: &str) -> Vec<Finding> {
    let entries = |field: &str| {
        metadata[field]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
    };
    let mut findings = Vec::new();
    let mut refuse = |field: &str, key: &str, text: &str, messages: Vec<String>| {
        let at_key = |message| invalid(&format!("{path}.{field}"), text, message).at(format!("{path}.{field}[{key}]"));
        findings.extend(messages.into_iter().map(at_key));
    };
    for (key, value) in entries("labels") {
        refuse("labels", key, key, names::qualified_name(key));
        refuse("labels", key, value, names::label_value(value));
    }
    for (key, _) in entries("annotations") {
        refuse("annotations", key, key, names::qualified_name(&key.to_lowercase()));
    }
    if entries("annotations").map(|(key, value)| key.len() + value.len()).sum::<usize>() > MAX_ANNOTATION_BYTES {
        findings.push(field_error::too_long(&format!("{path}.annotations"), MAX_ANNOTATION_BYTES as i64));
    }
    findings
}

/// Returns the version in an `apiVersion`, if it has at most one slash.
pub fn version_of(api_version: &str) -> Option<&str> {
    Some(api_version.split_once('/').map_or(api_version, |(_, version)| version))
        .filter(|version| !version.contains('/'))
}

fn owners(references: &Value, path: &str) -> Vec<Finding> {
    let owners = references.as_array().map_or(&[][..], Vec::as_slice);
    let mut findings: Vec<_> = owners.iter().flat_map(|each| owner(each, path)).collect();
    let mut controllers = owners.iter().filter(|owner| owner["controller"] == true).map(|owner| {
        format!("{}/{}", owner["kind"].as_str().unwrap_or_default(), owner["name"].as_str().unwrap_or_default())
    });
    let first = controllers.next().unwrap_or_default();
    for other in controllers.take(MAX_EXTRA_CONTROLLERS) {
        let all = owners.iter().map(owner_text).collect::<Vec<_>>().join(",");
        let why = "Only one reference can have Controller set to true";
        let text = format!("Invalid value: [{all}]: {why}. Found \"true\" in references for {first} and {other}");
        findings.push(field_error::error(INVALID_VALUE, path, text));
    }
    findings
}

fn owner(owner: &Value, path: &str) -> Vec<Finding> {
    let text = |key: &str| owner[key].as_str().unwrap_or_default();
    let mut findings = Vec::new();
    if version_of(text("apiVersion")).is_none_or(str::is_empty) {
        findings.push(invalid(&format!("{path}.apiVersion"), text("apiVersion"), "version must not be empty"));
    }
    for key in ["kind", "name", "uid"].into_iter().filter(|key| text(key).is_empty()) {
        findings.push(invalid(&format!("{path}.{key}"), "", "must not be empty"));
    }
    if matches!(text("apiVersion"), "v1" | "/v1") && text("kind") == "Event" {
        let text = format!("Invalid value: {}: /v1, Kind=Event is disallowed from being an owner", owner_text(owner));
        findings.push(field_error::error(INVALID_VALUE, path, text));
    }
    findings
}

/// Formats an owner as JSON, with its fields in the order of the Go struct.
fn owner_text(owner: &Value) -> String {
    let field = |key: &str| Some(format!("\"{key}\":{}", owner.get(key)?));
    let keys = ["apiVersion", "kind", "name", "uid", "controller", "blockOwnerDeletion"];
    format!("{{{}}}", keys.into_iter().filter_map(field).collect::<Vec<_>>().join(","))
}

fn finalizers(list: &Value, path: &str) -> Vec<Finding> {
    let finalizers = || list.as_array().into_iter().flatten().filter_map(Value::as_str);
    let messages = |name| names::qualified_name(name).into_iter().map(move |message| invalid(path, name, message));
    let mut findings: Vec<_> = finalizers().flat_map(messages).collect();
    if ["orphan", "foregroundDeletion"].iter().all(|wanted| finalizers().any(|name| name == *wanted)) {
        findings.push(invalid(path, list.clone(), "finalizer orphan and foregroundDeletion cannot be both set"));
    }
    findings
}
