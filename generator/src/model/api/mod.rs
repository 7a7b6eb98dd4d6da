//! The API as it is on the wire: a graph of named objects, with a source position on every node.
//!
//! The graph has no cycles, and knows nothing of serde or of Rust's types. The `wire` pass builds it from Rust source,
//! and the `lift` pass from CRD files.

mod gates;
mod keywords;
mod kind;
mod object;
mod size;
mod ty;
mod union;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

pub use kind::Kind;
pub(crate) use kind::TYPE_META;
pub use object::{Object, Property};
pub use size::{Measurer, Size};
pub use ty::{Choice, Enum, Shape, Type};
pub use union::{Case, Union, UnionKind};

/// The kinds of a project, and the object types that they use.
#[derive(Clone, Debug, Default)]
pub struct Api {
    /// One entry for each version of each kind.
    pub kinds: Vec<Kind>,
    /// The roots that are no kinds: the types that Terraform's models-only mode asks for by name.
    pub chosen: Vec<ObjectId>,
    /// The Go names of objects below those, where the setting reaches a shared object through one of its kinds.
    pub(crate) chosen_names: BTreeMap<ObjectId, String>,
    /// The list may hold objects that nothing refers to, so walk [`Api::reachable`].
    objects: Vec<Object>,
}

/// The index of an [`Object`] in its [`Api`].
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ObjectId(usize);

impl Api {
    pub fn add(&mut self, object: Object) -> ObjectId {
        self.objects.push(object);
        ObjectId(self.objects.len() - 1)
    }

    /// Returns all objects, in the order in which they were added.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Returns the roots and every object below them, each once, depth first.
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
