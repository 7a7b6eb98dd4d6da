//! One candidate for an example, and the decisions that could have gone otherwise.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::Finding;
use serde_json::{Map, Value, json};

use super::samples::Samples;
use crate::model::{Api, Case, Constraints, Count, Demand, Gate, Kind, Object, Property, Scalar, Shape, Type, Union};

/// The most values in an example, whatever `minItems` and the like demand.
const MAX_VALUES: usize = 2000;

/// The option taken at each decision, by its key. The default is the first.
pub type Choices = BTreeMap<String, usize>;

pub struct Draft {
    pub object: Value,
    pub decisions: Vec<Decision>,
}

pub struct Decision {
    /// The field's path, a space, and what is decided.
    pub key: String,
    pub options: usize,
}

impl Decision {
    /// How unlikely it is that this decision led to the error, or `None` if it cannot have.
    pub fn distance(&self, error: &Finding) -> Option<usize> {
        let path = self.key.rsplit_once(' ').map_or("", |(path, _)| path);
        let at_fault: String = error.path.split(['[', ']']).step_by(2).collect();
        let name = path.rsplit('.').next().unwrap_or_default();
        match (path.strip_prefix(&at_fault), at_fault.strip_prefix(path)) {
            (Some(""), _) => Some(0),
            (Some(_), _) if error.message.contains(name) => Some(1),
            (Some(below), _) => Some(3 + below.matches('.').count()),
            (_, Some(_)) => Some(2),
            // A rule can report at a sibling of the fields that it reads.
            _ => error.message.contains(name).then_some(3),
        }
    }
}

impl Draft {
    pub fn of(api: &Api, kind: &Kind, gates: &BTreeSet<String>, samples: &Samples, choices: &Choices) -> Self {
        let mut writer = Writer {
            api,
            gates,
            samples,
            choices,
            decisions: Vec::new(),
            literals: Vec::new(),
            cases_inside: BTreeMap::new(),
            values: 0,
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
        Self { object, decisions: writer.decisions }
    }
}

struct Writer<'a> {
    api: &'a Api,
    gates: &'a BTreeSet<String>,
    samples: &'a Samples,
    choices: &'a Choices,
    decisions: Vec<Decision>,
    /// The string literals in the rules of the enclosing values.
    literals: Vec<String>,
    /// By an object's path, what a union of its parent demands inside it.
    cases_inside: BTreeMap<String, &'a Case>,
    values: usize,
}

/// Which properties of an object are set (`true`) or must not be (`false`), and the values of its unions' tags.
#[derive(Default)]
struct Plan<'a> {
    presence: BTreeMap<&'a str, bool>,
    tags: BTreeMap<&'a str, &'a str>,
    /// How many have been gone through.
    unions: usize,
}

impl<'a> Writer<'a> {
    fn decide(&mut self, path: &str, what: &str, options: usize) -> usize {
        let key = format!("{path} {what}");
        let choice = self.choices.get(&key).copied().filter(|choice| *choice < options).unwrap_or(0);
        self.decisions.push(Decision { key, options });
        choice
    }

    fn admits(&self, gate: Option<&Gate>) -> bool {
        gate.is_none_or(|gate| self.gates.contains(&gate.name))
    }

    fn name(&mut self, kind: &Kind) -> Value {
        let mut ty = Type::new(Shape::Scalar(Scalar::String), kind.root.origin);
        ty.constraints.rules = kind.root.constraints.rules.clone();
        if let Some(name) = kind.metadata.as_ref().and_then(|metadata| metadata.properties.get("name")) {
            self.literals.extend(name.rules.iter().flat_map(|rule| literals_in(&rule.rule)));
            ty.constraints.values = name.values.clone();
            ty.constraints.patterns.extend(name.pattern.clone());
            ty.constraints.min_length = name.min_length.and_then(|length| length.try_into().ok());
            ty.constraints.max_length = name.max_length.and_then(|length| length.try_into().ok());
        }
        let name = self.value(&ty, None, "metadata.name", 0);
        self.literals.clear();
        name
    }

