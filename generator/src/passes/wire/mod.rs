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
mod join;
mod kinds;
mod list_keys;
mod maps;
mod markers;
mod merge;
mod names;
mod one_of;
mod part;
mod rewrites;
mod size;
mod types;
mod untagged;
mod warnings;

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;
use indexmap::IndexSet;

use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::model::declared::{Declarations, ItemId};
use crate::model::{Api, ObjectId, Property, Type};
use rewrites::Rewrite;
use size::Meter;
use warnings::{WarningId, Warnings};

pub(crate) fn convert(declarations: &Declarations, diagnostics: &Diagnostics) -> Api {
    let mut wiring = Wiring {
        declarations,
        diagnostics,
        api: Api::default(),
        known: Known::default(),
        meter: Meter::default(),
        warnings: Warnings::default(),
    };
    wiring.api.kinds = declarations.kinds.iter().filter_map(|kind| wiring.kind(kind).ok()).collect();
    wiring.api.chosen = declarations.chosen.iter().filter_map(|id| wiring.chosen(*id).ok()).collect();

    let Wiring { api, warnings, .. } = wiring;
    if let Err(error) = api.check_total_size(1) {
        diagnostics.push(error);
        return Api::default();
    }
    warnings.report(&api, diagnostics);
    api
}

struct Wiring<'a> {
    declarations: &'a Declarations,
    diagnostics: &'a Diagnostics,
    api: Api,
    known: Known,
    meter: Meter,
    warnings: Warnings,
}

/// What the conversion has learnt of Rust's side, for which the model has no place.
#[derive(Default)]
struct Known {
    items: HashMap<ItemId, Converted>,
    /// Enums with only the variants at some indexes, and without the enum's own markers.
    narrowed: HashMap<(ItemId, Vec<usize>), Outcome<Type>>,
    /// The items being converted, outermost first, each with the place of its use.
    open: Vec<(ItemId, Origin)>,
    /// Objects that stand for an enum, with the indexes of the variants that they allow.
    enums: HashMap<ObjectId, (ItemId, Vec<usize>)>,
    /// Objects that stand for a map with an enum for its keys.
    keyed_maps: HashSet<ObjectId>,
    /// Objects that serde decodes with `deny_unknown_fields`.
    closed: HashSet<ObjectId>,
    /// The Rust names of fields.
    field_names: HashMap<PropertyKey, String>,
    /// For each set of strings, by its origin and name.
    variant_names: HashMap<(Origin, String), IndexSet<VariantName>>,
    /// The fields that serde writes as null when they are `None`.
    writes_null: HashSet<Origin>,
    rewrites: HashMap<ObjectId, Option<Rewrite>>,
}

struct Converted {
    ty: Outcome<Type>,
    /// Those that apply wherever the item is used.
    warnings: Vec<WarningId>,
}

/// A Rust name, and its value unless it takes any string.
type VariantName = (String, Option<String>);

/// Tells a property from all others but its copies.
type PropertyKey = (Origin, String);

fn key_of(property: &Property) -> PropertyKey {
    (property.origin, property.name.clone())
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
fn try_all<T>(outcomes: impl IntoIterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    outcomes.into_iter().collect::<Vec<_>>().into_iter().collect()
}
