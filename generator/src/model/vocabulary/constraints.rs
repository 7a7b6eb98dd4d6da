//! The constraints on a value, and the schema keywords that they become.

use std::cmp::Ordering;

use crdsmith_markers::PERCENT_PATTERN;
use crdsmith_schemas::{ExternalDocs, Keyword, KeywordOrigins, ListType, MapType, Origin, Schema};
use serde_json::{Number, Value};

use super::Gate;
use super::deprecation::Deprecations;

/// The validation keywords and annotations of a value: all that markers say beyond its shape.
///
/// Code that has to handle every field destructures this struct without `..`, so that a new field does not compile
/// until each such function has decided on it.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    /// Suppresses implied keywords, so that the CRD gets only those written here: none from the scalar's Rust type,
    /// and none from `int_or_percent`. It is set for scalars from a schema, and by `controller_gen`.
    pub exact: bool,
    /// The allowed values of anything but an enum, which lists its own.
    pub values: Option<Vec<Value>>,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<Number>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    /// The patterns, all of which must match.
    pub patterns: Vec<String>,
    /// The format. An empty string removes the one that the scalar implies.
    pub format: Option<String>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,
    /// The value is a whole number from 0, or `0%` to `100%`.
    pub int_or_percent: bool,
    /// A rule that rejects the keys that a map's key type cannot decode. The CRD gets it if it fits the cost budget.
    pub key_rule: Option<crdsmith_schemas::Rule>,

    pub list_type: Option<ListType>,
    /// The wire names of the key fields.
    pub list_keys: Vec<String>,
    pub map_type: Option<MapType>,

    pub immutable: Option<Immutable>,
    pub rules: Vec<GatedRule>,
    /// Raw keywords, which lowering copies onto the node with [`lay_over`](super::lay_over).
    ///
    /// Most are the junctors `allOf`, `anyOf`, `oneOf` and `not`. But any keyword that no other field can hold is here
    /// too: what `keywords = {..}` gives, a negative count, or properties on a node that is no object.
    pub junctors: Vec<Schema>,

    /// The default of the type itself. A property moves it to `Property::default`; on the items of a list, the values
    /// of a map or a root it stays here.
    pub default: Option<Value>,
    /// Overrides the `nullable` that an `Option` would give.
    pub nullable: Option<bool>,
    /// Null must pass an `enum`, because a marker asks for it, or because serde tells it from an absent value.
    pub keeps_null: bool,
    pub preserve_unknown_fields: bool,
    pub embedded_resource: bool,

    pub title: Option<String>,
    pub example: Option<Value>,
    pub external_docs: Option<ExternalDocs>,
    #[doc(hidden)]
    pub deprecations: Deprecations,
    /// The CRD has no descriptions below this value.
    pub hide_descriptions: bool,

    /// Where each keyword was written, by its name in a CRD, such as `maxLength`. This includes the `default`.
    pub origins: KeywordOrigins,
}

/// A `minimum` or a `maximum`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub value: Number,
    pub exclusive: bool,
}

/// The `immutable` marker, or a rule that means the same.
#[derive(Clone, Copy, Debug)]
pub struct Immutable {
    pub when: Immutability,
    /// Immutability is already enforced by a rule that the user wrote, so lowering adds nothing for it.
    pub stated: bool,
    pub origin: Origin,
}

/// The degrees of immutability, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Immutability {
    /// The value cannot change, but may be set and unset, as under a bare `self == oldSelf`.
    WhileSet,
    /// The value may be set once, and then cannot change or be unset.
    OnceSet,
    /// The value cannot change, be set or be unset.
    Always,
}

/// A CEL rule, and the feature gate that it is behind.
#[derive(Clone, Debug)]
pub struct GatedRule {
    pub rule: crdsmith_schemas::Rule,
    pub gate: Option<Gate>,
}

impl Bound {
    pub fn inclusive(value: impl Into<Number>) -> Self {
        Self { value: value.into(), exclusive: false }
    }

    /// Returns whether this bound is at least as tight as `other`. `inward` is `Greater` for two minimums, and `Less`
    /// for two maximums.
    pub fn is_within(&self, other: &Self, inward: Ordering) -> bool {
        match compare_numbers(&self.value, &other.value) {
            Ordering::Equal => self.exclusive || !other.exclusive,
            ordering => ordering == inward,
        }
    }
}

/// Compares integers exactly, which a float would round from 2^53 on.
pub(crate) fn compare_numbers(left: &Number, right: &Number) -> Ordering {
    match (left.as_i128(), right.as_i128()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => left.as_f64().partial_cmp(&right.as_f64()).unwrap_or(Ordering::Equal),
    }
}

