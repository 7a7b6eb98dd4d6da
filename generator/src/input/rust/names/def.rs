//! Identifies an item.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::ModuleId;
use crate::input::rust::syntax::{ItemKind, RawItem, name_of};

/// An item in its module. Two are equal if they are the same item.
#[derive(Clone)]
pub struct Def(Rc<DefData>);

pub struct DefData {
    pub module: ModuleId,
    pub name: String,
    pub raw: RawItem,
    /// The macro call in the source that generated this item, if one did.
    pub generated_by: Option<Def>,
}

impl Def {
    pub(super) fn new(module: ModuleId, raw: RawItem, generated_by: Option<Def>) -> Self {
        let name = raw.name.as_ref().map(name_of).unwrap_or_default();
        Self(Rc::new(DefData { module, name, raw, generated_by }))
    }

    /// Returns whether the item is a struct or an enum.
    pub fn is_adt(&self) -> bool {
        matches!(self.raw.kind, ItemKind::Struct | ItemKind::Enum | ItemKind::Root)
    }
}

impl std::ops::Deref for Def {
    type Target = DefData;

    fn deref(&self) -> &DefData {
        &self.0
    }
}

impl PartialEq for Def {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Def {}

impl Hash for Def {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}
