//! The model in, CRDs with inlined structural schemas out.

mod attempts;
mod condition;
mod description;
mod feature_sets;
mod immutable;
mod losses;
mod schema;
mod unions;
mod versions;

use std::collections::BTreeSet;

use crdsmith_schemas::{Crd, Release};
use indexmap::IndexMap;

pub use feature_sets::check_gates;

use crate::diagnostics::Diagnostics;
use crate::model::{Api, Kind};

/// One CRD for each kind that is not built in, with all its versions, as it is when just these gates are on.
pub fn crds(api: &Api, gates: &BTreeSet<String>, release: Release, diagnostics: &Diagnostics) -> Vec<Crd> {
    let api = api.with_gates(gates);
    let mut kinds: IndexMap<_, Vec<&Kind>> = IndexMap::new();
    for kind in api.kinds.iter().filter(|kind| !kind.resource.builtin) {
        kinds.entry((&kind.resource.group, &kind.resource.names.kind)).or_default().push(kind);
    }
    let crds = kinds.values().filter_map(|versions| {
        let crd = versions::crd(versions, |kind| schema::root(&api, kind, release, diagnostics), diagnostics).ok()?;
        diagnostics.extend(losses::warnings(&crd));
        Some(crd)
    });
    crds.collect()
}
