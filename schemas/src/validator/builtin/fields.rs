//! Walks an object along the facts on its type.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value};

use super::decode::misfit;
use super::facts::{FACTS, Field, Kind};
use crate::budget::Budget;
use crate::core_types::CoreShape;
use crate::field_error;
use crate::finding_names::{DUPLICATE_LIST_KEY, DUPLICATE_VALUE, INVALID_VALUE, UNSUPPORTED_VALUE, WRONG_TYPE};
use crate::path::Path;
use crate::release::Server;
use crate::{Finding, JsonType, Severity, go_text};

pub(super) struct FieldChecker<'a> {
    kind: &'a Kind,
    server: &'a Server,
    budget: &'a Budget,
    /// A create drops `status`, so the server only decodes it.
    is_in_status: bool,
    findings: Vec<Finding>,
}

/// A field of a type.
#[derive(Clone, Copy)]
struct Member {
    ty: &'static str,
    name: &'static str,
    facts: &'static Field,
}

impl<'a> FieldChecker<'a> {
    pub fn new(kind: &'a Kind, server: &'a Server, budget: &'a Budget) -> Self {
        Self { kind, server, budget, is_in_status: false, findings: Vec::new() }
    }

    /// Checks all of `object` but its own metadata.
    pub fn check(mut self, object: &Value) -> Vec<Finding> {
        if let Value::Object(map) = object {
            self.object(map, self.kind.ty, &Path::Root);
        }
        self.findings
    }

    fn report(&mut self, finding: Finding) {
        self.findings.extend(self.budget.admit([finding]));
    }

    /// Returns whether the server runs a hand-written `check` on the field within this kind.
    fn runs(&self, check: &'static str, Member { ty, name, .. }: Member) -> bool {
        let unchecked = FACTS.unchecked.get(&[self.kind.ty, check, ty, name]);
        !self.is_in_status && unchecked.is_none_or(|releases| releases.on(self.server).is_none())
    }

    fn object(&mut self, map: &Map<String, Value>, ty: &'static str, path: &Path) {
        static NO_FIELDS: BTreeMap<&str, Field> = BTreeMap::new();
        let (fields, is_root) = (FACTS.types.get(ty).unwrap_or(&NO_FIELDS), matches!(path, Path::Root));
        for (key, value) in map.iter().filter(|(key, _)| !(is_root && *key == "metadata")) {
            let known = fields.get_key_value(key.as_str());
            let path = Path::Field(path, key);
            match known.and_then(|(name, facts)| Some((Member { ty, name, facts }, facts.shape.on(self.server)?))) {
                Some((member, shape)) => {
                    self.is_in_status = if is_root { key == "status" } else { self.is_in_status };
                    self.value(value, shape, member, &path);
                }
                None => self.unknown(key, fields, &path),
            }
        }
        self.is_in_status &= !is_root;
        for (&name, facts) in fields {
            let is_missing = || map.get(name).is_none_or(Value::is_null);
            if is_missing()
                && facts.required.on(self.server).is_some()
                && self.runs("required", Member { ty, name, facts })
            {
                self.report(field_error::required(&Path::Field(path, name).text()));
            }
        }
    }

    fn unknown(&mut self, key: &str, fields: &BTreeMap<&str, Field>, path: &Path) {
        let help = match fields.contains_key(key) {
            true => Some(format!("Kubernetes {} lacks this field, though another release has it", self.server.release)),
            false => self.budget.did_you_mean(key, fields.keys().copied()),
        };
        self.report(field_error::unknown(&path.text(), help));
    }

    /// Checks the value of `member`, or a part of it. Go decodes null as the zero value of any type.
    fn value(&mut self, value: &Value, shape: &'static CoreShape, member: Member, path: &Path) {
        if value.is_null() || !self.budget.spend(10) {
            return;
        }
        if let Some(requirement) = misfit(value, shape) {
            return self.report(undecodable(value, shape, requirement, path));
        }
        match (shape, value) {
            (CoreShape::Object(ty), Value::Object(map)) => self.object(map, ty, path),
            (CoreShape::Map(shape), Value::Object(map)) => {
                for (key, value) in map {
                    self.value(value, shape, member, &Path::Key(path, key));
                }
            }
            (CoreShape::List(shape), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(item, shape, member, &Path::Index(path, index));
                }
                self.duplicates(items, member, path);
            }
            (_, Value::String(text)) if !text.is_empty() => self.enumeration(text, member, path),
            _ => {}
        }
    }

    fn enumeration(&mut self, text: &str, member: Member, path: &Path) {
        let Some(values) = member.facts.values.on(self.server) else { return };
        if !values.contains(&text) && self.runs("enum", member) {
            let supported = Vec::from_iter(values.iter().map(|value| go_text::quote(value))).join(", ");
            let detail = format!("Unsupported value: {}: supported values: {supported}", go_text::quote(text));
            let help = self.budget.did_you_mean(text, values.iter().copied());
            self.report(Finding { help, ..field_error::error(UNSUPPORTED_VALUE, &path.text(), detail) });
        }
    }

    fn duplicates(&mut self, items: &[Value], member: Member, path: &Path) {
        if items.len() < 2 || self.is_in_status {
            return;
        }
        let Some(keys) = member.facts.keys.on(self.server) else { return };
        let identity = |item: &Value| {
            let entry = |&(key, default): &(&'static str, Option<&str>)| {
                let given = item.get(key).filter(|value| !value.is_null() && *value != "").cloned();
                Some((key, given.or(default.map(Value::from))?))
            };
            if keys.is_empty() { Some(item.clone()) } else { keys.iter().map(entry).collect() }
        };
        let mut seen = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let Some(identity) = identity(item).filter(|identity| !seen.insert(identity.clone())) else { continue };
            let (path, shown) = (Path::Index(path, index).text(), go_text::value(&identity));
            self.report(if member.facts.unique.on(self.server).is_some() && self.runs("unique", member) {
                field_error::error(DUPLICATE_VALUE, &path, format_args!("Duplicate value: {shown}"))
            } else {
                let detail = format!("{shown} is in this list twice, which server-side apply refuses");
                let finding = field_error::error(DUPLICATE_LIST_KEY, &path, detail).help("remove one of the two");
                Finding { severity: Severity::Warning, ..finding }
            });
        }
    }
}

/// A string is not shown, since it can be a Secret's.
fn undecodable(value: &Value, shape: &CoreShape, requirement: &str, path: &Path) -> Finding {
    let is_parsed = matches!(shape, CoreShape::Bytes | CoreShape::Time | CoreShape::Quantity);
    let name = if is_parsed && value.is_string() { INVALID_VALUE } else { WRONG_TYPE };
    let found = go_text::quote(JsonType::of(value).map_or("null", JsonType::name));
    let help = match (shape, value) {
        (CoreShape::String, Value::Bool(_) | Value::Number(_)) => Some("put it in quotes"),
        (CoreShape::Boolean | CoreShape::Int32 | CoreShape::Int64, Value::String(_)) => Some("write it without quotes"),
        _ => None,
    };
    let finding = field_error::error(name, &path.text(), format_args!("Invalid value: {found}: {requirement}"));
    Finding { help: help.map(Into::into), ..finding }
}
