//! Validates `metadata` as the server does.

use serde_json::Value;

use super::owners;
use crate::field_error::{self, invalid, invalid_shown};
use crate::release::changes::JSON_VALUES;
use crate::{Finding, Release, go_text, names};

/// The most bytes that the keys and values of all annotations may take.
pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub enum NameRule {
    /// This rule applies to an object that is created.
    Subdomain,
    /// Some built-in kinds have these two rules.
    Label,
    Rfc1035Label,
    /// This rule applies to an embedded resource, and to an object that exists already.
    PathSegment,
}

impl NameRule {
    fn messages(self, name: &str, is_prefix: bool) -> Vec<String> {
        match self {
            Self::Subdomain | Self::Label | Self::Rfc1035Label if is_prefix => {
                self.messages(&names::as_prefix(name), false)
            }
            Self::Label => names::dns1123_label(name),
            Self::Rfc1035Label => names::dns1035_label(name),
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
pub fn validate(metadata: &Value, path: &str, rule: NameRule, release: Release) -> Vec<Finding> {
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
    findings.extend(labels_and_annotations(metadata, path, release));
    findings.extend(owners_and_finalizers(metadata, path, release));
    findings
}

pub fn owners_and_finalizers(metadata: &Value, path: &str, release: Release) -> Vec<Finding> {
    let mut findings = owners::validate(&metadata["ownerReferences"], &format!("{path}.ownerReferences"), release);
    findings.extend(finalizers(&metadata["finalizers"], &format!("{path}.finalizers"), release));
    findings
}

pub fn labels_and_annotations(metadata: &Value, path: &str, release: Release) -> Vec<Finding> {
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
        refuse("labels", key, key, names::qualified_name(key, release));
        refuse("labels", key, value, names::label_value(value, release));
    }
    for (key, _) in entries("annotations") {
        refuse("annotations", key, key, names::qualified_name(&key.to_lowercase(), release));
    }
    if entries("annotations").map(|(key, value)| key.len() + value.len()).sum::<usize>() > MAX_ANNOTATION_BYTES {
        findings.push(field_error::too_many_bytes(
            &format!("{path}.annotations"),
            MAX_ANNOTATION_BYTES as i64,
            release,
        ));
    }
    findings
}

fn finalizers(list: &Value, path: &str, release: Release) -> Vec<Finding> {
    let finalizers = || list.as_array().into_iter().flatten().filter_map(Value::as_str);
    let messages =
        |name| names::qualified_name(name, release).into_iter().map(move |message| invalid(path, name, message));
    let mut findings: Vec<_> = finalizers().flat_map(messages).collect();
    if ["orphan", "foregroundDeletion"].iter().all(|wanted| finalizers().any(|name| name == *wanted)) {
        let shown = if release >= JSON_VALUES { go_text::json(list) } else { go_text::string_slice(finalizers()) };
        findings.push(invalid_shown(path, &shown, "finalizer orphan and foregroundDeletion cannot be both set"));
    }
    findings
}
