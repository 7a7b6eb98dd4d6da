//! Numbers the mappings and the defaults of one plan, and decides which values are copied as they are.

use std::collections::HashSet;

use crdsmith::conversion::plan::{Constant, Via};
use indexmap::IndexSet;

use crate::model::declared::{
    Carry, Conversion, ConversionsByTypes, Declarations, Field, ItemId, Links, Missing, Type,
};
use crate::passes::relations::carry::is_required;
use crate::passes::relations::encoding::{encode_alike, zero_value};

/// What one mapping converts.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) struct Subject {
    /// The old type and the new.
    pub types: [ItemId; 2],
    /// The index of a link between two variants, if the mapping is for their fields.
    pub variant: Option<usize>,
}

pub(super) struct Planner<'a> {
    pub declarations: &'a Declarations,
    pub conversions: &'a ConversionsByTypes<'a>,
    subjects: IndexSet<Subject>,
    defaults: IndexSet<ItemId>,
}

impl<'a> Planner<'a> {
    pub fn new(declarations: &'a Declarations, conversions: &'a ConversionsByTypes<'a>, root: &Conversion) -> Self {
        let subjects = [Subject { types: [root.old, root.new], variant: None }].into();
        Self { declarations, conversions, subjects, defaults: IndexSet::new() }
    }

    pub fn subject(&self, index: usize) -> Option<Subject> {
        self.subjects.get_index(index).copied()
    }

    pub fn into_defaults(self) -> Vec<ItemId> {
        self.defaults.into_iter().collect()
    }

    pub fn mapping_of(&mut self, subject: Subject) -> Via {
        Via::Mapping(self.subjects.insert_full(subject).0)
    }

    /// Refers to the `Default` of a type, or to one member of it.
    pub fn default_of(&mut self, id: ItemId, member: Option<&str>) -> Option<Constant> {
        let item = &self.declarations[id];
        let has_default = item.core.is_some() || item.implements("Default");
        has_default
            .then(|| Constant::Default { index: self.defaults.insert_full(id).0, member: member.map(Into::into) })
    }

    /// Says how the JSON of the old field and the new convert. Returns `None` if that takes their Rust types.
    pub fn via(&mut self, fields: [&Field; 2], carry: &Carry) -> Option<Via> {
        let types = fields.map(|field| &field.ty);
        encode_alike(types[0], types[1]).then(|| self.via_of_types(types, carry))?
    }

    fn via_of_types(&mut self, types: [&Type; 2], carry: &Carry) -> Option<Via> {
        if carry.converted_items(types).into_iter().all(|pair| self.keeps_json(pair, &mut HashSet::new())) {
            return Some(Via::Copy);
        }
        let mut inner =
            |types: [Option<&Type>; 2], carry| self.via_of_types([types[0]?, types[1]?], carry).map(Box::new);
        Some(match carry {
            Carry::Same => Via::Copy,
            Carry::Optional(carry) | Carry::Pointed(carry) => *inner(types.map(Some), carry)?,
            Carry::Items(carry) => Via::Items(inner(types.map(Type::element), carry)?),
            Carry::Entries { key, value } => {
                Via::Entries { key: inner(types.map(Type::key), key)?, value: inner(types.map(Type::element), value)? }
            }
            Carry::Converted => {
                let types = carry.converted_items(types).pop().filter(|types| self.conversions.contains_key(types))?;
                self.mapping_of(Subject { types, variant: None })
            }
        })
    }

    /// Returns whether a conversion leaves every value's JSON as it is. It assumes so of the types in `seen`.
    fn keeps_json(&self, types: [ItemId; 2], seen: &mut HashSet<[ItemId; 2]>) -> bool {
        if !seen.insert(types) {
            return true;
        }
        let Some(conversion) = self.conversions.get(&types) else { return false };
        let [old, new] = types.map(|id| &self.declarations[id]);
        let links_everything = match &conversion.links {
            Links::Fields(links) => {
                let sources: HashSet<_> =
                    links.iter().filter(|link| link.old.len() == 1).map(|link| link.old[0]).collect();
                let counts = [old.serialized_fields().count(), new.serialized_fields().count(), links.len()];
                counts == [sources.len(); 3] && old.body_at(0).style == new.body_at(0).style
            }
            Links::Variants(links) => {
                let mut pairs = links.iter().map(|link| (&old.variants()[link.old], &new.variants()[link.new]));
                [old.variants().len(), new.variants().len()] == [links.len(); 2]
                    && old.tagging() == new.tagging()
                    && pairs.all(|(old, new)| old.is_written_like(new))
            }
        };
        let mut keeps_field = |([old, new], carry): ([&Field; 2], &Carry)| {
            old.wire == new.wire
                && old.ty.is_option() == new.ty.is_option()
                && encode_alike(&old.ty, &new.ty)
                && absence_carries_over(&[old], new)
                && absence_carries_over(&[new], old)
                && carry.converted_items([&old.ty, &new.ty]).into_iter().all(|types| self.keeps_json(types, seen))
        };
        links_everything
            && conversion.functions.is_none()
            && old.constants == new.constants
            && (old.wire_as.is_none() && new.wire_as.is_none())
            && conversion.carried(self.declarations).into_iter().all(&mut keeps_field)
    }
}

/// Returns whether `target` may stay absent when a stored object lacks the field at the end of `source`.
pub(super) fn absence_carries_over(source: &[&Field], target: &Field) -> bool {
    let may_be_absent = |field: &&Field| field.ty.is_option() || matches!(field.missing, Missing::Unset);
    match (source.iter().find(|field| may_be_absent(field)), &target.missing) {
        (None, _) => true,
        // The absent field stands for its own default, which the target must share.
        (Some(absent), Missing::Default(default)) if !absent.ty.is_option() => {
            zero_value(&target.ty).as_ref() == Some(default)
        }
        (Some(_), _) => !is_required(target),
    }
}
