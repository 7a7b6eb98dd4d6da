use crdsmith_schemas::{ExternalDocs, KeywordOrigins, ListType, MapType, Origin, Schema};
use serde_json::{Number, Value};

use super::Gate;

/// What is demanded of a value, and said of it, beyond its shape.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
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

    pub list_type: Option<ListType>,
    /// Wire names.
    pub list_keys: Vec<String>,
    pub map_type: Option<MapType>,

    pub immutable: Option<Immutable>,
    pub rules: Vec<GatedRule>,
    /// Nodes that hold only `allOf`, `anyOf`, `oneOf` and `not`, passed through as they were written.
    pub junctors: Vec<Schema>,

    pub nullable: Option<bool>,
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

impl Constraints {
    /// The demands of both. Where both cannot hold, as with a format or a list type, `outer` wins.
    #[must_use]
    pub fn merged(self, _outer: &Self) -> Self {
        self // SKELETON
    }
}
