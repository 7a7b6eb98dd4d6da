//! Holds the generic arguments of one use of an item.

use std::rc::Rc;

use quote::ToTokens;

use super::ty::Type;
use crate::input::rust::names::{Def, ModuleId};
use crate::input::rust::syntax::name_of;
use crate::input::rust::types::Scope;

/// The module and the generic arguments in which names are resolved.
#[derive(Clone)]
pub struct Env {
    pub module: ModuleId,
    /// The generic parameters and `Self`.
    pub generics: Rc<Vec<(String, Type)>>,
    /// The types of the const parameters.
    const_types: Rc<Vec<(String, Type)>>,
}

/// A function or a constant, with the generic arguments of one use.
#[derive(Clone)]
pub struct Item {
    pub def: Def,
    pub env: Env,
}

impl Env {
    pub fn of(module: ModuleId) -> Self {
        Self { module, generics: Rc::default(), const_types: Rc::default() }
    }

    #[must_use]
    pub fn with(&self, generics: impl IntoIterator<Item = (String, Type)>) -> Self {
        Self { generics: Rc::new(self.generics.iter().cloned().chain(generics).collect()), ..self.clone() }
    }

    /// Records the types of the const parameters that `generics` declares.
    #[must_use]
    pub fn declaring(self, generics: &syn::Generics) -> Self {
        let types =
            generics.const_params().map(|it| (name_of(&it.ident), Type::named(&it.ty.to_token_stream().to_string())));
        Self { const_types: Rc::new(self.const_types.iter().cloned().chain(types).collect()), ..self }
    }

    pub fn const_type(&self, name: &str) -> Option<&Type> {
        self.const_types.iter().rev().find(|(parameter, _)| parameter == name).map(|(_, ty)| ty)
    }

    #[must_use]
    pub fn map(&self, mut change: impl FnMut(&Type) -> Type) -> Self {
        Self {
            generics: Rc::new(self.generics.iter().map(|(name, ty)| (name.clone(), change(ty))).collect()),
            ..self.clone()
        }
    }

    pub fn generic(&self, name: &str) -> Option<&Type> {
        self.generics.iter().rev().find(|(parameter, _)| parameter == name).map(|(_, ty)| ty)
    }

    pub fn scope(&self) -> Scope {
        Scope::of(self.module).with(self.generics.iter().map(|(name, ty)| (name.clone(), ty.to_declared())))
    }
}