    /// `nth` counts the elements of a list or map, so that they differ.
    fn value(&mut self, ty: &Type, default: Option<&Value>, path: &str, nth: usize) -> Value {
        self.values += 1;
        let given: Vec<&Value> = ty.constraints.example.iter().chain(default.filter(|it| is_telling(it))).collect();
        if let Some(value) = given.first()
            && self.decide(path, "given", 2) == 0
        {
            return (*value).clone();
        }
        let outer_literals = self.literals.len();
        self.literals.extend(ty.constraints.rules.iter().flat_map(|rule| literals_in(&rule.rule.rule)));
        let mut value = match &ty.shape {
            Shape::Object(id) if ty.constraints.values.is_none() => self.object(&self.api[*id], ty, path, nth),
            Shape::List(item) if ty.constraints.values.is_none() => {
                let count = self.count(path, ty.constraints.min_items, ty.constraints.max_items);
                (0..count).map(|index| self.value(item, None, path, nth + index)).collect()
            }
            Shape::Map(entry) if ty.constraints.values.is_none() => {
                let count = self.count(path, ty.constraints.min_properties, ty.constraints.max_properties);
                let keys: Vec<String> = [if ty.constraints.key_rule.is_some() { "1" } else { "example" }.to_owned()]
                    .into_iter()
                    .chain(self.literals.clone())
                    .collect();
                let first = self.decide(path, "key", keys.len());
                let key =
                    |index: usize| if index == 0 { keys[first].clone() } else { format!("{}{index}", keys[first]) };
                (0..count).map(|index| (key(index), self.value(entry, None, path, nth + index))).collect()
            }
            _ => self.leaf(ty, path, nth),
        };
        self.literals.truncate(outer_literals);
        if let (true, Value::Object(members)) = (ty.constraints.embedded_resource && !path.is_empty(), &mut value) {
            members.extend([("apiVersion", "v1"), ("kind", "ConfigMap")].map(|(key, text)| (key.into(), text.into())));
        }
        value
    }

    fn count(&mut self, path: &str, min: Option<u64>, max: Option<u64>) -> usize {
        let usual = min.unwrap_or(0).max(1);
        let wanted = [usual, usual.saturating_add(1), min.unwrap_or(0)][self.decide(path, "count", 3)];
        wanted.min(max.unwrap_or(u64::MAX)).min(MAX_VALUES.saturating_sub(self.values) as u64) as usize
    }

    fn leaf(&mut self, ty: &Type, path: &str, nth: usize) -> Value {
        let mut options = match (&ty.shape, &ty.constraints.values) {
            (_, Some(values)) => values.clone(),
            (Shape::Enum(set), _) => {
                let choices = set.choices.iter().filter(|choice| self.admits(choice.gate.as_ref()));
                choices.map(|choice| choice.value.as_str().into()).collect()
            }
            (Shape::Scalar(scalar), _) => self.samples.of(*scalar, &ty.constraints, path, &self.literals),
            _ => Vec::new(),
        };
        options.sort_by_key(|option| !is_telling(option));
        if options.is_empty() {
            return if matches!(ty.shape, Shape::Enum(_) | Shape::Scalar(_)) { json!("example") } else { json!({}) };
        }
        let choice = self.decide(path, "value", options.len());
        options.swap_remove((choice + nth) % options.len())
    }

    fn object(&mut self, object: &'a Object, ty: &Type, path: &str, nth: usize) -> Value {
        let is_root = path.is_empty();
        let is_settable = |property: &&Property| {
            self.admits(property.gate.as_ref()) && !(is_root && property.name == "status" && !property.required)
        };
        let properties: Vec<&Property> = object.properties.iter().filter(is_settable).collect();
        let mut plan = Plan::default();
        if let Some(case) = self.cases_inside.remove(path) {
            self.follow(case, &mut plan, &properties, path);
        }
        self.plan(&mut plan, &object.unions, &properties, path);
        let Plan { mut presence, tags, .. } = plan;
        for property in &properties {
            let has_default = object.core.is_none() && property.default.as_ref().is_some_and(is_telling);
            let is_telling =
                has_default || property.ty.constraints.example.is_some() || is_root && property.name == "spec";
            if property.required || is_telling {
                presence.entry(&property.name).or_insert(true);
            }
        }
        self.fill(&mut presence, &properties, &ty.constraints);

        let mut members = Map::new();
        for property in properties {
            let name = property.name.as_str();
            let path = join(path, name);
            // An example without its `spec` would pass, and show nothing.
            let is_flipped = !property.required && path != "spec" && self.decide(&path, "presence", 2) == 1;
            if (presence.get(name) == Some(&true)) != is_flipped && self.values < MAX_VALUES {
                let value = match tags.get(name) {
                    Some(tag) => Value::from(*tag),
                    None => self.value(&property.ty, property.default.as_ref(), &path, nth),
                };
                members.insert(name.to_owned(), value);
            }
        }
        members.into()
    }

