//! Decides how one value is converted between two versions, and whether a field can do without one.

use super::types::same;
use crate::model::declared::{Carry, Declarations, Field, Missing, Pointer, Sequence, Shape, Type, Wire};
use crate::model::{Integer, Scalar};

/// Returns `None` if nothing converts between the two types.
pub(super) fn carry_between(declarations: &Declarations, old: &Type, new: &Type) -> Option<Carry> {
    if same(old, new) {
        return Some(Carry::Same);
    }
    let inner = |old, new| carry_between(declarations, old, new).map(Box::new);
    let can_be_collected = |sequence: &Sequence| !matches!(sequence, Sequence::Array(_));
    match (old.held(), new.held()) {
        (Shape::Item(old), Shape::Item(new)) => {
            let new = &declarations[*new];
            let converts = new.defined_in.is_some() && new.converts_from.iter().any(|marker| marker.source == *old);
            converts.then_some(Carry::Converted)
        }
        (Shape::Option(old), Shape::Option(new)) => inner(old, new).map(Carry::Optional),
        (Shape::Pointer(a, old), Shape::Pointer(b, new))
            if a == b && *a != Pointer::Cow && matches!(new.held(), Shape::Item(_)) =>
        {
            inner(old, new).map(Carry::Pointed)
        }
        (Shape::Sequence(a, old), Shape::Sequence(b, new)) if can_be_collected(a) && can_be_collected(b) => {
            inner(old, new).map(Carry::Items)
        }
        (Shape::Map { key: old_key, value: old }, Shape::Map { key: new_key, value: new }) => {
            Some(Carry::Entries { key: inner(old_key, new_key)?, value: inner(old, new)? })
        }
        _ => None,
    }
}

/// Returns whether serde refuses an object without this field.
pub(super) fn is_required(field: &Field) -> bool {
    matches!(field.missing, Missing::Fails) && field.wire != Wire::Skipped && field.ty.optional().is_none()
}

/// Returns whether the type implements `Default`. An unknown type passes, and rustc checks it.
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
