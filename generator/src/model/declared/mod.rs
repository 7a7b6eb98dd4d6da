//! The API as it is declared in Rust: structs and enums with serde's reading of them, and every name resolved.
//!
//! The Rust emitter reads this form, and the `wire` pass turns it into the `Api` that all other outputs use. It holds
//! no `syn` value, and it can have cycles.

mod fields;
mod item;
mod kind_plan;
mod markers;
mod relations;
mod topology;
mod ty;

use std::ops::{Index, IndexMut};

use crdsmith_schemas::{Crd, Release, Schema};
pub use fields::*;
pub use item::*;
pub(crate) use kind_plan::*;
pub use markers::*;
pub use relations::*;
pub use topology::*;
pub use ty::*;

use crate::model::Resource;

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    /// The selected kinds: one entry for each version.
    pub kinds: Vec<Kind>,
    /// Extra roots: the types that were asked for by name, for Terraform's models-only mode.
    pub chosen: Vec<ItemId>,
    /// Every type that a kind, an extra root or a marker refers to. A generic type is here once for each use.
    pub items: Vec<Item>,
    /// The crates that declare the kinds.
    pub crates: Vec<Crate>,
    /// The group and name of every kind in the source, selected or not.
    pub seen: Vec<(String, String)>,
    /// The release at which k8s-openapi was read, if it was.
    pub core_release: Option<Release>,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ItemId(pub usize);

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct CrateId(pub usize);

#[derive(Clone, Debug)]
pub struct Crate {
    /// The name as a Rust path spells it, such as `example_api`.
    pub name: String,
    /// The name under which this crate depends on `crdsmith`, if it does.
    pub runtime: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub resource: Resource,
    /// The struct that `#[derive(CustomResource)]` writes, with the fields `metadata` (which is [`Wire::Envelope`]),
    /// `spec` and `status`, and the rules on the whole object.
    pub root: ItemId,
    pub declared_in: CrateId,
    /// The `metadata_schema` marker.
    pub metadata: Option<Schema>,
}

impl Declarations {
    pub fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    /// Returns whether a CRD belongs to one of the kinds.
    pub fn declares(&self, crd: &Crd) -> bool {
        let mut resources = self.kinds.iter().map(|kind| &kind.resource);
        resources.any(|resource| resource.group == crd.spec.group && resource.names.kind == crd.spec.names.kind)
    }
}

impl Index<ItemId> for Declarations {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}

impl IndexMut<ItemId> for Declarations {
    fn index_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.0]
    }
}
