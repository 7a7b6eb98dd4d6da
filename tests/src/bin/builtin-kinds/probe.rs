//! Finds out which of a schema's constraints the server enforces.
//!
//! Nothing is checked against the schema of a built-in kind, and it claims more than the hand-written checks do. So each
//! constraint is broken in a dry run, at each place where it occurs. The server lists all that is wrong with an object,
//! so the rest of the object need not be valid.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::core_types::CoreShape;
use crdsmith_tests::Server;
use crdsmith_tests::openapi::{Definitions, keyword, shape};
use serde_json::{Value, json};

use super::{Facts, Resource, columns};

const BOGUS: &str = "Bogus";

/// A check, a type and its field.
type Constraint = [String; 3];

#[derive(Default)]
pub struct Outcomes {
    /// For each constraint and each kind, whether the server enforced it at every place.
    enforced: BTreeMap<Constraint, BTreeMap<String, bool>>,
    /// The values of an enum that its schema or the server's message lists.
    values: BTreeMap<Constraint, BTreeSet<String>>,
}

impl Outcomes {
    pub fn facts(&self) -> Facts {
        let mut facts = Facts::new();
        for (constraint, kinds) in self.enforced.iter().filter(|(_, kinds)| kinds.values().any(|enforced| *enforced)) {
            let values = self.values.get(constraint).into_iter().flatten().filter(|value| !value.is_empty());
            facts.insert(columns(constraint.iter().chain(values).map(String::as_str)));
            for (kind, _) in kinds.iter().filter(|(_, enforced)| !**enforced) {
                facts.insert(columns(["unchecked", kind].into_iter().chain(constraint.iter().map(String::as_str))));
            }
        }
        facts
    }
}

pub struct Prober<'a> {
    pub server: &'a Server,
    pub definitions: &'a Definitions,
    pub resource: &'a Resource,
}

/// A place in an object.
struct Site<'a> {
    /// The path, as the server writes it.
    path: String,
    /// Makes the object that has a value there.
    wrap: &'a dyn Fn(Value) -> Value,
}

