//! Bundles the views of the struct or enum that is being declared.

use super::values::Values;
use crate::input::rust::names::Def;
use crate::input::rust::types::{Adt, Scope, Ty, Types};

/// One use of a struct or an enum, with its definition.
pub struct ItemSource<'s> {
    pub types: &'s Types<'s>,
    pub def: &'s Def,
    /// The type, with the generic arguments of this use.
    pub ty: &'s Ty,
    pub adt: &'s Adt,
    /// The scope of the fields and attributes.
    pub scope: &'s Scope,
}

impl<'s> ItemSource<'s> {
    pub fn values(&self) -> Values<'s> {
        Values { types: self.types, scope: self.scope }
    }
}
