//! Gives each struct and enum its id, and holds those that are not declared yet.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::reporter::UseSite;
use crate::input::rust::limits::MAX_GENERIC_USES;
use crate::input::rust::names::Def;
use crate::input::rust::types::Ty;
use crate::model::declared::ItemId;

#[derive(Default)]
pub struct ItemQueue {
    /// Whether a schema uses each type. The index of a type is its [`ItemId`].
    is_in_schema: IndexMap<Ty, bool>,
    in_schema: VecDeque<(ItemId, UseSite)>,
    outside_schema: VecDeque<(ItemId, UseSite)>,
    generic_uses: usize,
}

impl ItemQueue {
    /// Returns the id of a struct or an enum. The type is queued at its first use, and at its first use in a schema.
    pub fn id_of(&mut self, ty: &Ty, site: &UseSite) -> ItemId {
        let known = self.is_in_schema.get_full(ty).map(|(index, _, &is_in_schema)| (index, is_in_schema));
        if let Some((index, is_in_schema)) = known
            && (is_in_schema || site.is_outside_schema())
        {
            return ItemId(index);
        }
        let id = ItemId(self.is_in_schema.insert_full(ty.clone(), !site.is_outside_schema()).0);
        let queue = if site.is_outside_schema() { &mut self.outside_schema } else { &mut self.in_schema };
        queue.push_back((id, site.clone()));
        id
    }

    /// Takes the next type. Those of schemas come first, so that no type that a schema uses loses its findings.
    pub fn pop(&mut self) -> Option<(ItemId, Ty, UseSite)> {
        let (id, site) = self.in_schema.pop_front().or_else(|| self.outside_schema.pop_front())?;
        Some((id, self.is_in_schema.get_index(id.0)?.0.clone(), site))
    }

    /// Returns whether the type has an id.
    pub fn contains(&self, ty: &Ty) -> bool {
        self.is_in_schema.contains_key(ty)
    }

    /// Counts a use of a generic type if it is new, and returns whether the total is within [`MAX_GENERIC_USES`].
    pub fn count_generic_use(&mut self, ty: &Ty) -> bool {
        self.generic_uses += usize::from(!self.contains(ty));
        self.generic_uses <= MAX_GENERIC_USES
    }

    /// Returns the definitions of the types that a schema uses.
    pub fn used_by_schemas(&self) -> impl Iterator<Item = &Def> {
        self.is_in_schema.iter().filter_map(|entry| match entry {
            (Ty::Adt(def, _), true) => Some(def),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Diagnostics;
    use crate::input::rust::declare::reporter::Reporter;

    #[test]
    fn a_type_that_a_schema_uses_is_declared_for_the_schema_first() {
        let diagnostics = Diagnostics::default();
        let (reporter, mut queue) = (Reporter::new(&diagnostics), ItemQueue::default());
        let (skipped, shared) = (Ty::Const(0), Ty::Const(1));
        reporter.outside_schema_if(true, || [&skipped, &shared].map(|ty| queue.id_of(ty, &reporter.site())));
        assert_eq!([queue.id_of(&shared, &reporter.site()), queue.id_of(&shared, &reporter.site())], [ItemId(1); 2]);

        let order = std::iter::from_fn(|| queue.pop()).map(|(id, _, site)| (id.0, site.is_outside_schema()));
        assert_eq!(order.collect::<Vec<_>>(), [(1, false), (0, true), (1, true)]);
    }
}
