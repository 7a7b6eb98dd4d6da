//! What the API server would say of CRDs. Every command that asks goes through [`objections`].

use std::borrow::Cow;
use std::collections::HashSet;

use crdsmith_schemas::check::ReleaseFinding;
use crdsmith_schemas::{Crd, Finding, Release, Releases, Severity, check};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::{version_drift, version_losses};
use crate::config::helm::holds_placeholder;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level};
use crate::model::Build;

/// The annotation that a CRD in a Kubernetes group needs. Its value must be a URL or start with "unapproved".
const APPROVAL: &str = "api-approved.kubernetes.io";

/// One thing that the server refuses in a CRD, or accepts and then breaks on, or that is unwise.
pub struct Objection<'a> {
    pub crd: &'a Crd,
    pub diagnostic: Diagnostic,
    /// The oldest release accepts the CRD, but something stops working, or a later release refuses it.
    pub breaks: bool,
}

impl<'a> Objection<'a> {
    fn new(crd: &'a Crd, finding: Finding) -> Self {
        Self {
            crd,
            breaks: finding.breaks(),
            diagnostic: Diagnostic::from(finding).of_kind_in(&crd.spec.group, &crd.spec.names.kind),
        }
    }

    /// Names the releases of a fault that only some of `all` have. Advice counts only if it holds on the oldest.
    fn among(all: Releases, crd: &'a Crd, ReleaseFinding { mut finding, releases }: ReleaseFinding) -> Option<Self> {
        let is_fault = finding.is_error() || finding.breaks();
        if is_fault && releases != all && finding.name != Code::CelTooNew.name() {
            finding.message = format!("on Kubernetes {releases}, {}", finding.message);
        }
        if releases.oldest == all.oldest {
            return Some(Self::new(crd, finding));
        }
        let later = Finding { name: Code::LaterRelease.name(), severity: Severity::Warning, ..finding };
        is_fault.then(|| Self { breaks: true, ..Self::new(crd, later) })
    }
}

/// Checks each CRD on its own. A kind that is never installed has nothing to object to.
pub fn objections<'a>(crds: &[&'a Crd], releases: Releases) -> impl Iterator<Item = Objection<'a>> {
    let check = |crd: &&Crd| match crd.published() {
        Some(_) => Vec::new(),
        None => check::check_on(&without_helm_values(crd), releases),
    };
    let findings: Vec<_> = crds.par_iter().map(check).collect();
    crds.iter().zip(findings).flat_map(move |(crd, findings)| {
        findings.into_iter().filter_map(move |finding| Objection::among(releases, crd, finding))
    })
}

/// Checks that CRDs can be installed together.
pub fn conflicts<'a>(crds: &[&'a Crd]) -> impl Iterator<Item = Objection<'a>> {
    let crds = Vec::from_iter(crds.iter().copied().filter(|crd| crd.published().is_none()));
    check::conflicts(crds.iter().copied()).into_iter().map(move |(index, finding)| Objection::new(crds[index], finding))
}

/// Fails on a CRD that the server refuses, since there is then no verdict on its objects.
pub fn require_installable(crds: &[&Crd], release: Release, diagnostics: &Diagnostics) -> Result<(), Failed> {
    let mut result = Ok(());
    for Objection { diagnostic, .. } in objections(crds, release.into()) {
        if diagnostic.level == Level::Error {
            result = Err(diagnostics.fail(diagnostic));
        }
    }
    result
}

/// Checks every CRD that is shipped, in every feature set and destination.
///
/// `embeds_crds` says that an output holds the CRDs as they are before any destination edits them.
pub fn check_build(build: &Build, releases: Releases, embeds_crds: bool, diagnostics: &Diagnostics) {
    let all = build.all_crds();
    let mut bundles: Vec<Vec<&Crd>> = Vec::new();
    let mut unchecked = HashSet::new();
    for set in all.destinations.iter().flat_map(|destination| &destination.sets) {
        let crds = all.written(set);
        let of_helm = crds.iter().zip(&set.crds).filter(|(_, written)| written.depends_on_helm);
        unchecked.extend(of_helm.map(|(crd, _)| std::ptr::from_ref(*crd)));
        bundles.push(crds);
    }
    let written = bundles.concat();
    for (name, unedited) in all.sets() {
        bundles.push(if embeds_crds { unedited.iter().collect() } else { all.installed(name) });
    }

    let mut distinct: Vec<&Crd> = Vec::new();
    for &crd in bundles.iter().flatten() {
        if crd.published().is_none() && !unchecked.contains(&std::ptr::from_ref(crd)) && !distinct.contains(&crd) {
            distinct.push(crd);
        }
    }
    let of_versions = |crd: &&Crd| [version_losses::warnings(crd), version_drift::warnings(crd, |_| true)].concat();
    diagnostics.extend(distinct.iter().flat_map(of_versions).collect::<IndexSet<_>>());
    let together = bundles.iter().flat_map(|crds| conflicts(crds));
    let mut reported = HashSet::new();
    for objection in objections(&distinct, releases).chain(together) {
        if !reported.insert(objection.diagnostic.clone()) {
            continue;
        }
        let is_only_embedded = embeds_crds && !written.contains(&objection.crd);
        let diagnostic = at_shipping_level(objection, build, diagnostics);
        diagnostics.push(match is_only_embedded && diagnostic.level == Level::Error {
            true => {
                diagnostic.help("the Rust and Terraform outputs hold this CRD without the edits of any destination")
            }
            false => diagnostic,
        });
    }
}

/// What the server accepts and then breaks on is an error in a CRD made from Rust, unless it is allowed.
fn at_shipping_level(objection: Objection<'_>, build: &Build, diagnostics: &Diagnostics) -> Diagnostic {
    let Objection { crd, diagnostic, breaks } = objection;
    if !breaks || !build.declarations.declares(crd) || diagnostics.is_allowed(&diagnostic) {
        return diagnostic;
    }
    let help = format!("to ship it as it is, add `[[allow]]` with `name = {:?}` to crdsmith.toml", diagnostic.name);
    diagnostic.level(Level::Error).help(help)
}

/// A placeholder is a valid label or name, but no valid URL, path or certificate.
fn without_helm_values(crd: &Crd) -> Cow<'_, Crd> {
    let mut crd = Cow::Borrowed(crd);
    if crd
        .spec
        .conversion
        .as_ref()
        .is_some_and(|conversion| holds_placeholder(&serde_json::json!(conversion).to_string()))
    {
        crd.to_mut().spec.conversion = None;
    }
    if crd.metadata.annotations.get(APPROVAL).is_some_and(|value| holds_placeholder(value)) {
        crd.to_mut().metadata.annotations.insert(APPROVAL.to_owned(), "unapproved".to_owned());
    }
    crd
}
