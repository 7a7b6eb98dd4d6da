//! The ids of fields, and chains of fields that lead into nested structs.

use std::collections::HashMap;
use std::ops::Index;

use super::{Declarations, Field, Item, ItemId, Wire};
use crate::model::FieldPath;

/// Identifies a field of a struct or of an enum's variant.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct FieldId {
    pub(crate) item: ItemId,
    /// The index of the variant; 0 in a struct.
    pub(crate) variant: usize,
    pub(crate) index: usize,
}

impl Index<FieldId> for Declarations {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self[id.item].body_at(id.variant).fields[id.index]
    }
}

impl Declarations {
    /// Lists every field of a struct, or of the variant at an index, with its id.
    pub(crate) fn fields_of(&self, item: ItemId, variant: usize) -> impl Iterator<Item = (FieldId, &Field)> {
        let fields = self[item].body_at(variant).fields.iter().enumerate();
        fields.map(move |(index, field)| (FieldId { item, variant, index }, field))
    }

    /// Lists every field of a struct, with its id. An enum has none.
    pub(crate) fn struct_fields(&self, item: ItemId) -> impl Iterator<Item = (FieldId, &Field)> + Clone {
        let fields = self[item].struct_fields().iter().enumerate();
        fields.map(move |(index, field)| (FieldId { item, variant: 0, index }, field))
    }

    /// Lists the fields of a struct that serde does not skip, with their ids.
    pub(crate) fn serialized_fields(&self, item: ItemId) -> impl Iterator<Item = (FieldId, &Field)> + Clone {
        self.struct_fields(item).filter(|(_, field)| field.wire != Wire::Skipped)
    }

    /// Returns the Rust path of a field, such as `lamps::LampSpec::colour` or `lamps::Power::Mains::0`.
    pub(crate) fn field_path(&self, id: FieldId) -> String {
        let item = &self[id.item];
        let variant = item.variants().get(id.variant).map(|variant| variant.ident.as_str());
        field_path(&item.path(), variant, &self[id].member)
    }

    pub(crate) fn fields(&self, chain: &[FieldId]) -> Vec<&Field> {
        chain.iter().map(|id| &self[*id]).collect()
    }
}

/// Joins the path of a struct or an enum, the name of a variant, and a field's name or index.
pub(crate) fn field_path(item: &str, variant: Option<&str>, member: &str) -> String {
    let segments = [item].into_iter().chain(variant).chain([member]);
    segments.map(|segment| segment.trim_start_matches("r#")).collect::<Vec<_>>().join("::")
}

/// Returns the wire path of the last field of a chain.
pub(crate) fn wire_path(chain: &[&Field]) -> FieldPath {
    chain.iter().filter_map(|field| field.wire_name()).fold(FieldPath::default(), |path, name| path.field(name))
}

/// Finds the outermost fields of `item` that no chain in `accounted` ends at or passes through.
///
/// `prefix` leads to `item`, and every chain in `accounted` and in the result starts with it.
pub fn unaccounted<'a>(
    declarations: &'a Declarations,
    item: &'a Item,
    prefix: &[&'a Field],
    accounted: &[&Vec<&'a Field>],
) -> Vec<Vec<&'a Field>> {
    let mut by_field: HashMap<*const Field, Vec<_>> = HashMap::new();
    for &chain in accounted.iter().filter(|chain| chain.len() > prefix.len()) {
        by_field.entry(chain[prefix.len()]).or_default().push(chain);
    }
    let chains = item.serialized_fields().flat_map(|field| {
        let chain = [prefix, &[field]].concat();
        let below = by_field.remove(&std::ptr::from_ref(field)).unwrap_or_default();
        match field.ty.item_inside() {
            _ if below.iter().any(|other| other.len() == chain.len()) => Vec::new(),
            Some(id) if !below.is_empty() => unaccounted(declarations, &declarations[id], &chain, &below),
            _ => vec![chain],
        }
    });
    chains.collect()
}
