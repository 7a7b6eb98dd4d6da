//! The resolved `mirrors` and `converts_from` markers: which fields of two types belong together.

use std::collections::HashMap;

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{Declarations, Field, FieldId, ItemId, KindPlan, Missing, Shape, Type};

/// Holds every valid `mirrors` and `converts_from` marker. It names fields by id, so it fits the declarations with
/// and without conventions.
#[derive(Clone, Debug, Default)]
pub struct Relations {
    pub(crate) mirrors: Vec<Mirroring>,
    pub(crate) conversions: Vec<Conversion>,
    /// One for each of the `conversions` that converts a whole kind.
    pub(crate) plans: Vec<KindPlan>,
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

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Direction {
    Up,
    Down,
}

impl Direction {
    /// Turns the old and the new into the source and the target.
    pub fn order<T>(self, [old, new]: [T; 2]) -> [T; 2] {
        if self == Self::Up { [old, new] } else { [new, old] }
    }

    pub fn reversed(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }
}

/// Finds a conversion by its old and new type.
pub(crate) type ConversionsByTypes<'a> = HashMap<[ItemId; 2], &'a Conversion>;

impl Conversion {
    /// Lists the old and the new field of each link, also inside variants.
    pub fn carried<'a>(&'a self, declarations: &'a Declarations) -> Vec<([&'a Field; 2], &'a Carry)> {
        let ids: Vec<_> = match &self.links {
            Links::Fields(links) => {
                links.iter().map(|link| ([link.old[link.old.len() - 1], link.new], &link.carry)).collect()
            }
            Links::Variants(links) => links.iter().flat_map(|link| link.fields(declarations, self)).collect(),
        };
        ids.into_iter().map(|(ids, carry)| (ids.map(|id| &declarations[id]), carry)).collect()
    }

    /// Lists the versions that a chain of `links` leads to from `start`, nearest first and starting with `start`.
    pub fn linked_versions(links: &[[usize; 2]], start: usize) -> Vec<usize> {
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(&version) = reached.get(next) {
            for end in links.iter().filter(|link| link.contains(&version)).flatten() {
                if !reached.contains(end) {
                    reached.push(*end);
                }
            }
            next += 1;
        }
        reached
    }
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

impl VariantLink {
    /// Pairs each field of the old variant with that of the new one.
    pub fn fields(&self, declarations: &Declarations, conversion: &Conversion) -> Vec<([FieldId; 2], &Carry)> {
        let pair = |((new_id, new), carry): ((FieldId, &Field), _)| {
            let (old_id, _) =
                declarations.fields_of(conversion.old, self.old).find(|(_, old)| old.member == new.member)?;
            Some(([old_id, new_id], carry))
        };
        declarations.fields_of(conversion.new, self.new).zip(&self.carries).filter_map(pair).collect()
    }
}

/// Says how one value is converted between two versions.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Carry {
    Same,
    /// The new type has `converts_from` for the old one, or is the same on the wire.
    Converted,
    Optional(Box<Carry>),
    Pointed(Box<Carry>),
    Items(Box<Carry>),
    Entries {
        key: Box<Carry>,
        value: Box<Carry>,
    },
}

impl Carry {
    /// Lists the pairs of structs and enums that are converted inside the old and the new type.
    pub(crate) fn converted_items(&self, types: [&Type; 2]) -> Vec<[ItemId; 2]> {
        let inside = |carry: &Self, types: [Option<&Type>; 2]| match types {
            [Some(old), Some(new)] => carry.converted_items([old, new]),
            _ => Vec::new(),
        };
        match (self, types.map(Type::unwrapped)) {
            (Self::Converted, [Shape::Item(old), Shape::Item(new)]) => vec![[*old, *new]],
            (Self::Same | Self::Converted, _) => Vec::new(),
            (Self::Optional(carry) | Self::Pointed(carry), _) => carry.converted_items(types),
            (Self::Items(carry), _) => inside(carry, types.map(Type::element)),
            (Self::Entries { key, value }, _) => {
                [inside(key, types.map(Type::key)), inside(value, types.map(Type::element))].concat()
            }
        }
    }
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
