//! Sets of strings as Rust enums, where sets of one name share an enum if one is a subset of the other.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::idents::IdentScope;
use super::items::Enum;
use super::syntax::Code;
use crate::model::{self, Shape, Type};

/// The lists of values of the enums that have one name.
#[derive(Default)]
struct ValueLists {
    all: IndexSet<Vec<String>>,
    /// For each value, the indexes of the lists that have it.
    by_value: HashMap<String, Vec<usize>>,
}

/// All lists of values in a module, by the name of their enum.
#[derive(Default)]
pub struct SharedEnums(HashMap<String, ValueLists>);

impl SharedEnums {
    pub fn add(&mut self, ty: &Type) {
        let Shape::Enum(set) = &ty.shape else { return };
        let lists = self.0.entry(set.name.clone()).or_default();
        if let (index, true) = lists.all.insert_full(values(set)) {
            for value in values(set) {
                lists.by_value.entry(value).or_default().push(index);
            }
        }
    }

    /// Returns the longest list of this name that has `own` in it, in the same order.
    pub fn widest<'a>(&'a self, name: &str, own: &'a [String]) -> &'a [String] {
        let Some(lists) = self.0.get(name) else { return own };
        let with_rarest_value =
            own.iter().filter_map(|value| lists.by_value.get(value)).min_by_key(|indexes| indexes.len());
        let holds_own = |wider: &&Vec<String>| {
            let mut rest = wider.iter();
            own.iter().all(|value| rest.any(|other| other == value))
        };
        let candidates = with_rarest_value.into_iter().flatten().map(|index| &lists.all[*index]);
        candidates.filter(holds_own).max_by_key(|wider| wider.len()).map_or(own, Vec::as_slice)
    }
}

pub fn values(set: &model::Enum) -> Vec<String> {
    set.choices.iter().map(|choice| choice.value.clone()).collect()
}

pub fn declare(values: Vec<String>) -> Enum {
    let mut scope = IdentScope::default();
    let names: Vec<_> = values.iter().map(|value| scope.variant(value)).collect();
    Enum { variants: values.into_iter().zip(names).collect(), default: None }
}

/// Returns `only(..)` or `except(..)`, whichever is shorter, unless every variant is allowed.
pub fn filter(body: &Enum, allowed: &[String]) -> Option<Code> {
    let allowed: HashSet<_> = allowed.iter().collect();
    let (kept, refused): (Vec<_>, Vec<_>) = body.variants.iter().partition(|(value, _)| allowed.contains(value));
    let (name, listed) = if refused.len() < kept.len() { ("except", refused) } else { ("only", kept) };
    (!listed.is_empty()).then(|| Code::call(name, listed.iter().map(|(_, variant)| Code::text(variant))))
}
