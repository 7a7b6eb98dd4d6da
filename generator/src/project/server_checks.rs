//! Holds a build's CRDs to what the API server would say of them.

use crdsmith_schemas::{Crd, Finding, check};
use rayon::prelude::*;

use super::{Build, Project, builtin};
use crate::diagnostics::{Diagnostic, Diagnostics, Level};

impl Project {
    /// Checks the CRDs of every feature set, each alone and then together.
    pub fn check_as_server(&self, build: &Build, diagnostics: &Diagnostics) {
        diagnostics.extend(builtin::invalid_names(&build.api));
        let other_sets = build.feature_sets.iter().map(|(_, crds)| crds);
        let changed_by_gates = other_sets.clone().flatten().filter(|crd| !build.crds.contains(crd));
        let distinct: Vec<&Crd> = build.crds.iter().chain(changed_by_gates).collect();
        let release = self.config.kubernetes;
        let findings: Vec<_> = distinct.par_iter().map(|crd| check::check(crd, release)).collect();
        for (crd, findings) in distinct.into_iter().zip(findings) {
            findings.into_iter().for_each(|finding| report(build, crd, finding, diagnostics));
        }
        for crds in std::iter::once(&build.crds).chain(other_sets) {
            for (index, finding) in check::conflicts(crds) {
                report(build, &crds[index], finding, diagnostics);
            }
        }
    }
}

/// What the server accepts and then breaks on is an error in a CRD of our own making, unless it is allowed.
fn report(build: &Build, crd: &Crd, finding: Finding, diagnostics: &Diagnostics) {
    let is_our_breakage = finding.breaks() && build.declarations.declares(crd);
    let diagnostic = Diagnostic::from(finding).of_kind(&crd.spec.names.kind);
    if is_our_breakage && !diagnostics.is_allowed(&diagnostic) {
        let help = format!("to ship it as it is, add `[[allow]]` with `name = {:?}` to crdsmith.toml", diagnostic.name);
        diagnostics.push(diagnostic.level(Level::Error).help(help));
    } else {
        diagnostics.push(diagnostic);
    }
}
