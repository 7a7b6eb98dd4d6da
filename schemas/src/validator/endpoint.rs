//! The steps that the server runs for one write.

use serde_json::Value;

use super::{metadata, scale};
use crate::budget::Budget;
use crate::field_error::{self, BLOCKING};
use crate::finding_names::{RULES_NOT_CHECKED, UNKNOWN_FIELD};
use crate::object_meta::{NameRule, RESOURCE_FIELDS};
use crate::path::child;
use crate::release::{Server, changes};
use crate::validation::open_api::{CheckedValue, OpenApi};
use crate::validation::{coerce, extensions};
use crate::{Finding, Schema, SchemaStep, Scope, Severity, Version, cel};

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
    checked: CheckedValue,
    /// This is `None` if the schema has no rules.
    rules: Option<cel::RuleTree>,
}

impl Endpoint {
    pub fn new(mut version: Version, scope: Scope, checked: CheckedValue) -> Self {
        let mut root = version.schema.take().unwrap_or_default().root;
        prune_defaults(&mut root, true, &Budget::default());
        Self { rules: cel::RuleTree::new(&root), version, root, scope, checked }
    }

    /// Turns `object` into what would be stored, and returns all findings on it.
    pub fn write(
        &self,
        object: &mut Value,
        write: Write,
        unknown_fields: Severity,
        server: &Server,
        budget: &Budget,
    ) -> Vec<Finding> {
        let mut findings = self.decode(object, unknown_fields, budget);
        if findings.iter().any(Finding::is_error) {
            return findings;
        }
        coerce::fill_defaults(object, &self.root, budget);
        if budget.is_spent() {
            return findings;
        }
        let (mut old, to_status) = match write {
            Write::Create => (None, false),
            Write::Update { old } => (Some(old), false),
            Write::UpdateStatus { old } => (Some(old), true),
        };
        findings.extend(self.complete_metadata(object, old.as_mut()));
        let old = old.as_ref();
        findings.extend(match old {
            Some(old) if to_status => self.write_status(object, old, server, budget),
            _ => self.write_main(object, old, server, budget),
        });
        findings.extend(self.new_duplicates(object, old, server, budget));
        let ratcheting = if to_status { changes::STATUS_RATCHETING } else { changes::RATCHETING };
        findings.extend(self.run_rules(object, old, &findings, &|| server.has(ratcheting), server, budget));
        metadata::remove_fields(&mut object["metadata"], &metadata::ASSIGNED);
        findings
    }

    /// Returns an object as it is read from storage.
    pub fn read(&self, object: Value, budget: &Budget) -> Value {
        let mut object = self.convert(object, budget);
        coerce::fill_defaults(&mut object, &self.root, budget);
        object
    }

    /// Converts an object of any version by pruning it to the fields of this one.
    pub fn convert(&self, mut object: Value, budget: &Budget) -> Value {
        coerce::store_numbers(&mut object);
        coerce::decode(&mut object, &self.root, budget);
        object
    }

    fn decode(&self, object: &mut Value, unknown_fields: Severity, budget: &Budget) -> Vec<Finding> {
        coerce::decode_numbers(object);
        let mut findings = coerce::decode(object, &self.root, budget);
        findings.sort_by(|a, b| a.path.cmp(&b.path));
        for finding in findings.iter_mut().filter(|finding| finding.name == UNKNOWN_FIELD) {
            finding.severity = unknown_fields;
        }
        findings
    }

    /// Gives both objects the metadata that the server would, and refuses an update that is not of `old`.
    fn complete_metadata(&self, object: &mut Value, old: Option<&mut Value>) -> Vec<Finding> {
        let Some(old) = old else {
            metadata::remove_fields(&mut object["metadata"], &metadata::DELETION);
            metadata::complete(&mut object["metadata"], None, self.scope);
            return Vec::new();
        };
        old["apiVersion"] = object["apiVersion"].clone();
        metadata::complete(&mut old["metadata"], None, self.scope);
        metadata::complete(&mut object["metadata"], Some(&old["metadata"]), self.scope);
        metadata::same_object(&object["metadata"], &old["metadata"]).collect()
    }

