//! The resolved list and map types of the declared types, which decide how generated Rust compares and merges them.
//!
//! Kubernetes calls these the topology of a schema: `x-kubernetes-list-type`, `-list-map-keys` and `-map-type`.

use crdsmith_schemas::ListType;

use super::{FieldId, ItemId};

/// Holds the topology of every item, and of each use that changes something inside an item.
#[derive(Clone, Debug, Default)]
pub struct Topologies {
    /// One for each item, in order.
    pub(crate) items: Vec<ItemTopology>,
    pub(crate) variations: Vec<ItemTopology>,
}

/// An index into [`Topologies::variations`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct VariationId(pub usize);

/// The topology of a struct or an enum.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) struct ItemTopology {
    pub is_atomic: bool,
    /// By the index of the variant, which is 0 in a struct, and then by that of the field.
    pub fields: Vec<Vec<Topology>>,
}

/// The topology of one value. Options and pointers have that of their contents.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) struct Topology {
    pub list_type: Option<ListType>,
    /// The keys of a list of type `map`.
    pub list_keys: Vec<ListKey>,
    /// The value is an atomic map, or an atomic use of an item that is not atomic itself.
    pub is_atomic: bool,
    /// The topology of a list's items or a map's values.
    pub element: Option<Box<Topology>>,
    /// Set if the value is an item whose fields have another topology here than in its declaration.
    pub variation: Option<VariationId>,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct ListKey {
    pub wire_name: String,
    /// The key's default as text; empty if it has none.
    pub default: String,
}

impl Topologies {
    pub(crate) fn of(&self, item: ItemId, variation: Option<VariationId>) -> &ItemTopology {
        variation.map_or_else(|| &self.items[item.0], |variation| &self.variations[variation.0])
    }

    /// Returns the topology of a field where nothing changes its item.
    pub(crate) fn of_field(&self, field: FieldId) -> &Topology {
        &self.of(field.item, None).fields[field.variant][field.index]
    }
}

impl Topology {
    pub fn element(&self) -> &Self {
        static PLAIN: Topology =
            Topology { list_type: None, list_keys: Vec::new(), is_atomic: false, element: None, variation: None };
        self.element.as_deref().unwrap_or(&PLAIN)
    }
}
