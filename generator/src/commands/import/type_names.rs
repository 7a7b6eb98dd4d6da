//! Unique names for the types of one module.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};

use super::file_imports::last_segment;
use super::idents::IdentScope;
use super::items::{Body, Item, ItemId, Module, RustType};
use crate::model::words;
use crate::passes::lift::names;

/// Gives each item a name of its own, in a scope that holds the kinds. Returns the library types that can be imported
/// under their short names.
pub fn name_items(module: &mut Module, mut scope: IdentScope) -> BTreeSet<String> {
    scope.reserve_types();
    rename_shared_items(module);
    let of_kinds = module.kinds.iter().flat_map(|kind| [Some(kind.deriving_item), kind.status]).flatten();
    let of_kinds: IndexSet<ItemId> = of_kinds.collect();
    for &id in &of_kinds {
        module[id].name = scope.claim(std::mem::take(&mut module[id].name));
    }
    let mut imported: BTreeSet<String> = (module.items.iter().flat_map(|item| item.parts()))
        .filter_map(|ty| if let RustType::Library { path, .. } = ty { Some(path.clone()) } else { None })
        .collect();
    imported.retain(|path| scope.try_claim(last_segment(path)));

    let mut by_name: IndexMap<String, Vec<ItemId>> = IndexMap::new();
    for id in module.ids().filter(|id| !of_kinds.contains(id)) {
        by_name.entry(module[id].name.clone()).or_default().push(id);
    }
    by_name.retain(|name, ids| !(ids.len() == 1 && scope.try_claim(name)));
    for ids in by_name.values() {
        disambiguate(module, ids, &mut scope);
    }
    imported
}

/// Enums and newtypes take their names and qualifiers from their first use, which may be in only one of their kinds.
fn rename_shared_items(module: &mut Module) {
    let mut users: IndexMap<ItemId, names::Users> = IndexMap::new();
    for kind in &module.kinds {
        for id in module.used_by(kind) {
            users.entry(id).or_default().insert(kind.name.clone());
        }
    }
    for (id, kinds) in users.into_iter().filter(|(_, kinds)| kinds.len() > 1) {
        let Item { name, qualifiers, docs, body, .. } = &mut module[id];
        *qualifiers = names::qualifiers_among(std::mem::take(qualifiers), &kinds);
        let is_named_by_use = matches!(body, Body::Newtype(_)) && !docs.split_whitespace().any(|word| word == name);
        if let Some(neutral) = names::without_kind(name, &kinds).filter(|_| is_named_by_use) {
            *name = neutral;
        }
    }
}

/// Prefixes each of the items that share a name with the first of its qualifiers that none of the others has.
fn disambiguate(module: &mut Module, ids: &[ItemId], scope: &mut IdentScope) {
    let candidates = |id: &ItemId| -> IndexSet<String> {
        module[*id].qualifiers.iter().map(|qualifier| words::join(qualifier, &module[*id].name)).collect()
    };
    let all: Vec<_> = ids.iter().map(candidates).collect();
    let mut counts: HashMap<&String, usize> = HashMap::new();
    for name in all.iter().flatten() {
        *counts.entry(name).or_default() += 1;
    }
    for (&id, own) in ids.iter().zip(&all) {
        let free = || own.iter().filter(|name| !scope.is_taken(name));
        let best = free().find(|name| counts[name] == 1).or_else(|| free().next()).or(own.first());
        module[id].name = scope.claim(best.unwrap_or(&module[id].name).clone());
    }
}
