//! The model in, CRDs with inlined structural schemas out.

mod attempts;
mod condition;
mod description;
mod feature_sets;
mod immutable;
mod schema;
mod unions;
mod versions;

use std::collections::BTreeSet;

use crdsmith_schemas::{Crd, Release};
use indexmap::IndexMap;

pub use feature_sets::check_gates;

use crate::diagnostics::Diagnostics;
use crate::model::{Api, Kind};

/// Filters by `gates`, lowers and checks for version losses in one call.
pub fn crds(api: &Api, gates: &BTreeSet<String>, release: Release, diagnostics: &Diagnostics) -> Vec<Crd> {
    let crds = to_crds(&api.with_gates(gates), release, diagnostics);
    super::version_losses::check(&crds, diagnostics);
    crds
}

/// Returns one CRD, with all its versions, for each kind that is not built in.
///
/// Lowering ignores gates, so `api` is that of one feature set: see [`Api::with_gates`].
pub fn to_crds(api: &Api, release: Release, diagnostics: &Diagnostics) -> Vec<Crd> {
    let mut kinds: IndexMap<_, Vec<&Kind>> = IndexMap::new();
    for kind in api.kinds.iter().filter(|kind| !kind.resource.builtin) {
        kinds.entry((&kind.resource.group, &kind.resource.names.kind)).or_default().push(kind);
    }
    let root_schema = |kind: &Kind| schema::root(api, kind, release, diagnostics);
    kinds.values().filter_map(|versions| versions::crd(versions, root_schema, diagnostics).ok()).collect()
}