    /// Takes one way through each union.
    fn plan(&mut self, plan: &mut Plan<'a>, unions: &'a [Union], properties: &[&Property], path: &str) {
        for union in unions {
            plan.unions += 1;
            let what = format!("union{}", plan.unions);
            let (tag, cases) = match &union.demand {
                Demand::Count { count, members } => {
                    let members: Vec<&String> =
                        members.iter().filter(|member| properties.iter().any(|it| it.name == **member)).collect();
                    let settled = members.iter().position(|member| plan.presence.get(member.as_str()) == Some(&true));
                    let chosen = settled.unwrap_or_else(|| self.decide(path, &what, members.len()));
                    let decided = |(index, _): &(usize, &String)| *index == chosen || *count != Count::AtLeastOne;
                    let members = members.into_iter().enumerate().filter(decided);
                    plan.presence.extend(members.map(|(index, member)| (member.as_str(), index == chosen)));
                    continue;
                }
                Demand::Tagged { tag, cases } => (Some(tag.as_str()), cases),
                Demand::Untagged { cases } => (None, cases),
            };
            let mut cases: Vec<&Case> = cases.iter().filter(|case| self.admits(case.gate.as_ref())).collect();
            cases.sort_by_key(|case| case.tag.is_none());
            let Some(case) = cases.get(self.decide(path, &what, cases.len())) else { continue };
            plan.presence.extend(tag.map(|tag| (tag, case.tag.is_some())));
            plan.tags.extend(tag.zip(case.tag.as_deref()));
            self.follow(case, plan, properties, path);
        }
    }

    fn follow(&mut self, case: &'a Case, plan: &mut Plan<'a>, properties: &[&Property], path: &str) {
        plan.presence.extend(case.forbidden.iter().map(|name| (name.as_str(), false)));
        plan.presence.extend(case.required.iter().map(|name| (name.as_str(), true)));
        self.cases_inside.extend(case.inside.iter().map(|(name, case)| (join(path, name), case)));
        self.plan(plan, &case.unions, properties, path);
    }

    /// An empty object shows nothing, so it gets its simplest property, or as many as `minProperties` asks.
    fn fill(&self, presence: &mut BTreeMap<&'a str, bool>, properties: &[&'a Property], constraints: &Constraints) {
        let wanted = constraints.min_properties.unwrap_or(0).max(1) as usize;
        let missing = wanted.saturating_sub(presence.values().filter(|is_set| **is_set).count());
        let mut spare: Vec<&Property> =
            properties.iter().copied().filter(|p| !presence.contains_key(&*p.name)).collect();
        spare.sort_by_key(|property| self.intricacy(&property.ty));
        presence.extend(spare.into_iter().take(missing).map(|property| (property.name.as_str(), true)));
    }

    fn intricacy(&self, ty: &Type) -> u8 {
        let is_flat = |id| self.api[id].properties.iter().any(|property: &Property| property.ty.object().is_none());
        match ty.object() {
            None => 0,
            Some(id) if is_flat(id) => 1,
            Some(_) => 2,
        }
    }
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

/// Whether a reader learns anything from it.
fn is_telling(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        Value::Bool(_) | Value::Number(_) => true,
    }
}

/// A rule such as `self.startsWith('s3://')` often names what it wants.
fn literals_in(rule: &str) -> impl Iterator<Item = String> {
    rule.split(['\'', '"']).skip(1).step_by(2).filter(|literal| !literal.is_empty()).map(str::to_owned)
}
