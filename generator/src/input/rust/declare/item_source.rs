//! Bundles the views of the struct or enum that is being declared.

use super::values::Values;
use crate::input::rust::names::{Def, Resolved};
use crate::input::rust::syntax::name_of;
use crate::input::rust::types::{Adt, Scope, SerdeField, SerdeVariant, Ty, Types};
use crate::model::declared::field_path;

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

    /// Returns the Rust path by which `[schemas]` names a field.
    pub fn field_path(&self, variant: &SerdeVariant, field: &SerdeField) -> String {
        let item = self.types.program.canonical_path(&Ok(Resolved::Item(self.def.clone())));
        let variant = self.adt.tagging.as_ref().map(|_| name_of(&variant.ident));
        let member = match &field.member {
            syn::Member::Named(name) => name_of(name),
            syn::Member::Unnamed(position) => position.index.to_string(),
        };
        field_path(&item, variant.as_deref(), &member)
    }
}
