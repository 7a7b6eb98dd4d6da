//! Decides how one value is converted between two versions, and whether a field can do without one.

use std::collections::HashSet;

use super::types::same;
use crate::model::declared::{
    Body, Carry, Declarations, Field, FieldLink, ItemId, Links, Missing, Pointer, Sequence, Shape, Type, Variant,
    VariantLink, Wire,
};
use crate::model::{Integer, Scalar};

/// Returns `None` if nothing converts between the two types.
pub(super) fn carry_between(declarations: &Declarations, old: &Type, new: &Type) -> Option<Carry> {
    Search { declarations, twins: HashSet::new() }.carry(old, new)
}

/// Links all fields or variants of two types, if the types are *twins*: the same on the wire.
pub(super) fn twin_links(declarations: &Declarations, old: ItemId, new: ItemId) -> Option<Links> {
    Search { declarations, twins: [[old, new]].into() }.twin_links(old, new)
}

struct Search<'a> {
    declarations: &'a Declarations,
    /// The pairs that are taken for twins. If one is not, the whole search fails.
    twins: HashSet<[ItemId; 2]>,
}

impl Search<'_> {
    fn carry(&mut self, old: &Type, new: &Type) -> Option<Carry> {
        if same(old, new) {
            return Some(Carry::Same);
        }
        if let (Shape::Item(old), Shape::Item(new)) = (old.held(), new.held()) {
            return self.converts(*old, *new).then_some(Carry::Converted);
        }
        let mut inner = |old, new| self.carry(old, new).map(Box::new);
        let can_be_collected = |sequence: &Sequence| !matches!(sequence, Sequence::Array(_));
        match (old.held(), new.held()) {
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

    fn converts(&mut self, old: ItemId, new: ItemId) -> bool {
        let item = &self.declarations[new];
        let is_marked = item.converts_from.iter().any(|marker| marker.source == old);
        item.defined_in.is_some()
            && (is_marked || !self.twins.insert([old, new]) || self.twin_links(old, new).is_some())
    }

    fn twin_links(&mut self, old: ItemId, new: ItemId) -> Option<Links> {
        let (was, is) = (&self.declarations[old], &self.declarations[new]);
        let krate = is.defined_in?;
        let are_visible = [was, is].iter().all(|item| item.spellings.get(&krate).is_some_and(|name| name.transparent));
        match (&was.body, &is.body) {
            _ if !are_visible => None,
            (Body::Struct(one), Body::Struct(other)) if one.style == other.style => {
                self.twin_fields(old, new).map(Links::Fields)
            }
            (Body::Enum { tagging: a, variants: one }, Body::Enum { tagging: b, variants: other }) if a == b => {
                self.twin_variants(one, other).map(Links::Variants)
            }
            _ => None,
        }
    }

    fn twin_fields(&mut self, old: ItemId, new: ItemId) -> Option<Vec<FieldLink>> {
        let declarations = self.declarations;
        let mut unlinked: Vec<_> = declarations.serialized_fields(old).collect();
        let mut links = Vec::new();
        for (id, field) in declarations.serialized_fields(new) {
            let (old_id, twin) = unlinked.remove(unlinked.iter().position(|(_, old)| old.wire == field.wire)?);
            (twin.ty.optional().is_some() == field.ty.optional().is_some()).then_some(())?;
            let carry = self.carry(twin.ty.without_option(), field.ty.without_option())?;
            links.push(FieldLink { new: id, old: vec![old_id], carry });
        }
        unlinked.is_empty().then_some(links)
    }

    fn twin_variants(&mut self, old: &[Variant], new: &[Variant]) -> Option<Vec<VariantLink>> {
        let mut unlinked: Vec<_> = old.iter().enumerate().collect();
        let mut links = Vec::new();
        for (index, variant) in new.iter().enumerate() {
            let (old_index, twin) = unlinked.remove(unlinked.iter().position(|(_, old)| old.is_written_like(variant))?);
            let carry = |field: &Field| {
                let is_twin = |old: &&Field| old.member == field.member && old.wire == field.wire;
                self.carry(&twin.fields.fields.iter().find(is_twin)?.ty, &field.ty)
            };
            let carries: Vec<_> = variant.fields.fields.iter().map(carry).collect::<Option<_>>()?;
            (carries.len() == twin.fields.fields.len()).then_some(())?;
            links.push(VariantLink { old: old_index, new: index, carries });
        }
        unlinked.is_empty().then_some(links)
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
