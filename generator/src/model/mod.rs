//! The API as it is on the wire: a graph of named objects, with a source position on every node.
//!
//! It knows nothing of serde or of Rust's types. Rust source gets here through [`crate::passes::wire`], and CRD files through
//! [`crate::passes::lift`]. The graph has no cycles.

mod build;
pub mod cel;
pub(crate) mod change_rule;
mod constraints;
pub(crate) mod declared;
mod files;
mod gates;
mod implied;
mod keywords;
mod kind;
mod kind_selector;
mod narrow;
mod object;
mod scalar;
mod size;
pub(crate) mod terraform_names;
mod ty;
pub(crate) mod words;

use std::ops::{Index, IndexMut};

pub use build::*;
pub use constraints::*;
pub(crate) use crdsmith_markers::FieldPath;
pub use files::*;
pub use implied::{PERCENT_PATTERN, QUANTITY_PATTERN};
pub use keywords::{is_blank, lay_over};
pub use kind::*;
pub(crate) use kind_selector::KindSelector;
pub use object::*;
pub use scalar::*;
pub use size::{Measurer, Size};
pub use ty::*;

#[derive(Clone, Debug, Default)]
pub struct Api {
    /// One entry for each version of each kind.
    pub kinds: Vec<Kind>,
    /// Objects that were asked for by name, for Terraform's models-only mode.
    pub chosen: Vec<ObjectId>,
    /// May hold objects that nothing refers to: walk [`Api::reachable`].
    objects: Vec<Object>,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ObjectId(usize);

impl Api {
    pub fn add(&mut self, object: Object) -> ObjectId {
        self.objects.push(object);
        ObjectId(self.objects.len() - 1)
    }

    /// In the order in which they were added.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The roots and every object below them, each once, in the order in which a reader meets them.
    pub fn reachable(&self, roots: impl IntoIterator<Item = ObjectId>) -> Vec<ObjectId> {
        let mut pending: Vec<ObjectId> = roots.into_iter().collect();
        pending.reverse();
        let mut seen = indexmap::IndexSet::new();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(self[id].properties.iter().rev().filter_map(|property| property.ty.object()));
            }
        }
        seen.into_iter().collect()
    }
}

impl Index<ObjectId> for Api {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.0]
    }
}

impl IndexMut<ObjectId> for Api {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[id.0]
    }
}
