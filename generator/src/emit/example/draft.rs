//! One candidate for an example.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::decision::{Choices, Decider, Decision, Subject};
use super::hints;
use super::samples::Samples;
use crate::model::{Api, Case, Gate, Kind, Object, Scalar, Shape, Type};

/// The most values in an example, whatever `minItems` and the like demand.
const MAX_VALUES: usize = 2000;

pub struct Draft {
    pub object: Value,
    pub decisions: Vec<Decision>,
    /// A rough measure of the work of making and checking it. It grows with the options at its decisions, its values,
    /// the text of their rules, and the cube of its longest list, as rules nest loops.
    pub effort: usize,
}

impl Draft {
    pub fn of(api: &Api, kind: &Kind, gates: &BTreeSet<String>, samples: &Samples, choices: &Choices) -> Self {
        let mut writer = Writer {
            api,
            gates,
            samples,
            decider: Decider::new(choices),
            hints: Vec::new(),
            cases_inside: BTreeMap::new(),
            values: 0,
            longest: 0,
            rule_bytes: 0,
        };
        let resource = &kind.resource;
        let mut object = json!({ "apiVersion": resource.api_version(), "kind": resource.names.kind, "metadata": {} });
        object["metadata"]["name"] = writer.name(kind);
        if resource.is_namespaced() {
            object["metadata"]["namespace"] = "default".into();
        }
        if let Value::Object(members) = writer.value(&kind.root, None, "", 0) {
            members.into_iter().for_each(|(name, member)| object[name] = member);
        }
        let Writer { decider: Decider { decisions, .. }, values, longest, rule_bytes, .. } = writer;
        let options: usize = decisions.iter().map(|decision| decision.options).sum();
        Self { object, decisions, effort: longest.saturating_pow(3).saturating_add(options + values + rule_bytes / 10) }
    }
}

pub struct Writer<'a> {
    pub api: &'a Api,
    gates: &'a BTreeSet<String>,
    samples: &'a Samples,
    pub decider: Decider<'a>,
    /// Those of the rules of the enclosing values.
    hints: Vec<String>,
    /// By an object's path, what a union of its parent demands inside it.
    pub cases_inside: BTreeMap<String, &'a Case>,
    /// How many have been written.
    values: usize,
    /// The length of the longest list or map.
    longest: usize,
    /// The length of the rules on all values so far.
    rule_bytes: usize,
}

impl<'a> Writer<'a> {
    pub fn admits(&self, gate: Option<&Gate>) -> bool {
        gate.is_none_or(|gate| self.gates.contains(&gate.name))
    }

    fn name(&mut self, kind: &Kind) -> Value {
        let mut ty = Type::new(Shape::Scalar(Scalar::String), kind.root.origin);
        ty.constraints.rules = kind.root.constraints.rules.clone();
        if let Some(name) = kind.metadata.as_ref().and_then(|metadata| metadata.properties.get("name")) {
            self.hints = hints::of_rules(name.rules.iter().map(|rule| rule.rule.as_str()));
            ty.constraints.values = name.values.clone();
            ty.constraints.patterns.extend(name.pattern.clone());
            ty.constraints.min_length = name.min_length.and_then(|length| length.try_into().ok());
            ty.constraints.max_length = name.max_length.and_then(|length| length.try_into().ok());
        }
        let name = self.value(&ty, None, "metadata.name", 0);
        self.hints.clear();
        name
    }