impl Prober<'_> {
    pub fn probe(&self, outcomes: &mut Outcomes) {
        self.probe_type(&self.resource.ty, &Site { path: String::new(), wrap: &|object| object }, outcomes);
    }

    /// Returns the rule that the server names when it refuses a name. Any other rule asks for at least a path segment.
    pub fn name_rule(&self) -> &'static str {
        let refusals = |name: &str| {
            let errors = self.errors(json!({"metadata": {"name": name}})).into_iter();
            String::from_iter(errors.filter(|(field, _)| field == "metadata.name").map(|(_, message)| message))
        };
        let rules = [("RFC 1123 subdomain", "subdomain"), ("RFC 1123 label", "label"), ("DNS-1035", "rfc1035-label")];
        match rules.into_iter().find(|(words, _)| refusals("a:b").contains(words)) {
            _ if refusals("").is_empty() => "none",
            Some((_, rule)) => rule,
            None => "path-segment",
        }
    }

    /// Returns the path and the message of each error in a dry run.
    fn errors(&self, mut object: Value) -> Vec<(String, String)> {
        let Resource { api_version, kind, collection, .. } = self.resource;
        (object["apiVersion"], object["kind"]) = (json!(api_version), json!(kind));
        if object["metadata"].is_null() {
            object["metadata"] = json!({"name": "a"});
        }
        let response = self.server.post(&format!("{collection}?dryRun=All"), &object);
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let causes = response.body["details"]["causes"].as_array().into_iter().flatten();
        causes.map(|cause| (text(&cause["field"]), text(&cause["message"]))).collect()
    }

    fn probe_type(&self, ty: &str, site: &Site<'_>, outcomes: &mut Outcomes) {
        let definition = &self.definitions[ty];
        let required: Vec<String> = keyword(definition, "required");
        let when_empty = if required.is_empty() { Vec::new() } else { self.errors((site.wrap)(json!({}))) };
        for (name, property) in definition["properties"].as_object().into_iter().flatten() {
            if site.path.is_empty() && matches!(name.as_str(), "metadata" | "status") {
                continue;
            }
            let shape = shape(property, self.definitions);
            let path = format!("{}.{name}", site.path).trim_start_matches('.').to_owned();
            let with = |value: Value| (site.wrap)(json!({name: value}));
            let mut record = |check: &str, is_enforced: bool, values: Vec<String>| {
                let constraint = [check, ty, name].map(str::to_owned);
                outcomes.values.entry(constraint.clone()).or_default().extend(values);
                let kinds = outcomes.enforced.entry(constraint).or_default();
                *kinds.entry(self.resource.ty.clone()).or_insert(true) &= is_enforced;
            };
            if required.contains(name) {
                record("required", when_empty.iter().any(|(field, _)| is_within(field, &path)), Vec::new());
            }
            let mut values: Vec<String> = keyword(element(property), "enum");
            if !values.is_empty() {
                let errors = self.errors(with(holding(&shape, BOGUS.into())));
                let refusals = Vec::from_iter(errors.iter().filter(|(_, message)| message.contains(BOGUS)));
                values.extend(refusals.iter().flat_map(|(_, message)| supported_values(message)));
                record("enum", !refusals.is_empty(), values);
            }
            if let Some(keys) = list_keys(property) {
                let [first, second] = [0, 1].map(|index| self.item(property, &shape, &keys, index));
                let errors = |list: Value| self.errors(with(list)).iter().filter(|it| is_within(&it.0, &path)).count();
                record("unique", errors(json!([first, first])) > errors(json!([first, second])), Vec::new());
            }
            if let Some(inner) = object_in(&shape) {
                let wrap = |value: Value| with(holding(&shape, value));
                self.probe_type(inner, &Site { path: format!("{path}{}", steps(&shape)), wrap: &wrap }, outcomes);
            }
        }
    }

    /// Returns one of two items of a list that have different keys, and nothing else.
    fn item(&self, list: &Value, shape: &CoreShape, keys: &[String], index: usize) -> Value {
        let scalar = |schema: &Value| match schema["enum"].as_array() {
            Some(values) => values[index % values.len()].clone(),
            None if schema["type"] == "integer" => json!(80 + index),
            None => json!(["a", "b"][index]),
        };
        match object_in(shape) {
            Some(ty) => keys.iter().map(|key| (key, scalar(&self.definitions[ty]["properties"][key]))).collect(),
            None => scalar(element(list)),
        }
    }
}

/// Returns the keys of a map list, or none for a set of scalars.
pub fn list_keys(property: &Value) -> Option<Vec<String>> {
    match property["x-kubernetes-list-type"].as_str()? {
        "map" => Some(keyword(property, "x-kubernetes-list-map-keys")),
        "set" => property["items"]["type"].is_string().then(Vec::new),
        _ => None,
    }
}

pub fn object_in(shape: &CoreShape) -> Option<&str> {
    match shape {
        CoreShape::List(inner) | CoreShape::Map(inner) => object_in(inner),
        CoreShape::Object(name) => Some(name),
        _ => None,
    }
}

fn element(property: &Value) -> &Value {
    property.get("items").or(property.get("additionalProperties")).unwrap_or(property)
}

/// Puts `value` in the lists and maps of `shape`.
fn holding(shape: &CoreShape, value: Value) -> Value {
    match shape {
        CoreShape::List(inner) => json!([holding(inner, value)]),
        CoreShape::Map(inner) => json!({"a": holding(inner, value)}),
        _ => value,
    }
}

/// Returns the path to where [`holding`] puts its value.
fn steps(shape: &CoreShape) -> String {
    match shape {
        CoreShape::List(inner) => format!("[0]{}", steps(inner)),
        CoreShape::Map(inner) => format!("[a]{}", steps(inner)),
        _ => String::new(),
    }
}

fn is_within(field: &str, path: &str) -> bool {
    field.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn supported_values(message: &str) -> Vec<String> {
    let list = message.split_once("supported values: ").map_or("", |(_, list)| list);
    serde_json::from_str(&format!("[{list}]")).unwrap_or_default()
}
