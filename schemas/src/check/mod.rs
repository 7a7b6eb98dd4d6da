//! Would the server accept this CRD, and would it then work?

mod conflicts;
mod conversion;
mod defaults;
mod json_path;
mod junctors;
mod naming;
mod place;
mod pointers;
mod size;
mod status;
mod structure;
mod topology;
mod traps;
mod versions;

pub use self::conflicts::conflicts;
use self::place::Place;
use crate::budget::Budget;
use crate::{Crd, Finding, Release, Schema, cel};

/// The names of the warnings for what the server accepts and then breaks on. Other warnings are advice.
pub const BREAKAGES: &[&str] = &[
    "bound-overflow",
    "cel-set-comparison",
    "column-path",
    "column-type",
    "default-refused-later",
    "empty-enum",
    "empty-range",
    "fractional-bound",
    "invalid-multiple-of",
    "name-conflict",
    "no-served-version",
    "nullable-enum",
    "scale-path",
    "set-of-objects",
    "status-on-create",
    "undeclared-required",
];

/// An error for all that a server of `release` refuses in `crd`, and a warning for what it takes but should not.
pub fn check(crd: &Crd, release: Release) -> Vec<Finding> {
    let mut findings = Budget::run("this CRD", crd.origin, |budget| {
        let size = size::Size::of(crd);
        // The server does not even read a request that is too large.
        let mut findings = if size.fits_a_request() { contents(crd, release, budget) } else { Vec::new() };
        findings.extend(size.finding());
        findings
    });
    for finding in &mut findings {
        finding.origin = finding.origin.or(crd.origin);
    }
    findings
}

fn contents(crd: &Crd, release: Release, budget: &Budget) -> Vec<Finding> {
    let mut findings = naming::check(crd);
    findings.extend(versions::check(crd));
    findings.extend(conversion::check(crd));
    for (version, root) in crd.spec.versions.iter().filter_map(|version| Some((version, version.root()?))) {
        findings.extend(schema(root, version.subresources.status.is_some(), release, budget));
        findings.extend(pointers::check(version, root, budget));
    }
    findings
}

/// Each stage builds on the one before, so one mistake gives one finding.
fn schema(root: &Schema, has_status: bool, release: Release, budget: &Budget) -> Vec<Finding> {
    let places = Place::all(root, budget);
    let affordable = || places.iter().take_while(|_| !budget.is_spent());
    let mut findings = Vec::new();
    structure::root(&places[0], has_status, &mut findings);
    for place in affordable() {
        structure::node(place, &mut findings);
        junctors::node(place, &mut findings);
        topology::node(place, &mut findings);
        traps::node(place, release, &mut findings);
    }
    if has_status {
        findings.extend(status::needed_on_create(root));
    }
    if !findings.iter().any(Finding::is_error) {
        findings.extend(cel::check_within(root, release, budget).into_iter().map(|found| found.finding));
    }
    if !findings.iter().any(Finding::is_error) {
        affordable().for_each(|place| findings.extend(budget.admit(defaults::node(place, release))));
    }
    findings
}
