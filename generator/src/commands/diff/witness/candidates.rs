//! Makes objects that the old schema is likely to accept: small, and varied only around the field that has changed.

use std::collections::HashMap;
use std::rc::Rc;

use crdsmith_schemas::cel::syntax::{self, Expr, Kind, Literal};
use crdsmith_schemas::{JsonType, RESOURCE_FIELDS, Schema, SchemaStep};
use fastrand::Rng;
use serde_json::{Map, Number, Value, json};

use crate::commands::diff::limits::patterns;
use crate::commands::diff::schemas::preserves_unknown_fields;
use crate::commands::diff::values::allowed_values;
use crate::emit::example::Samples;
use crate::model::{Bound, Constraints, FieldPath, Float, Integer, Scalar};

/// An object gets no more optional parts once it has this many values, and no more parts at all at ten times that.
const MAX_VALUES: usize = 60;
/// The most items or entries that are made to meet or to pass a limit.
const MAX_ELEMENTS: i64 = 100;
/// How many limits and constants the values of one field are chosen around.
const MAX_RANGES: usize = 40;

pub struct Candidates<'a> {
    old: &'a Schema,
    new: Option<&'a Schema>,
    /// The field that has changed.
    focus: FieldPath,
    samples: &'a Samples,
    scalars: HashMap<*const Schema, Rc<[Value]>>,
    /// The constants in the rules and junctors of the enclosing nodes.
    constants: Vec<Value>,
    random: Rng,
    /// The chance of an optional field away from the focus, which a rule may demand.
    richness: f32,
    values: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(old: &'a Schema, new: Option<&'a Schema>, focus: FieldPath, samples: &'a Samples) -> Self {
        let (scalars, constants, random) = (HashMap::new(), Vec::new(), Rng::with_seed(0));
        Self { old, new, focus, samples, scalars, constants, random, richness: 0.0, values: 0 }
    }

    /// Returns an object without its type and metadata.
    pub fn object(&mut self, attempt: usize) -> Value {
        (self.richness, self.values) = ([0.0, 0.0, 0.2, 0.5][attempt % 4], 0);
        self.fields(self.old, self.new, &FieldPath::default()).into()
    }

    fn value(&mut self, old: &Schema, new: Option<&Schema>, path: &FieldPath) -> Value {
        self.values += 1;
        if old.nullable && self.focus.contains(path) && self.random.u8(..5) == 0 {
            return Value::Null;
        }
        match old.ty {
            Some(JsonType::Object) if old.values.is_none() => self.fields(old, new, path).into(),
            Some(JsonType::Array) if old.values.is_none() => self.items(old, new, path).into(),
            _ => {
                let choices = self.scalars(old, new, path);
                self.random.choice(&*choices).cloned().unwrap_or_default()
            }
        }
    }

    fn fields(&mut self, old: &Schema, new: Option<&Schema>, path: &FieldPath) -> Map<String, Value> {
        let outer = self.constants.len();
        self.constants.extend([old].into_iter().chain(new).flat_map(constants_of));
        let mut fields = Map::new();
        for (name, field) in &old.properties {
            let is_built_in = (path.is_root() || old.embedded_resource) && RESOURCE_FIELDS.contains(&name.as_str());
            let path = path.field(name);
            if !is_built_in && self.has_room(10) && (old.required.contains(name) || self.includes(&path)) {
                fields.insert(name.clone(), self.value(field, new.and_then(|new| new.field(name)), &path));
            }
        }
        if let Some(values) = old.map_values() {
            let count = self.count(path, old.min_properties, new.and_then(|new| new.max_properties));
            for key in (0..count).map(|index| format!("key{index}")) {
                fields.insert(key, self.value(values, new.and_then(Schema::map_values), &path.elements()));
            }
        } else if preserves_unknown_fields(old) {
            let listed = new.into_iter().flat_map(|new| new.properties.keys().map(String::as_str));
            let focused =
                self.focus.as_str().rsplit('.').next().filter(|name| path.field(name) == self.focus).map(str::to_owned);
            for name in
                listed.chain(focused.as_deref()).chain(["unlisted"]).filter(|name| !old.properties.contains_key(*name))
            {
                if self.includes(&path.field(name)) || (self.focus.collection().as_ref() == Some(path)) {
                    fields.extend(self.random.choice(any_values()).map(|value| (name.to_owned(), value)));
                }
            }
        }
        if old.embedded_resource {
            fields.extend([("apiVersion".into(), "v1".into()), ("kind".into(), "ConfigMap".into())]);
        }
        self.constants.truncate(outer);
        fields
    }

    fn items(&mut self, old: &Schema, new: Option<&Schema>, path: &FieldPath) -> Vec<Value> {
        let Some(schema) = old.items.as_deref() else { return Vec::new() };
        let count = self.count(path, old.min_items, new.and_then(|new| new.max_items));
        let counterpart = new.and_then(|new| new.child(SchemaStep::Items));
        let mut items = Vec::from_iter((0..count).map(|_| self.value(schema, counterpart, &path.elements())));
        if *path == self.focus && self.random.u8(..3) == 0 {
            items.extend(items.first().cloned());
        }
        items
    }

    /// Decides whether an optional field is set.
    fn includes(&mut self, path: &FieldPath) -> bool {
        let chance = match (self.focus.contains(path), path.contains(&self.focus)) {
            (false, true) => return true,
            (true, _) => 0.5,
            (false, false) => self.richness,
        };
        self.random.f32() < chance && self.has_room(1)
    }

    fn has_room(&self, factor: usize) -> bool {
        self.values < factor * MAX_VALUES
    }

    /// Decides how many elements a list or a map has.
    fn count(&mut self, path: &FieldPath, old_minimum: Option<i64>, new_maximum: Option<i64>) -> i64 {
        let count = match self.random.i64(0..4) {
            3 if *path == self.focus => new_maximum.map_or(3, |maximum| maximum.saturating_add(1)),
            count if self.focus.contains(path) && *path != self.focus.collection().unwrap_or_default() => count.min(2),
            _ => i64::from(path.contains(&self.focus) || self.richness > 0.0),
        };
        count.max(old_minimum.unwrap_or(0)).min(if self.has_room(10) { MAX_ELEMENTS } else { 0 })
    }

    /// Returns values that `old` allows, among them some just outside each limit of `new`.
    fn scalars(&mut self, old: &Schema, new: Option<&Schema>, path: &FieldPath) -> Rc<[Value]> {
        let Self { scalars, constants, samples, .. } = self;
        let choices = scalars.entry(old).or_insert_with(|| {
            let constants =
                Vec::from_iter(constants.iter().cloned().chain([old].into_iter().chain(new).flat_map(constants_of)));
            let hints = Vec::from_iter(constants.iter().filter_map(|constant| constant.as_str().map(str::to_owned)));
            let scalar = match old.ty {
                _ if let Some(values) = allowed_values(old) => return values.into(),
                _ if old.int_or_string => Scalar::AnyIntOrString,
                Some(JsonType::Boolean) => Scalar::Boolean,
                Some(JsonType::Integer) => Scalar::Integer(Integer::Unsized),
                Some(JsonType::Number) => Scalar::Number(Float::Unsized),
                Some(JsonType::String) => Scalar::String,
                None | Some(JsonType::Object | JsonType::Array) => return any_values().into(),
            };
            let ranges = ranges(old, new, &constants);
            let mut values = Vec::from_iter(ranges.iter().flat_map(|range| samples.of(scalar, range, path, &hints)));
            values.extend(constants.into_iter().filter(|constant| JsonType::of(constant) == old.ty));
            values.extend((old.ty == Some(JsonType::Number)).then(|| json!(1.5)));
            values.into()
        });
        Rc::clone(choices)
    }
}