impl Constraints {
    /// Returns where `keyword` was written, or else `fallback`.
    pub(crate) fn keyword_origin(&self, keyword: Keyword, fallback: Origin) -> Origin {
        self.origins.get(keyword.name()).copied().unwrap_or_default().or(fallback)
    }

    /// Returns the value of one of [`Keyword::COUNT_BOUNDS`]; `None` if it is unset, and for any other keyword.
    pub(crate) fn count_bound(&self, keyword: Keyword) -> Option<u64> {
        match keyword {
            Keyword::MinLength => self.min_length,
            Keyword::MaxLength => self.max_length,
            Keyword::MinItems => self.min_items,
            Keyword::MaxItems => self.max_items,
            Keyword::MinProperties => self.min_properties,
            Keyword::MaxProperties => self.max_properties,
            _ => None,
        }
    }

    /// Returns the field of one of [`Keyword::COUNT_BOUNDS`]; `None` for any other keyword.
    pub(crate) fn count_bound_mut(&mut self, keyword: Keyword) -> Option<&mut Option<u64>> {
        match keyword {
            Keyword::MinLength => Some(&mut self.min_length),
            Keyword::MaxLength => Some(&mut self.max_length),
            Keyword::MinItems => Some(&mut self.min_items),
            Keyword::MaxItems => Some(&mut self.max_items),
            Keyword::MinProperties => Some(&mut self.min_properties),
            Keyword::MaxProperties => Some(&mut self.max_properties),
            _ => None,
        }
    }

    /// Adds raw keywords. Their `default` goes to the field of that name, and the rest goes to `junctors`.
    pub(crate) fn add_keywords(&mut self, mut raw: Schema) {
        if let Some(default) = raw.default.take() {
            self.default = Some(default);
            self.origins.insert(Keyword::Default.name(), raw.keyword_origin(Keyword::Default));
            raw.keyword_origins.remove(Keyword::Default.name());
        }
        if !raw.is_empty() {
            self.junctors.push(raw);
        }
    }

    /// Returns the keywords of the constraints, on a node at `origin` that has no type.
    pub(crate) fn into_schema(mut self, origin: Origin) -> Schema {
        if self.int_or_percent && !self.exact {
            let (minimum, patterns) = (Some(Bound::inclusive(0)), vec![PERCENT_PATTERN.into()]);
            self = Self { minimum, patterns, ..Self::default() }.merged(&self);
        }
        let pattern_origin = self.keyword_origin(Keyword::Pattern, origin);
        let Self {
            values,
            minimum,
            maximum,
            multiple_of,
            min_length,
            max_length,
            patterns,
            format,
            min_items,
            max_items,
            min_properties,
            max_properties,
            list_type,
            list_keys,
            map_type,
            rules,
            preserve_unknown_fields,
            embedded_resource,
            default,
            title,
            example,
            external_docs,
            origins,
            // The description says this.
            deprecations: _,
            // These took effect above.
            exact: _,
            int_or_percent: _,
            // Lowering applies these, since their keywords depend on the nodes around this one.
            key_rule: _,
            immutable: _,
            junctors: _,
            nullable: _,
            keeps_null: _,
            hide_descriptions: _,
        } = self;
        let signed = |count: Option<u64>| count.map(|count| i64::try_from(count).unwrap_or(i64::MAX));
        let mut patterns = patterns.into_iter();
        let pattern_node = |pattern| Schema { origin: pattern_origin, pattern: Some(pattern), ..Schema::default() };
        Schema {
            origin,
            keyword_origins: origins,
            format: format.filter(|format| !format.is_empty()),
            values,
            exclusive_minimum: minimum.as_ref().is_some_and(|bound| bound.exclusive),
            minimum: minimum.map(|bound| bound.value),
            exclusive_maximum: maximum.as_ref().is_some_and(|bound| bound.exclusive),
            maximum: maximum.map(|bound| bound.value),
            multiple_of,
            min_length: signed(min_length),
            max_length: signed(max_length),
            min_items: signed(min_items),
            max_items: signed(max_items),
            min_properties: signed(min_properties),
            max_properties: signed(max_properties),
            pattern: patterns.next(),
            all_of: patterns.map(pattern_node).collect(),
            list_type: list_type.or((!list_keys.is_empty()).then_some(ListType::Map)),
            list_keys,
            map_type,
            preserve_unknown_fields,
            embedded_resource,
            default,
            title,
            example,
            external_docs,
            rules: rules.into_iter().map(|gated| gated.rule).collect(),
            ..Schema::default()
        }
    }
}

impl GatedRule {
    /// Returns a key that all copies of one written rule share; `None` if the rule has no origin.
    pub fn identity(&self) -> Option<(Origin, &str)> {
        self.rule.origin.is_known().then_some((self.rule.origin, &self.rule.rule))
    }
}
