//! Caches the wire type of each item, and notices an item that contains itself.

use std::collections::{BTreeSet, HashMap};

use crdsmith_schemas::Origin;
use indexmap::IndexMap;

use super::report::WarningId;
use super::size::{MAX_DEPTH, too_deep};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::Type;
use crate::model::declared::{Declarations, ItemId};

#[derive(Default)]
pub(super) struct ItemCache {
    /// In the order of completion, so an item comes after those that it uses.
    done: IndexMap<ItemId, CachedItem>,
    /// The items that are being converted, outermost first.
    open: Vec<OpenItem>,
    /// Enums with only the variants at some indexes, and without the enum's own markers.
    filtered: HashMap<(ItemId, Vec<usize>), Result<Type, Failed>>,
}

pub(super) struct CachedItem {
    pub ty: Result<Type, Failed>,
    /// The warnings that apply wherever the item is used.
    pub warnings: Vec<WarningId>,
    uses: Vec<ItemId>,
}

struct OpenItem {
    id: ItemId,
    used_at: Origin,
    uses: Vec<ItemId>,
}

impl ItemCache {
    /// Records that the innermost open item uses `id`, and returns that if it is cached.
    pub fn record_use(&mut self, id: ItemId) -> Option<&CachedItem> {
        if let Some(user) = self.open.last_mut() {
            user.uses.push(id);
        }
        self.done.get(&id)
    }

    pub fn open(&mut self, declarations: &Declarations, id: ItemId, used_at: Origin) -> Result<(), Diagnostic> {
        if let Some(start) = self.open.iter().position(|open| open.id == id) {
            return Err(cycle_error(declarations, &self.open[start..], used_at));
        }
        if self.open.len() > MAX_DEPTH {
            return Err(too_deep(&declarations[id]));
        }
        self.open.push(OpenItem { id, used_at, uses: Vec::new() });
        Ok(())
    }

    /// Caches the result for the innermost open item.
    pub fn close(&mut self, ty: Result<Type, Failed>, warnings: Vec<WarningId>) {
        let OpenItem { id, uses, .. } = self.open.pop().expect("an item is open");
        self.done.insert(id, CachedItem { ty, warnings, uses });
    }

    pub fn innermost_open(&self) -> Option<ItemId> {
        self.open.last().map(|open| open.id)
    }

    pub fn filtered(&self, id: ItemId, allowed: &[usize]) -> Option<Result<Type, Failed>> {
        self.filtered.get(&(id, allowed.to_vec())).cloned()
    }

    pub fn add_filtered(&mut self, id: ItemId, allowed: Vec<usize>, ty: Result<Type, Failed>) {
        self.filtered.insert((id, allowed), ty);
    }

    /// Drops the `changed` items, and every item that holds one of them at any depth.
    pub fn invalidate(&mut self, changed: &BTreeSet<ItemId>) {
        let mut stale = changed.clone();
        for (id, cached) in &self.done {
            if cached.uses.iter().any(|used| stale.contains(used)) {
                stale.insert(*id);
            }
        }
        self.done.retain(|id, _| !stale.contains(id));
        self.filtered.retain(|(id, _), _| !stale.contains(id));
    }
}

/// Builds the error for a `cycle` whose last item uses the first again, at `closed_at`.
fn cycle_error(declarations: &Declarations, cycle: &[OpenItem], closed_at: Origin) -> Diagnostic {
    let name = |open: &OpenItem| declarations[open.id].name.as_str();
    let first = name(&cycle[0]);
    let names: Vec<_> = cycle.iter().map(name).chain([first]).collect();
    let error = Diagnostic::of(Code::RecursiveType, format!("`{first}` contains itself: {}", names.join(" → ")))
        .at(closed_at)
        .help("a CRD's schema has no references, so it cannot be recursive")
        .help("put `#[crd(schemaless)]` on one field of the cycle, and the server keeps its value unchecked");
    cycle.windows(2).fold(error, |error, pair| {
        error.related(pair[1].used_at, format!("`{}` contains `{}` here", name(&pair[0]), name(&pair[1])))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Converts item `id`, whose fields hold the items `uses[id]`.
    fn convert(cache: &mut ItemCache, uses: &[&[usize]], id: usize) {
        if cache.record_use(ItemId(id)).is_none() {
            cache.open(&Declarations::default(), ItemId(id), Origin::default()).unwrap();
            for used in uses[id] {
                convert(cache, uses, *used);
            }
            cache.close(Err(Failed), Vec::new());
        }
    }

    #[test]
    fn a_changed_item_invalidates_all_that_hold_it_and_no_other() {
        let mut cache = ItemCache::default();
        // Item 3 finds item 2 in the cache.
        convert(&mut cache, &[&[1, 3, 5], &[2], &[4], &[2], &[], &[4]], 0);
        cache.invalidate(&[ItemId(2)].into());
        let cached: Vec<_> = (0..6).filter(|id| cache.record_use(ItemId(*id)).is_some()).collect();
        assert_eq!(cached, [4, 5]);
    }
}
