//! The resolved `mirrors` and `converts_from` markers: which fields of two types belong together.

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{Field, FieldId, ItemId, Missing, Shape};

/// Holds every valid `mirrors` and `converts_from` marker. It names fields by id, so it fits the declarations with
/// and without conventions.
#[derive(Clone, Debug, Default)]
pub struct Relations {
    pub(crate) mirrors: Vec<Mirroring>,
    pub(crate) conversions: Vec<Conversion>,
}

/// Says that `mirror` has a field of the same name and type for each of `fields`.
#[derive(Clone, Debug)]
pub(crate) struct Mirroring {
    pub mirror: ItemId,
    pub source: ItemId,
    pub fields: Vec<MirroredField>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MirroredField {
    pub source: FieldId,
    /// The mirror has an `Option` of the source's type.
    pub wrapped: bool,
}

/// Says how two versions of a type convert into each other.
#[derive(Clone, Debug)]
pub(crate) struct Conversion {
    pub old: ItemId,
    pub new: ItemId,
    pub links: Links,
    /// The paths of the `with` and `back` functions.
    pub functions: Option<[String; 2]>,
    /// The fields of the old struct that are neither linked nor dropped, so that only the functions can convert them.
    pub left_to_functions: Vec<FieldId>,
    /// The indexes of the old and the new version in `Declarations::kinds`, if this converts a whole kind.
    pub kinds: Option<[usize; 2]>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Links {
    Fields(Vec<FieldLink>),
    Variants(Vec<VariantLink>),
}

/// Links a field of the new version to the field of the old one that holds its value.
#[derive(Clone, Debug)]
pub(crate) struct FieldLink {
    pub new: FieldId,
    /// The fields that lead to the old value, outermost first. There is at least one.
    pub old: Vec<FieldId>,
    /// Converts between the two types, without their outer `Option`s.
    pub carry: Carry,
}

/// Links two variants, by their indexes.
#[derive(Clone, Debug)]
pub(crate) struct VariantLink {
    pub old: usize,
    pub new: usize,
    /// One for each field of the new variant.
    pub carries: Vec<Carry>,
}

/// Says how one value is converted between two versions.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Carry {
    Same,
    /// The new type has `converts_from` for the old one.
    Converted,
    Optional(Box<Carry>),
    Pointed(Box<Carry>),
    Items(Box<Carry>),
    Entries {
        key: Box<Carry>,
        value: Box<Carry>,
    },
}

/// Says what a field holds when the other version has no value for it.
#[derive(Clone, Copy, Debug)]
pub enum Fill<'a> {
    None,
    /// serde's default.
    Json(&'a Value),
    /// `Default::default()`.
    Default,
}

impl<'a> Fill<'a> {
    /// Picks what serde would put in the field, or else `Default::default()`.
    pub fn of(field: &'a Field) -> Self {
        match &field.missing {
            _ if field.ty.optional().is_some() => Self::None,
            // JSON that goes through a custom deserialiser does not decode as the type itself.
            Missing::Default(value) if !matches!(field.ty.shape, Shape::Described(_)) => Self::Json(value),
            _ => Self::Default,
        }
    }
}
