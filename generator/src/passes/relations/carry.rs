//! How one value gets from one version to another, and what a field holds when nothing gets there.

use serde_json::Value;

use super::types::same;
use crate::model::declared::{Declarations, Field, Missing, Pointer, Sequence, Shape, Type, Wire};
use crate::model::{Integer, Scalar};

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

impl Carry {
    pub(super) fn between(declarations: &Declarations, old: &Type, new: &Type) -> Option<Self> {
        if same(old, new) {
            return Some(Self::Same);
        }
        let inner = |old, new| Self::between(declarations, old, new).map(Box::new);
        let can_be_collected = |sequence: &Sequence| !matches!(sequence, Sequence::Array(_));
        match (old.held(), new.held()) {
            (Shape::Item(old), Shape::Item(new)) => {
                let new = &declarations[*new];
                let converts = new.defined_in.is_some() && new.converts_from.iter().any(|it| it.source == *old);
                converts.then_some(Self::Converted)
            }
            (Shape::Option(old), Shape::Option(new)) => inner(old, new).map(Self::Optional),
            (Shape::Pointer(a, old), Shape::Pointer(b, new))
                if a == b && *a != Pointer::Cow && matches!(new.held(), Shape::Item(_)) =>
            {
                inner(old, new).map(Self::Pointed)
            }
            (Shape::Sequence(a, old), Shape::Sequence(b, new)) if can_be_collected(a) && can_be_collected(b) => {
                inner(old, new).map(Self::Items)
            }
            (Shape::Map { key: old_key, value: old }, Shape::Map { key: new_key, value: new }) => {
                Some(Self::Entries { key: inner(old_key, new_key)?, value: inner(old, new)? })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fill<'a> {
    None,
    /// serde's default.
    Json(&'a Value),
    /// `Default::default()`.
    Default,
}

impl<'a> Fill<'a> {
    /// What serde would put in the field, or else `Default::default()`.
    pub fn of(field: &'a Field) -> Self {
        match &field.missing {
            _ if field.ty.optional().is_some() => Self::None,
            // JSON that goes through a custom deserialiser does not decode as the type itself.
            Missing::Default(value) if !matches!(field.ty.shape, Shape::Described(_)) => Self::Json(value),
            _ => Self::Default,
        }
    }
}

/// Whether an object without this field is invalid.
pub(super) fn is_required(field: &Field) -> bool {
    matches!(field.missing, Missing::Fails) && field.wire != Wire::Skipped && field.ty.optional().is_none()
}

/// Where it cannot be known, the answer is yes, and rustc has the last word.
pub(super) fn has_default(declarations: &Declarations, ty: &Type) -> bool {
    match ty.held() {
        Shape::Item(id) => declarations[*id].core.is_some() || declarations[*id].implements("Default"),
        Shape::Pointer(_, inner) | Shape::Sequence(Sequence::Array(_), inner) => has_default(declarations, inner),
        Shape::Scalar(scalar) => !matches!(
            scalar,
            Scalar::Integer(Integer::Sized { non_zero: true, .. })
                | Scalar::Url
                | Scalar::Ip
                | Scalar::Ipv4
                | Scalar::Ipv6
                | Scalar::SocketAddress
        ),
        _ => true,
    }
}
