//! What is demanded of a value, and how the demands of a type and of its use add up.

use std::cmp::Ordering;
use std::collections::BTreeSet;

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

    /// Whether it lets no number through that `other` keeps out. `inward` is the side that the allowed numbers are on.
    pub fn is_within(&self, other: &Self, inward: Ordering) -> bool {
        match compare_numbers(&self.value, &other.value) {
            Ordering::Equal => self.exclusive || !other.exclusive,
            ordering => ordering == inward,
        }
    }
}

/// Exact for integers, which a float would round from 2^53 on.
fn compare_numbers(left: &Number, right: &Number) -> Ordering {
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
        self.tighten_bounds(outer);
        self.add_rules(&outer.rules);
        let outer = outer.clone();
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

    /// Keeps the tighter of each pair of bounds, and with it the place where it was written.
    fn tighten_bounds(&mut self, outer: &Self) {
        let (minimum, maximum) = (outer.minimum.clone(), outer.maximum.clone());
        let inner_stayed = [
            ("minimum", tighten(&mut self.minimum, minimum, |new, old| new.is_within(old, Ordering::Greater))),
            ("maximum", tighten(&mut self.maximum, maximum, |new, old| new.is_within(old, Ordering::Less))),
            ("minLength", tighten(&mut self.min_length, outer.min_length, u64::ge)),
            ("maxLength", tighten(&mut self.max_length, outer.max_length, u64::le)),
            ("minItems", tighten(&mut self.min_items, outer.min_items, u64::ge)),
            ("maxItems", tighten(&mut self.max_items, outer.max_items, u64::le)),
            ("minProperties", tighten(&mut self.min_properties, outer.min_properties, u64::ge)),
            ("maxProperties", tighten(&mut self.max_properties, outer.max_properties, u64::le)),
        ];
        for (&keyword, &origin) in &outer.origins {
            if !(inner_stayed.contains(&(keyword, true)) && self.origins.contains_key(keyword)) {
                self.origins.insert(keyword, origin);
            }
        }
    }

    /// Adds the rules that are not here already, as one is that was reached by another way.
    fn add_rules<'a>(&mut self, rules: &'a [GatedRule]) {
        if rules.is_empty() {
            return;
        }
        let origins: BTreeSet<_> = rules.iter().map(|gated| gated.rule.origin).collect();
        let rivals = self.rules.iter().filter(|gated| origins.contains(&gated.rule.origin));
        let mut seen: BTreeSet<_> = rivals.filter_map(GatedRule::identity).collect();
        let is_new = |gated: &&'a GatedRule| gated.identity().is_none_or(|identity| seen.insert(identity));
        let new: Vec<_> = rules.iter().filter(is_new).cloned().collect();
        self.rules.extend(new);
    }
}

impl GatedRule {
    /// Equal for the copies of one written rule. `None` if it is not known where it was written.
    pub fn identity(&self) -> Option<(Origin, &str)> {
        self.rule.origin.is_known().then_some((self.rule.origin, &self.rule.rule))
    }
}

/// Keeps the tighter of two bounds in `old`, and tells whether the old one stayed.
fn tighten<T>(old: &mut Option<T>, new: Option<T>, is_tighter: impl Fn(&T, &T) -> bool) -> bool {
    let Some(new) = new.filter(|new| old.as_ref().is_none_or(|old| is_tighter(new, old))) else { return true };
    *old = Some(new);
    false
}
