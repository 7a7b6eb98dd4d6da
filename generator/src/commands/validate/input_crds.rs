//! The CRDs among the objects that are validated.

use std::collections::HashMap;

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, Releases};

use super::Tally;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level};
use crate::input::manifests;
use crate::passes::server_checks;

/// Gives each CRD its verdict, and returns those that the server installs. `lint` has the advice on them.
pub fn install(objects: Vec<Node>, releases: Releases, tally: &mut Tally, diagnostics: &Diagnostics) -> Vec<Crd> {
    let count = objects.len();
    let decode = |object: Node| manifests::decode_crds(&[object], diagnostics);
    let mut crds: Vec<Crd> = objects.into_iter().flat_map(decode).collect();
    let mut refused = Vec::new();
    for objection in server_checks::objections(&Vec::from_iter(&crds), releases) {
        let is_error = objection.diagnostic.level == Level::Error;
        refused.extend(is_error.then_some(objection.crd.origin));
        diagnostics.extend((is_error || objection.diagnostic.is(Code::LaterRelease)).then_some(objection.diagnostic));
    }
    crds.retain(|crd| !refused.contains(&crd.origin));
    tally.valid += crds.len();
    tally.invalid += count - crds.len();
    diagnostics.extend(differing_copies(&crds));
    crds
}

/// Warns of each CRD that is not used, because an earlier one has its kind and other versions.
fn differing_copies(crds: &[Crd]) -> Vec<Diagnostic> {
    let mut first = HashMap::new();
    let differing = crds.iter().filter_map(|crd| {
        let (group, kind) = (&crd.spec.group, &crd.spec.names.kind);
        let used: &Crd = first.entry((group, kind)).or_insert(crd);
        (!std::ptr::eq(used, crd) && used.to_json()["spec"] != crd.to_json()["spec"]).then(|| {
            let message = format!("the input has two CRDs for `{kind}` that differ, and its objects go by the first");
            let warning = Diagnostic::of(Code::SkippedInput, message).level(Level::Warning).at(crd.origin);
            warning.related(used.origin, "the first").help("validate each with its own objects, or use `--exclude`")
        })
    });
    differing.collect()
}
