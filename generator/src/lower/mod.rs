//! The model in, CRDs with inlined structural schemas out.

use std::collections::BTreeSet;

use crdsmith_schemas::{Crd, Release};

use crate::diagnostics::Diagnostics;
use crate::model::Api;

/// One CRD for each kind that is not built in, with all its versions, as it is when just these gates are on.
pub fn crds(_api: &Api, _gates: &BTreeSet<String>, _release: Release, _diagnostics: &Diagnostics) -> Vec<Crd> {
    Vec::new() // SKELETON
}
