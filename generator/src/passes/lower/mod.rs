//! Turns the [`Api`] into CRDs, whose structural schemas have every type inlined.

mod attempts;
mod condition;
mod description;
mod immutable;
mod lowering;
mod path;
mod schema;
mod unions;
mod versions;

use crdsmith_schemas::{Crd, Release};
use indexmap::IndexMap;

use crate::diagnostics::Diagnostics;
use crate::model::{Api, Kind};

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
