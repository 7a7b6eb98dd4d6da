use std::cmp::Ordering;

use crdsmith_schemas::{ExternalDocs, KeywordOrigins, ListType, MapType, Origin, Schema};
use serde_json::{Number, Value};

use super::Gate;

/// What is demanded of a value, and said of it, beyond its shape.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    /// These are all that the CRD says: the scalar implies nothing, and `int_or_percent` adds no keywords.
    pub exact: bool,
    /// The allowed values of anything but an enum, which lists its own.
    pub values: Option<Vec<Value>>,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<Number>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    /// All of them hold.
    pub patterns: Vec<String>,
    /// An empty format takes away the one that the scalar implies.
    pub format: Option<String>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,
    /// A whole number from 0, or `0%` to `100%`.
    pub int_or_percent: bool,
    /// A rule that keeps out the keys that a map's key type cannot decode. The CRD gets it if it fits the budget.
    pub key_rule: Option<crdsmith_schemas::Rule>,

    pub list_type: Option<ListType>,
    /// Wire names.
    pub list_keys: Vec<String>,
    pub map_type: Option<MapType>,

    pub immutable: Option<Immutable>,
    pub rules: Vec<GatedRule>,
    /// Keywords that are passed through as they were written, mostly `allOf`, `anyOf`, `oneOf` and `not`.
    /// [`super::lay_over`] says how.
    pub junctors: Vec<Schema>,

    pub nullable: Option<bool>,
    /// Null has to get past an `enum`: it was asked for, or to the decoder it is not the same as an absent value.
    pub keeps_null: bool,
    pub preserve_unknown_fields: bool,
    pub embedded_resource: bool,

    pub title: Option<String>,
    pub example: Option<Value>,
    pub external_docs: Option<ExternalDocs>,
    /// The CRD has no descriptions below this value.
    pub hide_descriptions: bool,

    /// By the keywords' names in a CRD, such as `maxLength`. Also holds that of the property's `default`.
    pub origins: KeywordOrigins,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub value: Number,
    pub exclusive: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Immutable {
    pub when: Immutability,
    /// A rule among the constraints already says this, so lowering adds nothing.
    pub stated: bool,
    pub origin: Origin,
}

/// From the loosest to the strictest.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Immutability {
    /// It cannot change, but may appear and vanish: a bare `self == oldSelf`.
    WhileSet,
    /// It may appear once.
    OnceSet,
    /// It cannot change, appear or vanish.
    Always,
}

#[derive(Clone, Debug)]
pub struct GatedRule {
    pub rule: crdsmith_schemas::Rule,
    pub gate: Option<Gate>,
}

impl Bound {
    pub fn inclusive(value: impl Into<Number>) -> Self {
        Self { value: value.into(), exclusive: false }
    }

    /// Whether it lets fewer numbers through than `other`. `inward` is the side that the allowed numbers are on.
    fn is_tighter(&self, other: &Self, inward: Ordering) -> bool {
        match compare_numbers(&self.value, &other.value) {
            Ordering::Equal => self.exclusive || !other.exclusive,
            ordering => ordering == inward,
        }
    }
}

/// Exact for integers, which a float would round from 2^53 on.
pub fn compare_numbers(left: &Number, right: &Number) -> Ordering {
    match (left.as_i128(), right.as_i128()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => left.as_f64().partial_cmp(&right.as_f64()).unwrap_or(Ordering::Equal),
    }
}

impl Constraints {
    /// Where `keyword` was written, or else `fallback`.
    pub fn origin_of(&self, keyword: &str, fallback: Origin) -> Origin {
        self.origins.get(keyword).copied().unwrap_or_default().or(fallback)
    }

    /// The demands of both. Where both cannot hold, as with a format or a list type, `outer` wins.
    #[must_use]
    pub fn merged(mut self, outer: &Self) -> Self {
        let outer = outer.clone();
        let inner_origins = self.origins.clone();
        self.origins.extend(outer.origins);
        let inner_won = [
            ("minimum", tighten(&mut self.minimum, outer.minimum, |new, old| new.is_tighter(old, Ordering::Greater))),
            ("maximum", tighten(&mut self.maximum, outer.maximum, |new, old| new.is_tighter(old, Ordering::Less))),
            ("minLength", tighten(&mut self.min_length, outer.min_length, u64::ge)),
            ("maxLength", tighten(&mut self.max_length, outer.max_length, u64::le)),
            ("minItems", tighten(&mut self.min_items, outer.min_items, u64::ge)),
            ("maxItems", tighten(&mut self.max_items, outer.max_items, u64::le)),
            ("minProperties", tighten(&mut self.min_properties, outer.min_properties, u64::ge)),
            ("maxProperties", tighten(&mut self.max_properties, outer.max_properties, u64::le)),
        ];
        let kept = inner_won.into_iter().filter(|(_, won)| *won);
        self.origins.extend(kept.filter_map(|(keyword, _)| Some((keyword, *inner_origins.get(keyword)?))));

        self.values = match (self.values, outer.values) {
            (Some(inner), Some(outer)) => Some(outer.into_iter().filter(|value| inner.contains(value)).collect()),
            (inner, outer) => outer.or(inner),
        };
        if let Some(step) = outer.multiple_of
            && let Some(inner) = self.multiple_of.replace(step.clone()).filter(|inner| *inner != step)
        {
            let all_of = vec![Schema { multiple_of: Some(inner), ..Schema::default() }];
            self.junctors.push(Schema { all_of, ..Schema::default() });
        }
        for pattern in outer.patterns {
            if !self.patterns.contains(&pattern) {
                self.patterns.push(pattern);
            }
        }
        for rule in outer.rules {
            if !self.rules.iter().any(|known| known.repeats(&rule)) {
                self.rules.push(rule);
            }
        }
        self.junctors.extend(outer.junctors);
        tighten(&mut self.immutable, outer.immutable, |new, old| new.when > old.when);
        if outer.list_type.is_some() || !outer.list_keys.is_empty() {
            self.list_type = outer.list_type.or(Some(ListType::Map));
            if self.list_type != Some(ListType::Map) || !outer.list_keys.is_empty() {
                self.list_keys = outer.list_keys;
            }
        }
        Self {
            exact: outer.exact || self.exact,
            format: outer.format.or(self.format),
            int_or_percent: outer.int_or_percent || self.int_or_percent,
            key_rule: outer.key_rule.or(self.key_rule),
            map_type: outer.map_type.or(self.map_type),
            keeps_null: outer.keeps_null || self.keeps_null,
            nullable: outer.nullable.or(self.nullable),
            preserve_unknown_fields: outer.preserve_unknown_fields || self.preserve_unknown_fields,
            embedded_resource: outer.embedded_resource || self.embedded_resource,
            title: outer.title.or(self.title),
            example: outer.example.or(self.example),
            external_docs: outer.external_docs.or(self.external_docs),
            hide_descriptions: outer.hide_descriptions || self.hide_descriptions,
            ..self
        }
    }
}

impl GatedRule {
    /// Whether both are one written rule, reached by two ways.
    pub fn repeats(&self, other: &Self) -> bool {
        self.rule.origin.is_known() && self.rule.origin == other.rule.origin && self.rule.rule == other.rule.rule
    }
}

/// Keeps the tighter of two bounds in `old`, and tells whether the old one stayed.
fn tighten<T>(old: &mut Option<T>, new: Option<T>, is_tighter: impl Fn(&T, &T) -> bool) -> bool {
    let Some(new) = new.filter(|new| old.as_ref().is_none_or(|old| is_tighter(new, old))) else { return true };
    *old = Some(new);
    false
}