    fn write_main(&self, object: &mut Value, old: Option<&Value>, server: &Server, budget: &Budget) -> Vec<Finding> {
        if self.version.subresources.status.is_some() {
            set_status(object, old.and_then(|old| old.get("status")).cloned());
        }
        // A Go type has a rule of its own for names, and every such rule asks for at least this.
        let names =
            if matches!(self.checked, CheckedValue::GoObject) { NameRule::PathSegment } else { NameRule::Subdomain };
        let mut findings =
            metadata::validate(&object["metadata"], old.map(|old| &old["metadata"]), names, server.release);
        let old = old.filter(|_| server.has(changes::RATCHETING));
        findings.extend(OpenApi::new(self.checked, server, budget, "").check(object, old, &self.root));
        if let Some(scale) = &self.version.subresources.scale {
            findings.extend(scale::spec(object, scale).into_iter().chain(scale::status(object, scale)));
        }
        findings.extend(extensions::embedded_resources(object, &self.root, server.release, budget));
        findings
    }

    fn write_status(&self, object: &mut Value, old: &Value, server: &Server, budget: &Budget) -> Vec<Finding> {
        let status = object.get_mut("status").map(Value::take);
        object.clone_from(old);
        set_status(object, status);
        let mut findings = Vec::new();
        if let Some((status, schema)) = object.get("status").zip(self.root.properties.get("status")) {
            let old = server.has(changes::STATUS_RATCHETING).then(|| &old["status"]);
            let prefix = if server.release >= changes::STATUS_PATHS { "status" } else { "" };
            for finding in OpenApi::new(self.checked, server, budget, prefix).check(status, old, schema) {
                let path = if prefix.is_empty() { child("status", &finding.path) } else { finding.path.clone() };
                findings.push(finding.at(path));
            }
        }
        findings.extend(self.version.subresources.scale.iter().flat_map(|scale| scale::status(object, scale)));
        findings
    }

    /// An object that has duplicates already may keep them, and gain more.
    fn new_duplicates(&self, object: &Value, old: Option<&Value>, server: &Server, budget: &Budget) -> Vec<Finding> {
        let duplicates = |object| extensions::list_duplicates(object, &self.root, server.release, budget);
        let found = duplicates(object);
        let had_some = !found.is_empty() && old.is_some_and(|old| !duplicates(old).is_empty());
        if had_some || budget.is_spent() { Vec::new() } else { found }
    }

    fn run_rules(
        &self,
        object: &Value,
        old: Option<&Value>,
        so_far: &[Finding],
        ratchets: &dyn Fn() -> bool,
        server: &Server,
        budget: &Budget,
    ) -> Vec<Finding> {
        let Some(rules) = &self.rules else { return Vec::new() };
        if so_far.iter().any(|finding| BLOCKING.contains(&finding.name)) {
            let text = format!(
                "Invalid value: {}: some validation rules were not checked because the object was invalid; \
                 correct the existing errors to complete validation",
                field_error::shown(&Value::Null, server.release)
            );
            return vec![field_error::error(RULES_NOT_CHECKED, "", text)];
        }
        let findings = rules.validate(&self.root, object, old, ratchets, server, budget);
        findings.into_iter().map(field_error::with_path).collect()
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
fn prune_defaults(schema: &mut Schema, is_root: bool, budget: &Budget) {
    if let Some(mut default) = schema.default.take() {
        coerce::store_numbers(&mut default);
        coerce::prune(&mut default, schema, is_root, budget);
        schema.default = Some(default);
    }
    let is_resource = is_root || schema.embedded_resource;
    for (step, child) in schema.children_mut() {
        if !(is_resource && matches!(step, SchemaStep::Property(name) if RESOURCE_FIELDS.contains(&name))) {
            prune_defaults(child, false, budget);
        }
    }
}
