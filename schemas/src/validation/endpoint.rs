//! The way of one write through the server.

use std::sync::OnceLock;

use serde_json::Value;

use super::coerce::{self, META_FIELDS};
use super::open_api::{OpenApi, Subject};
use super::patterns::Patterns;
use super::{extensions, metadata, scale};
use crate::field_error::{self, BLOCKING};
use crate::{Finding, Origin, Release, Schema, Scope, Severity, Version, cel};

/// The largest object that etcd takes by default.
pub const MAX_STORED_BYTES: usize = 3 << 19;

pub enum Write {
    Create,
    Update { old: Value },
    UpdateStatus { old: Value },
}

/// One version of a kind.
pub struct Endpoint {
    pub version: Version,
    root: Schema,
    scope: Scope,
    release: Release,
    rules: OnceLock<cel::Rules>,
    has_rules: bool,
    patterns: Patterns,
}

impl Endpoint {
    pub fn new(mut version: Version, scope: Scope, release: Release) -> Self {
        let mut root = version.schema.take().unwrap_or_default().root;
        prune_defaults(&mut root, true);
        let has_rules = root.has_rules();
        Self { version, root, scope, release, rules: OnceLock::new(), has_rules, patterns: Patterns::default() }
    }

    /// Makes `object` what would go to storage, and gives all findings on it.
    pub fn write(&self, object: &mut Value, write: Write, unknown_fields: Severity) -> Vec<Finding> {
        coerce::decode_numbers(object);
        let mut findings = coerce::decode(object, &self.root);
        findings.sort_by(|a, b| a.path.cmp(&b.path));
        findings
            .iter_mut()
            .filter(|finding| finding.name == "unknown-field")
            .for_each(|finding| finding.severity = unknown_fields);
        if findings.iter().any(Finding::is_error) {
            return findings;
        }
        coerce::fill_defaults(object, &self.root);
        let (mut old, to_status) = match write {
            Write::Create => (None, false),
            Write::Update { old } => (Some(old), false),
            Write::UpdateStatus { old } => (Some(old), true),
        };
        if let Some(old) = &mut old {
            old["apiVersion"] = object["apiVersion"].clone();
            metadata::complete(&mut old["metadata"], None, self.scope);
        } else {
            metadata::forget(&mut object["metadata"], &metadata::DELETION);
        }
        let old = old.as_ref();
        metadata::complete(&mut object["metadata"], old.map(|old| &old["metadata"]), self.scope);
        if let Some(old) = old {
            findings.extend(metadata::same_object(&object["metadata"], &old["metadata"]));
        }
        match old {
            Some(old) if to_status => findings.extend(self.write_status(object, old)),
            _ => findings.extend(self.write_main(object, old)),
        }
        // An object that has duplicates already may keep them, and gain more.
        let duplicates = extensions::list_duplicates(object, &self.root);
        if !duplicates.is_empty() && old.is_none_or(|old| extensions::list_duplicates(old, &self.root).is_empty()) {
            findings.extend(duplicates);
        }
        findings.extend(self.run_rules(object, old, &findings));
        metadata::forget(&mut object["metadata"], &metadata::ASSIGNED);
        findings
    }

    /// An object as it comes out of storage.
    pub fn read(&self, object: Value) -> Value {
        let mut object = self.convert(object);
        coerce::fill_defaults(&mut object, &self.root);
        object
    }

    /// An object of any version, cut to the fields of this one.
    pub fn convert(&self, mut object: Value) -> Value {
        coerce::store_numbers(&mut object);
        coerce::decode(&mut object, &self.root);
        object
    }

    fn write_main(&self, object: &mut Value, old: Option<&Value>) -> Vec<Finding> {
        if self.version.subresources.status.is_some() {
            set_status(object, old.and_then(|old| old.get("status")).cloned());
        }
        let mut findings = metadata::validate(&object["metadata"], old.map(|old| &old["metadata"]));
        findings.extend(self.open_api("", object, old, &self.root));
        if let Some(scale) = &self.version.subresources.scale {
            findings.extend(scale::spec(object, scale).into_iter().chain(scale::status(object, scale)));
        }
        findings.extend(extensions::embedded_resources(object, &self.root));
        findings
    }

    fn write_status(&self, object: &mut Value, old: &Value) -> Vec<Finding> {
        let status = object.get_mut("status").map(Value::take);
        object.clone_from(old);
        set_status(object, status);
        let mut findings = Vec::new();
        if let Some((status, schema)) = object.get("status").zip(self.root.properties.get("status")) {
            findings = self.open_api("status", status, Some(&old["status"]), schema);
        }
        findings.extend(self.version.subresources.scale.iter().flat_map(|scale| scale::status(object, scale)));
        findings
    }

    fn open_api(&self, prefix: &str, value: &Value, old: Option<&Value>, schema: &Schema) -> Vec<Finding> {
        let ratchets = self.release >= Release(30);
        OpenApi::new(Subject::Object(self.release), &self.patterns, prefix).check(
            value,
            old.filter(|_| ratchets),
            schema,
        )
    }

    fn run_rules(&self, object: &Value, old: Option<&Value>, so_far: &[Finding]) -> Vec<Finding> {
        if !self.has_rules {
            return Vec::new();
        }
        if so_far.iter().any(|finding| BLOCKING.contains(&finding.name)) {
            let text = "Invalid value: null: some validation rules were not checked because the object was invalid; \
                        correct the existing errors to complete validation";
            return vec![Finding::error("rules-not-checked", Origin::default(), field_error::at("", text))];
        }
        let rules = self.rules.get_or_init(|| cel::Rules::compile(&self.root, self.release));
        rules.validate(object, old).into_iter().map(field_error::with_path).collect()
    }
}

fn set_status(object: &mut Value, status: Option<Value>) {
    match (status, object.as_object_mut()) {
        (Some(status), Some(fields)) => drop(fields.insert("status".into(), status)),
        (None, Some(fields)) => fields.retain(|name, _| name != "status"),
        (_, None) => {}
    }
}

/// The server prunes each default once, which matters for those that it did not check.
fn prune_defaults(schema: &mut Schema, is_root: bool) {
    if let Some(mut default) = schema.default.take() {
        coerce::store_numbers(&mut default);
        coerce::prune(&mut default, schema, is_root, &mut Vec::new());
        schema.default = Some(default);
    }
    let is_resource = is_root || schema.embedded_resource;
    let fields =
        schema.properties.iter_mut().filter(|(name, _)| !(is_resource && META_FIELDS.contains(&name.as_str())));
    fields.for_each(|(_, field)| prune_defaults(field, false));
    if let Some(items) = &mut schema.items {
        prune_defaults(items, false);
    }
    if let Some(crate::AdditionalProperties::Schema(values)) = &mut schema.additional_properties {
        prune_defaults(values, false);
    }
}
