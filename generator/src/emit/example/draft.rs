//! One candidate for an example.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::WorkCounter;
use serde_json::{Map, Value, json};

use super::decision::{Choices, Decider, Decision, Subject};
use super::hints;
use super::presence::{Planner, is_enabled};
use super::samples::{Samples, is_informative};
use crate::model::{Api, Case, Constraints, FieldPath, Kind, Object, Scalar, Shape, Type};

/// The most values in an example, even if `minItems` and the like require more.
const MAX_VALUES: usize = 2000;

pub struct Draft {
    pub object: Value,
    pub decisions: Vec<Decision>,
    /// An estimate of the work to make and validate the draft. It grows with the number of options and values, the
    /// length of the rules, and the cube of the longest list, since rules nest loops.
    pub work: usize,
}

impl Draft {
    pub fn of(api: &Api, kind: &Kind, gates: &BTreeSet<String>, samples: &Samples, choices: &Choices) -> Self {
        let mut writer = DraftWriter {
            api,
            gates,
            samples,
            decider: Decider::new(choices),
            hints: Vec::new(),
            nested_cases: BTreeMap::new(),
            values: WorkCounter::new(MAX_VALUES),
            longest: 0,
            rule_bytes: 0,
        };
        let resource = &kind.resource;
        let mut object = json!({ "apiVersion": resource.api_version(), "kind": resource.names.kind, "metadata": {} });
        object["metadata"]["name"] = writer.name(kind);
        if resource.is_namespaced() {
            object["metadata"]["namespace"] = "default".into();
        }
        if let Value::Object(members) = writer.value(&kind.root, None, &FieldPath::default(), 0) {
            for (name, member) in members {
                object[name] = member;
            }
        }
        let DraftWriter { decider: Decider { decisions, .. }, values, longest, rule_bytes, .. } = writer;
        let options: usize = decisions.iter().map(|decision| decision.options).sum();
        let work = longest.saturating_pow(3).saturating_add(options + values.used() + rule_bytes / 10);
        Self { object, decisions, work }
    }
}

struct DraftWriter<'a> {
    api: &'a Api,
    gates: &'a BTreeSet<String>,
    samples: &'a Samples,
    decider: Decider<'a>,
    /// The hints from the rules of the enclosing values.
    hints: Vec<String>,
    /// The case that a union of its parent imposes on an object, by the object's path.
    nested_cases: BTreeMap<FieldPath, &'a Case>,
    /// Counts the values that have been written.
    values: WorkCounter,
    /// The length of the longest list or map.
    longest: usize,
    /// The length of the rules on all values so far.
    rule_bytes: usize,
}

impl<'a> DraftWriter<'a> {
    fn name(&mut self, kind: &Kind) -> Value {
        let mut ty = Type::new(Shape::Scalar(Scalar::String), kind.root.origin);
        ty.constraints.rules = kind.root.constraints.rules.clone();
        if let Some(name) = kind.metadata.as_ref().and_then(|metadata| metadata.properties.get("name")) {
            self.hints = hints::of_rules(name.rules.iter().map(|rule| rule.rule.as_str()));
            ty.constraints.values = name.values.clone();
            ty.constraints.patterns = Vec::from_iter(name.pattern.clone());
            ty.constraints.min_length = name.min_length.and_then(|length| length.try_into().ok());
            ty.constraints.max_length = name.max_length.and_then(|length| length.try_into().ok());
        }
        let name = self.value(&ty, None, &FieldPath::parse("metadata.name"), 0);
        self.hints.clear();
        name
    }