    /// `nth` counts the elements of a list or map, so that they differ.
    fn value(&mut self, ty: &Type, default: Option<&Value>, path: &str, nth: usize) -> Value {
        self.values += 1;
        let constraints = &ty.constraints;
        if let Some(given) = constraints.example.as_ref().or(default.filter(|it| is_informative(it)))
            && self.decider.decide(path, Subject::Given, 2) == 0
        {
            return given.clone();
        }
        let outer_hints = self.hints.len();
        let rules = || constraints.rules.iter().map(|gated| gated.rule.rule.as_str());
        self.hints.extend(hints::of_rules(rules()));
        self.rule_bytes += rules().map(str::len).sum::<usize>();
        let mut value = match &ty.shape {
            _ if constraints.values.is_some() => self.leaf(ty, path, nth),
            Shape::Object(id) => self.object(&self.api[*id], ty, path, nth),
            Shape::List(item) => {
                let count = self.count(path, constraints.min_items, constraints.max_items);
                self.elements(item, count, path, nth).into()
            }
            Shape::Map(entry) => {
                let count = self.count(path, constraints.min_properties, constraints.max_properties);
                let keys = self.keys(ty, path);
                keys.zip(self.elements(entry, count, path, nth)).collect()
            }
            _ => self.leaf(ty, path, nth),
        };
        self.hints.truncate(outer_hints);
        if let Some(members) = value.as_object_mut().filter(|_| constraints.embedded_resource && !path.is_empty()) {
            members.extend([("apiVersion", "v1"), ("kind", "ConfigMap")].map(|(key, text)| (key.into(), text.into())));
        }
        value
    }

    fn count(&mut self, path: &str, min: Option<u64>, max: Option<u64>) -> usize {
        let usual = min.unwrap_or(0).max(1);
        let wanted = [usual, usual.saturating_add(1), min.unwrap_or(0)][self.decider.decide(path, Subject::Count, 3)];
        wanted.min(max.unwrap_or(u64::MAX)).min(MAX_VALUES as u64) as usize
    }

    fn elements(&mut self, ty: &Type, count: usize, path: &str, nth: usize) -> Vec<Value> {
        let mut elements = Vec::new();
        while elements.len() < count && self.values < MAX_VALUES {
            elements.push(self.value(ty, None, path, nth + elements.len()));
        }
        self.longest = self.longest.max(elements.len());
        elements
    }

    fn keys(&mut self, map: &Type, path: &str) -> impl Iterator<Item = String> + use<> {
        // Keys that have a rule of their own are mostly numbers.
        let usual = if map.constraints.key_rule.is_some() { "1" } else { "example" };
        let choice = self.decider.decide(path, Subject::Key, 1 + self.hints.len());
        let first = choice.checked_sub(1).map_or(usual, |hint| &self.hints[hint]).to_owned();
        (0..).map(move |index| if index == 0 { first.clone() } else { format!("{first}{index}") })
    }

    fn leaf(&mut self, ty: &Type, path: &str, nth: usize) -> Value {
        let mut options = match (&ty.shape, &ty.constraints.values) {
            (_, Some(values)) => values.clone(),
            (Shape::Enum(set), _) => {
                let choices = set.choices.iter().filter(|choice| self.admits(choice.gate.as_ref()));
                choices.map(|choice| choice.value.as_str().into()).collect()
            }
            (Shape::Scalar(scalar), _) => self.samples.of(*scalar, &ty.constraints, path, &self.hints),
            _ => Vec::new(),
        };
        options.sort_by_key(|option| !is_informative(option));
        if options.is_empty() {
            return if matches!(ty.shape, Shape::Enum(_) | Shape::Scalar(_)) { json!("example") } else { json!({}) };
        }
        let choice = self.decider.decide(path, Subject::Value, options.len());
        options.swap_remove((choice + nth) % options.len())
    }

    fn object(&mut self, object: &'a Object, ty: &Type, path: &str, nth: usize) -> Value {
        let plan = self.plan(object, ty, path);
        let mut members = Map::new();
        for property in plan.properties {
            let name = property.name.as_str();
            let path = join(path, name);
            // An example without its `spec` would pass, and show nothing.
            let is_free = !property.required && path != "spec";
            let is_flipped = is_free && self.decider.decide(&path, Subject::Presence, 2) == 1;
            if (plan.is_set.get(name) == Some(&true)) != is_flipped && self.values < MAX_VALUES {
                let value = match plan.tags.get(name) {
                    Some(tag) => Value::from(*tag),
                    None => self.value(&property.ty, property.default.as_ref(), &path, nth),
                };
                members.insert(name.to_owned(), value);
            }
        }
        members.into()
    }
}

pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

/// Whether a reader learns anything from it.
pub fn is_informative(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        Value::Bool(_) | Value::Number(_) => true,
    }
}