/// Returns the constraints of `old`, and then each part of them that lies beyond a limit of `new` or a constant.
fn ranges(old: &Schema, new: Option<&Schema>, constants: &[Value]) -> Vec<Constraints> {
    let bound = |value: &Option<Number>, exclusive| value.clone().map(|value| Bound { value, exclusive });
    let length = |length: Option<i64>| length.and_then(|length| u64::try_from(length).ok());
    let own = Constraints {
        minimum: bound(&old.minimum, old.exclusive_minimum),
        maximum: bound(&old.maximum, old.exclusive_maximum),
        multiple_of: old.multiple_of.clone(),
        min_length: length(old.min_length),
        max_length: length(old.max_length),
        patterns: patterns(old).into_iter().map(str::to_owned).collect(),
        format: old.format.clone(),
        ..Constraints::default()
    };
    let mut beyond = vec![Constraints::default()];
    let numbers = constants.iter().filter_map(|constant| constant.as_number().cloned());
    let sizes = Vec::from_iter(
        numbers
            .clone()
            .filter_map(|number| number.as_i64())
            .chain(new.into_iter().flat_map(|new| new.min_length.into_iter().chain(new.max_length))),
    );
    for limit in
        numbers.chain(new.into_iter().flat_map(|new| new.minimum.clone().into_iter().chain(new.maximum.clone())))
    {
        let limit = Some(Bound::inclusive(limit));
        beyond.push(Constraints { minimum: limit.clone(), ..Constraints::default() });
        beyond.push(Constraints { maximum: limit, ..Constraints::default() });
    }
    for size in sizes
        .into_iter()
        .flat_map(|size| [size.saturating_sub(1), size, size.saturating_add(1)])
        .filter(|_| old.ty != Some(JsonType::Integer))
    {
        beyond.push(Constraints {
            min_length: length(Some(size)),
            max_length: length(Some(size)),
            ..Constraints::default()
        });
    }
    beyond.iter().take(MAX_RANGES).map(|range| own.clone().merged(range)).collect()
}

/// Returns the numbers and strings in the rules and junctors of a node.
fn constants_of(node: &Schema) -> Vec<Value> {
    fn in_expression(expr: &Expr, found: &mut Vec<Value>) {
        match &expr.kind {
            Kind::Literal(Literal::Int(number)) => found.push(json!(number)),
            Kind::Literal(Literal::Double(number)) => found.push(json!(number)),
            Kind::Literal(Literal::String(text)) => found.push(json!(text)),
            _ => {}
        }
        for child in expr.children() {
            in_expression(child, found);
        }
    }
    let mut found = Vec::new();
    for tree in node.rules.iter().filter_map(|rule| syntax::tree(&rule.rule)) {
        in_expression(&tree, &mut found);
    }
    let mut pending = Vec::from_iter(node.alternatives());
    while let Some(member) = pending.pop() {
        found.extend(member.values.iter().flatten().cloned());
        found.extend([&member.minimum, &member.maximum].into_iter().flatten().cloned().map(Value::from));
        found.extend(member.min_length.into_iter().chain(member.max_length).map(Value::from));
        pending.extend(member.alternatives().chain(member.children()));
    }
    found
}

fn any_values() -> [Value; 6] {
    [json!("example"), json!(1), json!(true), json!({"unlisted": 1}), json!([1]), Value::Null]
}