    /// Writes a value of type `ty`. `nth` is its index in the enclosing list or map, so that elements differ.
    fn value(&mut self, ty: &Type, default: Option<&Value>, path: &FieldPath, nth: usize) -> Value {
        let Constraints {
            example,
            values,
            rules,
            min_items,
            max_items,
            min_properties,
            max_properties,
            key_rule,
            embedded_resource,
            // `Samples` picks scalars that satisfy these.
            minimum: _,
            maximum: _,
            multiple_of: _,
            min_length: _,
            max_length: _,
            patterns: _,
            format: _,
            // The caller passes a field's default.
            default: _,
            // The draft ignores these. If it violates one, validation fails and the search tries other choices.
            exact: _,
            int_or_percent: _,
            list_type: _,
            list_keys: _,
            junctors: _,
            // These cannot make the server reject a new object.
            map_type: _,
            immutable: _,
            nullable: _,
            keeps_null: _,
            preserve_unknown_fields: _,
            title: _,
            external_docs: _,
            deprecations: _,
            hide_descriptions: _,
            origins: _,
        } = &ty.constraints;
        self.values.spend(1);
        if let Some(given) = example.as_ref().or(default.filter(|default| is_informative(default)))
            && self.decider.decide(path, Subject::ExampleOrDefault, 2) == 0
        {
            return given.clone();
        }
        let outer_hints = self.hints.len();
        let expressions = || rules.iter().map(|gated| gated.rule.rule.as_str());
        self.hints.extend(hints::of_rules(expressions()));
        self.rule_bytes += expressions().map(str::len).sum::<usize>();
        let mut value = match &ty.shape {
            _ if values.is_some() => self.leaf(ty, path, nth),
            Shape::Object(id) => self.object(&self.api[*id], ty, path, nth),
            Shape::List(item) => {
                let count = self.count(path, *min_items, *max_items);
                self.elements(item, count, path, nth).into()
            }
            Shape::Map(entry) => {
                let count = self.count(path, *min_properties, *max_properties);
                let keys = self.keys(key_rule.is_some(), path);
                keys.zip(self.elements(entry, count, path, nth)).collect()
            }
            _ => self.leaf(ty, path, nth),
        };
        self.hints.truncate(outer_hints);
        if let Some(members) = value.as_object_mut().filter(|_| *embedded_resource && !path.is_root()) {
            members.extend([("apiVersion", "v1"), ("kind", "ConfigMap")].map(|(key, text)| (key.into(), text.into())));
        }
        value
    }

    fn count(&mut self, path: &FieldPath, min: Option<u64>, max: Option<u64>) -> usize {
        let usual = min.unwrap_or(0).max(1);
        let wanted = [usual, usual.saturating_add(1), min.unwrap_or(0)][self.decider.decide(path, Subject::Count, 3)];
        wanted.min(max.unwrap_or(u64::MAX)).min(MAX_VALUES as u64) as usize
    }

    fn elements(&mut self, ty: &Type, count: usize, path: &FieldPath, nth: usize) -> Vec<Value> {
        let mut elements = Vec::new();
        while elements.len() < count && self.values.remaining() > 0 {
            elements.push(self.value(ty, None, path, nth + elements.len()));
        }
        self.longest = self.longest.max(elements.len());
        elements
    }

    fn keys(&mut self, has_key_rule: bool, path: &FieldPath) -> impl Iterator<Item = String> + use<> {
        // Keys that have a rule of their own are mostly numbers.
        let usual = if has_key_rule { "1" } else { "example" };
        let choice = self.decider.decide(path, Subject::Key, 1 + self.hints.len());
        let first = choice.checked_sub(1).map_or(usual, |hint| &self.hints[hint]).to_owned();
        (0..).map(move |index| if index == 0 { first.clone() } else { format!("{first}{index}") })
    }

    fn leaf(&mut self, ty: &Type, path: &FieldPath, nth: usize) -> Value {
        let mut options = match (&ty.shape, &ty.constraints.values) {
            (_, Some(values)) => values.clone(),
            (Shape::Enum(set), _) => {
                let choices = set.choices.iter().filter(|choice| is_enabled(self.gates, choice.gate.as_ref()));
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

    fn object(&mut self, object: &'a Object, ty: &Type, path: &FieldPath, nth: usize) -> Value {
        let planner = Planner {
            api: self.api,
            gates: self.gates,
            decider: &mut self.decider,
            nested_cases: &mut self.nested_cases,
        };
        let plan = planner.plan(object, ty, path);
        let mut members = Map::new();
        for property in plan.properties {
            let name = property.name.as_str();
            let path = path.field(name);
            // An example without its `spec` would be valid, but would show nothing.
            let can_omit = !property.required && path.as_str() != "spec";
            let is_flipped = can_omit && self.decider.decide(&path, Subject::Presence, 2) == 1;
            if (plan.is_set.get(name) == Some(&true)) != is_flipped && self.values.remaining() > 0 {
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
