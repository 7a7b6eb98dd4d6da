//! Checks whether the API server would accept a CRD, and whether the CRD would then work.

mod conflicts;
mod conversion;
mod defaults;
mod field_references;
mod json_path;
mod junctors;
mod naming;
mod node;
mod pitfalls;
mod releases;
mod size;
mod status;
mod structure;
mod topology;
mod versions;

pub use self::conflicts::conflicts;
pub use self::defaults::refusal_of_default;
use self::node::SchemaNode;
pub use self::releases::ReleaseFinding;
use crate::budget::Budget;
pub use crate::finding_names::BREAKAGES;
use crate::release::Server;
use crate::{Crd, Finding, Release, Releases, Schema, cel};

/// Checks `crd` as a server of `release` does when the CRD is installed.
///
/// An error is something that the server refuses. A warning is something that it accepts, but that is probably a
/// mistake.
///
/// ```
/// use crdsmith_schemas::check::check;
/// use crdsmith_schemas::{Crd, Release};
/// use serde_json::json;
///
/// let crd: Crd = serde_json::from_value(json!({
///     "metadata": {"name": "caches.example.com"},
///     "spec": {
///         "group": "example.com",
///         "names": {"kind": "Cache", "plural": "caches"},
///         "scope": "Cluster",
///         "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {
///             "type": "object",
///             "properties": {"hosts": {"type": "array"}},
///         }}}],
///     },
/// }))?;
///
/// let findings = check(&crd, Release::default());
/// assert_eq!((findings[0].name, findings[0].path.as_str()), ("missing-items", "hosts"));
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn check(crd: &Crd, release: Release) -> Vec<Finding> {
    check_as(crd, &Server::new(release))
}

/// Does what [`check`] does for each of `releases`, and says of each finding on which of them it holds.
pub fn check_on(crd: &Crd, releases: Releases) -> Vec<ReleaseFinding> {
    releases::merge(releases.results(|server| check_as(crd, server)))
}

fn check_as(crd: &Crd, server: &Server) -> Vec<Finding> {
    let mut findings = Budget::run("this CRD", crd.origin, |budget| {
        let size = size::CrdSize::of(crd);
        // The server does not even read a request that is too large.
        let mut findings = if size.fits_a_request() { contents(crd, server, budget) } else { Vec::new() };
        findings.extend(size.finding());
        findings
    });
    for finding in &mut findings {
        finding.origin = finding.origin.or(crd.origin);
    }
    findings
}

fn contents(crd: &Crd, server: &Server, budget: &Budget) -> Vec<Finding> {
    let mut findings = naming::check(crd, server);
    findings.extend(versions::check(crd, server));
    findings.extend(conversion::check(crd, server));
    for (version, root) in crd.spec.versions.iter().filter_map(|version| Some((version, version.root()?))) {
        findings.extend(schema(root, version.subresources.status.is_some(), server, budget));
        findings.extend(field_references::check(version, root, server, budget));
    }
    findings
}

/// Checks one schema in stages. A stage runs only if those before it found no error, so one mistake gives one finding.
fn schema(root: &Schema, has_status: bool, server: &Server, budget: &Budget) -> Vec<Finding> {
    let nodes = SchemaNode::all(root, server, budget);
    let within_budget = || nodes.iter().take_while(|_| !budget.is_spent());
    let mut findings = Vec::new();
    structure::root(&nodes[0], has_status, &mut findings);
    for node in within_budget() {
        structure::check(node, &mut findings);
        junctors::check(node, &mut findings);
        topology::check(node, &mut findings);
        pitfalls::check(node, &mut findings);
    }
    if has_status {
        findings.extend(status::needed_on_create(root));
    }
    if !findings.iter().any(Finding::is_error) {
        findings.extend(cel::check_within(root, server, budget).into_iter().map(|found| found.finding));
    }
    if !findings.iter().any(Finding::is_error) {
        for node in within_budget() {
            findings.extend(budget.admit(defaults::check(node)));
        }
    }
    findings
}
