//! Converts between two types that are the same on the wire, which need no marker.

use std::collections::HashSet;

use crdsmith_schemas::Origin;

use crate::model::declared::{Conversion, Declarations, ItemId};
use crate::passes::relations::carry::twin_links;

/// Adds a conversion for each pair of types that one of `conversions` holds and that has none.
pub(super) fn add_held_types(declarations: &Declarations, conversions: &mut Vec<Conversion>) {
    let mut known: HashSet<_> = conversions.iter().map(|conversion| [conversion.old, conversion.new]).collect();
    let mut next = 0;
    while let Some(holder) = conversions.get(next) {
        let (origin, carried) = (holder.origin, holder.carried(declarations));
        let held: Vec<_> =
            carried.iter().flat_map(|(fields, carry)| carry.converted_items(fields.map(|field| &field.ty))).collect();
        let unknown = held.into_iter().filter(|pair| known.insert(*pair));
        conversions.extend(unknown.filter_map(|pair| between(declarations, pair, origin)));
        next += 1;
    }
}

/// Links each version that no marker reaches to one that is the same, if markers link other versions of its kind.
pub(super) fn add_kinds(declarations: &Declarations, conversions: &mut Vec<Conversion>) {
    let kinds = &declarations.kinds;
    let name = |index: usize| (&kinds[index].resource.group, &kinds[index].resource.names.kind);
    let marked: HashSet<_> = conversions.iter().filter_map(|conversion| Some(name(conversion.kinds?[0]))).collect();
    for new in (0..kinds.len()).filter(|new| marked.contains(&name(*new))) {
        for old in (0..new).rev().filter(|old| name(*old) == name(new)) {
            let links: Vec<_> = conversions.iter().filter_map(|conversion| conversion.kinds).collect();
            if !Conversion::linked_versions(&links, old).contains(&new) {
                let twin = between(declarations, [kinds[old].root, kinds[new].root], kinds[new].resource.origin);
                conversions.extend(twin.map(|twin| Conversion { kinds: Some([old, new]), ..twin }));
            }
        }
    }
}

fn between(declarations: &Declarations, [old, new]: [ItemId; 2], origin: Origin) -> Option<Conversion> {
    let links = twin_links(declarations, old, new)?;
    Some(Conversion { old, new, links, functions: None, left_to_functions: Vec::new(), kinds: None, origin })
}
