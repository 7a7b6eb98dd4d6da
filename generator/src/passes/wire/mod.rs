//! Converts the declared Rust types to what serde reads and writes: [`Declarations`] in, [`Api`](crate::model::Api) out.
//!
//! One rule is behind every choice here: serde can decode what the server stores, and the server stores what serde
//! writes. Each item is converted once, and markers then narrow a copy of its type at each use.
//!
//! `converter` is the only part that recurses through the declared types. It converts what is inside a type first,
//! and hands the results to the other modules, which never call back. State lives in `objects`, `items` and `report`.

mod alternatives;
mod compare;
mod constrain;
mod converter;
mod defaults;
mod fields;
mod filter;
mod fit;
mod guard;
mod hand_written;
mod items;
mod join;
mod kinds;
mod list_keys;
mod maps;
mod merge;
mod names;
mod objects;
mod one_of;
mod part;
mod report;
mod rewrites;
mod size;
mod tagged;
mod topology;
mod untagged;
mod warning_paths;

use std::collections::BTreeSet;

use crate::diagnostics::Diagnostics;
use crate::model::declared::{Declarations, ItemId, Topologies};
pub(crate) use converter::Converted;
use converter::Converter;
use report::Report;

/// Converts every kind, and every type that was asked for by name.
pub(crate) fn convert(declarations: &Declarations, diagnostics: &Diagnostics) -> Converted {
    let (mut converted, mut report) = (Converted::default(), Report::new(diagnostics));
    let root_warnings = Converter::new(declarations, &mut converted, &mut report).convert_roots();
    if let Err(error) = converted.objects().api().check_total_size(1) {
        diagnostics.push(error);
        return Converted::default();
    }
    warning_paths::show(report.into_warnings(), &root_warnings, converted.objects(), diagnostics);
    converted
}

/// Finds the list and map types of every declared type, for the generated Rust.
///
/// The types are read from the wire types that the CRDs are made of. `converted` supplies those that it has, except for
/// the `changed` items, which differ in `declarations`. The rest are converted here.
pub(crate) fn resolve_topologies(
    declarations: &Declarations,
    converted: &mut Converted,
    changed: &BTreeSet<ItemId>,
    diagnostics: &Diagnostics,
) -> Topologies {
    converted.reopen(changed);
    let mut report = Report::silent();
    topology::resolve(declarations, Converter::new(declarations, converted, &mut report), diagnostics)
}
