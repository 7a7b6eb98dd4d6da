//! What serde makes of the declared types: [`Declarations`] in, [`Api`] out.
//!
//! The rule behind every choice here: what the server stores, serde can decode, and what serde writes, the server
//! stores. Each item is converted once, and markers then narrow a copy of its type at each use.

mod defaults;
mod described;
mod enums;
mod fields;
mod filter;
mod fit;
mod guard;
mod kinds;
mod maps;
mod markers;
mod merge;
mod part;
mod rewrites;
mod size;
mod types;
mod untagged;

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;

use crate::declared::{Declarations, ItemId};
use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::model::{Api, ObjectId, Type};

pub use size::{MAX_DEPTH, MAX_NODES, MAX_NODES_IN_ALL, MAX_TEXT_BYTES};

pub fn to_api(declarations: &Declarations, diagnostics: &Diagnostics) -> Api {
    let mut wiring = Wiring { declarations, diagnostics, api: Api::default(), known: Known::default() };
    wiring.api.kinds = declarations.kinds.iter().filter_map(|kind| wiring.kind(kind).ok()).collect();
    wiring.api.chosen = declarations.chosen.iter().filter_map(|id| wiring.chosen(*id).ok()).collect();
    wiring.check_total_size();
    crate::controller_gen::apply(&mut wiring.api);
    crate::idioms::recognise(&mut wiring.api, 0);
    wiring.api
}

struct Wiring<'a> {
    declarations: &'a Declarations,
    diagnostics: &'a Diagnostics,
    api: Api,
    known: Known,
}

/// What the conversion has learnt of Rust's side, for which the model has no place.
#[derive(Default)]
struct Known {
    items: HashMap<ItemId, Outcome<Type>>,
    /// The items being converted, outermost first, each with the place of its use.
    open: Vec<(ItemId, Origin)>,
    /// Objects that stand for an enum, with the indexes of the variants that they allow.
    enums: HashMap<ObjectId, (ItemId, Vec<usize>)>,
    /// Objects that stand for a map with an enum for its keys.
    keyed_maps: HashSet<ObjectId>,
    /// Objects that serde decodes with `deny_unknown_fields`.
    closed: HashSet<ObjectId>,
    /// For each type's name, its fields or unit variants: the Rust name, and the wire name unless it takes any string.
    names: HashMap<String, Vec<(String, Option<String>)>>,
    /// The fields that serde writes as null when they are `None`.
    writes_null: HashSet<Origin>,
    sizes: HashMap<ObjectId, size::Size>,
}

type Outcome<T> = Result<T, Failed>;

impl Wiring<'_> {
    fn fail<T>(&self, diagnostic: Diagnostic) -> Outcome<T> {
        Err(self.diagnostics.fail(diagnostic))
    }

    /// Refuses a shape that no structural schema can describe.
    fn no_form<T>(&self, origin: Origin, reason: impl Into<String>, reshape: &str) -> Outcome<T> {
        self.fail(no_form(origin, reason, reshape))
    }
}

fn no_form(origin: Origin, reason: impl Into<String>, reshape: &str) -> Diagnostic {
    Diagnostic::error("no-structural-form", format!("{}, which a CRD's schema cannot describe", reason.into()))
        .at(origin)
        .help(reshape)
        .help("or put `#[crd(schemaless)]` on the field or the type, and the server keeps its value unchecked")
}

/// Unlike `collect`, it goes on after a failure, so that one run shows every mistake.
fn all<T>(outcomes: impl IntoIterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    outcomes.into_iter().collect::<Vec<_>>().into_iter().collect()
}
