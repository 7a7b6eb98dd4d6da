//! Sets of strings as Rust enums, with one enum for namesakes where one's values are among the other's.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::idents::Scope;
use super::items::Enum;
use super::syntax::Code;
use crate::model::{self, Shape, Type};

/// The lists of values that go by each name.
#[derive(Default)]
pub struct Namesakes(HashMap<String, IndexSet<Vec<String>>>);

impl Namesakes {
    pub fn note(&mut self, ty: &Type) {
        if let Shape::Enum(it) = &ty.shape {
            self.0.entry(it.name.clone()).or_default().insert(values(it));
        }
    }

    /// The longest list of this name that has `own` in it, in the same order.
    pub fn widest<'a>(&'a self, name: &str, own: &'a [String]) -> &'a [String] {
        let holds_own = |wider: &&Vec<String>| wider.iter().filter(|value| own.contains(value)).eq(own);
        self.0
            .get(name)
            .into_iter()
            .flatten()
            .filter(holds_own)
            .max_by_key(|wider| wider.len())
            .map_or(own, Vec::as_slice)
    }
}

pub fn values(it: &model::Enum) -> Vec<String> {
    it.choices.iter().map(|choice| choice.value.clone()).collect()
}

pub fn declare(values: Vec<String>) -> Enum {
    let mut scope = Scope::default();
    let names: Vec<_> = values.iter().map(|value| scope.variant(value)).collect();
    Enum { variants: values.into_iter().zip(names).collect(), default: None }
}

/// `only(..)` or `except(..)`, whichever is shorter, unless every variant is allowed.
pub fn filter(it: &Enum, allowed: &[String]) -> Option<Code> {
    let (kept, refused): (Vec<_>, Vec<_>) = it.variants.iter().partition(|(value, _)| allowed.contains(value));
    let (name, listed) = if refused.len() < kept.len() { ("except", refused) } else { ("only", kept) };
    (!listed.is_empty()).then(|| Code::call(name, listed.iter().map(|(_, variant)| Code::text(variant))))
}
