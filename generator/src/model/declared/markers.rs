//! The markers on a type or a field, with their expressions evaluated.

use crdsmith_schemas::Origin;

use super::ItemId;
use crate::model::{Constraints, Count};

/// What `#[crd]`, `#[schemars]`, `#[x_kube]`, `#[validate]` and `#[garde]` say of a value, with expressions evaluated.
#[derive(Clone, Debug, Default)]
pub struct Markers {
    pub constraints: Constraints,
    pub variants: Option<VariantFilter>,
    /// Rust names of the items' fields, or wire names where there is no such field.
    pub list_keys: Vec<Name>,
    /// The markers for the items of a list or the values of a map.
    pub each: Option<Box<Markers>>,
    /// The markers for fields inside the value, by their field paths.
    pub at: Vec<(Name, Markers)>,
}

/// A name or a path in a marker, with its source position.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub origin: Origin,
}

/// `only(..)` or `except(..)`, which reaches through options, lists and maps.
#[derive(Clone, Debug)]
pub struct VariantFilter {
    pub keep_listed: bool,
    /// Rust names.
    pub listed: Vec<Name>,
    pub origin: Origin,
}

/// `exactly_one_of(..)`, `at_most_one_of(..)` or `at_least_one_of(..)`.
#[derive(Clone, Debug)]
pub struct OneOf {
    pub count: Count,
    /// Rust names.
    pub fields: Vec<Name>,
    pub origin: Origin,
}

/// `mirrors(Type, except(..))`.
#[derive(Clone, Debug)]
pub struct Mirror {
    pub source: ItemId,
    /// Rust names.
    pub except: Vec<Name>,
    pub origin: Origin,
}

/// `converts_from(Type, dropped(..), with = function, back = function)`.
#[derive(Clone, Debug)]
pub struct ConvertsFrom {
    pub source: ItemId,
    /// Rust names of the old type's fields, or field paths into it.
    pub dropped: Vec<Name>,
    /// The function that finishes a conversion, by a path that the generated code can call.
    pub with: Option<Name>,
    /// The function that finishes converting back.
    pub back: Option<Name>,
    pub origin: Origin,
}

/// `from = "wire.path"`: where a converted field's value comes from.
pub type FieldSource = Name;
