//! `crdsmith test`: runs suites of creates and updates against the CRDs of each feature set.

mod case;
mod cluster;
mod installer;
mod kubectl;
mod offline;
mod server;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crdsmith_schemas::Crd;

pub use self::case::run as run_case;
pub use self::cluster::Cluster;
pub use self::installer::Installer;
pub use self::offline::Offline;
pub use self::server::{Answer, Server};
use super::conversion::OfflineWebhook;
use crate::config::checks;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Sources};
use crate::input::project::Project;
use crate::input::suites::Suite;
use crate::model::{Build, DEFAULT_SET};
use crate::passes::server_checks;
use crate::pipeline;

/// How many cases ended in each way.
pub struct CaseCounts {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

/// A suite, and the CRD of one feature set that it runs against.
struct SuiteRun<'a> {
    suite: &'a Suite,
    set: &'a str,
    crd: &'a Crd,
}

/// Runs the suites on the cluster of `kubeconfig`, or else offline.
pub fn run(
    project: &Project,
    suites: &[Suite],
    kubeconfig: Option<&Path>,
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> Result<CaseCounts, Failed> {
    let build = pipeline::build_or_load(project, sources, diagnostics)?;
    // CRD files do not say which gates made them, so a gate counts as on if a suite asks for it.
    let asked_for: BTreeSet<String> = suites.iter().flat_map(|suite| suite.gates.iter().cloned()).collect();
    let gates_of = |set: &str| if project.is_loose_files { asked_for.clone() } else { project.config.gates_of(set) };
    let (mut runs, mut skipped) = (Vec::new(), 0);
    for suite in suites {
        let mut own = runs_of(suite, &build);
        if own.is_empty() {
            diagnostics.push(checks::explain_unselected(
                unknown_crd(suite, &build),
                &project.config,
                &build.unselected,
            ));
            continue;
        }
        own.retain(|run| suite.applies_to(&gates_of(run.set)));
        if own.is_empty() {
            let message =
                format!("this suite is skipped: no feature set of its CRD has the gates {}", suite.gates.join(", "));
            let help = "turn those gates on in one of the `[feature-sets]` of crdsmith.toml";
            diagnostics.push(Diagnostic::of(Code::SkippedSuite, message).at(suite.crd_name.origin).help(help));
            skipped += suite.cases.len();
        }
        runs.extend(without_repeats(own));
    }
    diagnostics.stop_on_error()?;
    let release = project.config.releases().oldest;
    server_checks::require_installable(&crds_of(&runs), release, diagnostics)?;

    let webhook = OfflineWebhook::new(&build);
    let failed = match kubeconfig {
        None => {
            let mut offline = Offline::with_webhook(release, webhook.clone());
            run_all(&runs, &mut offline, &webhook, diagnostics)?
        }
        Some(kubeconfig) => {
            let mut cluster = Cluster::new(kubeconfig.to_owned()).map_err(|error| diagnostics.fail(error))?;
            let failed = run_all(&runs, &mut cluster, &webhook, diagnostics);
            cluster.clean_up().map_err(|error| diagnostics.fail(error)).and(failed)?
        }
    };
    let passed = runs.iter().map(|run| run.suite.cases.len()).sum::<usize>() - failed;
    Ok(CaseCounts { passed, failed, skipped })
}

/// Pairs a suite with its CRD in each feature set that has it.
fn runs_of<'a>(suite: &'a Suite, build: &'a Build) -> Vec<SuiteRun<'a>> {
    let in_set = |(set, _)| {
        let crd = build.all_crds().installed(set).into_iter().find(|crd| crd.metadata.name == suite.crd_name.value)?;
        Some(SuiteRun { suite, set, crd })
    };
    build.sets().filter_map(in_set).collect()
}

/// Most CRDs are the same in every feature set, and a suite runs on each form only once.
fn without_repeats(mut runs: Vec<SuiteRun<'_>>) -> Vec<SuiteRun<'_>> {
    if runs.len() > 1 {
        let mut seen = HashSet::new();
        runs.retain(|run| seen.insert(run.crd.to_json()));
    }
    runs
}

fn unknown_crd(suite: &Suite, build: &Build) -> Diagnostic {
    let name = &suite.crd_name;
    let known = build.sets().flat_map(|(set, _)| build.all_crds().installed(set)).map(|crd| crd.metadata.name.as_str());
    let error = Diagnostic::of(Code::UnknownCrd, format!("the API has no CRD `{}`", name.value));
    error.at(name.origin).suggest(&name.value, known)
}

/// Lists each CRD once, however many suites it has.
fn crds_of<'a>(runs: &[SuiteRun<'a>]) -> Vec<&'a Crd> {
    let mut seen = HashSet::new();
    runs.iter().map(|run| run.crd).filter(|crd| seen.insert(std::ptr::from_ref(*crd))).collect()
}

/// Returns the number of cases that failed.
fn run_all(
    runs: &[SuiteRun<'_>],
    server: &mut dyn Server,
    webhook: &OfflineWebhook,
    diagnostics: &Diagnostics,
) -> Result<usize, Failed> {
    // A cluster holds back writes for a CRD's first seconds, so all of them start together.
    for crd in crds_of(runs) {
        server.install(crd).map_err(|error| diagnostics.fail(error))?;
    }
    let mut failed = 0;
    for SuiteRun { suite, set, crd } in runs {
        let mut installer = Installer::new(server, crd);
        installer.webhook = webhook.clone();
        for case in &suite.cases {
            let Some(mut failure) = run_case(case, &mut installer).map_err(|error| diagnostics.fail(error))? else {
                continue;
            };
            if *set != DEFAULT_SET {
                failure = failure.help(format!("this is in the feature set `{set}`"));
            }
            diagnostics.push(failure);
            failed += 1;
        }
    }
    Ok(failed)
}
