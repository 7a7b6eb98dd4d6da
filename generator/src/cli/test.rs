use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use crdsmith_schemas::Crd;

use super::{Session, count};
use crate::commands::test::{self, Cluster, Installer, Offline, Server, Suite};
use crate::config::DEFAULT_SET;
use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::input::cargo::Flags;
use crate::input::manifests;
use crate::project::Project;

/// Run suites of onCreate and onUpdate cases, offline or on a cluster
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith test tests/                               Offline, against the project around this folder
  crdsmith test tests/ --api config/crd              Against CRD files
  crdsmith test tests/ --kubeconfig kind.kubeconfig  On a cluster, in copies of the CRDs that are then removed")]
pub struct Args {
    /// Suite files, or folders of them
    #[arg(value_name = "SUITE", required = true)]
    suites: Vec<PathBuf>,
    /// A Cargo package or workspace, or CRD files or folders; repeatable [default: the project around this folder]
    #[arg(long, value_name = "PATH")]
    api: Vec<PathBuf>,
    /// Run on this cluster, through kubectl. Without it no cluster is used, whatever KUBECONFIG says
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    #[command(flatten)]
    cargo: Flags,
}

struct FeatureSet {
    name: String,
    gates: BTreeSet<String>,
    crds: Vec<Crd>,
}

/// A suite, and the CRD of one feature set that it runs against.
struct Job<'a> {
    suite: &'a Suite,
    set: &'a FeatureSet,
    crd: &'a Crd,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let suites = test::read(&args.suites, sources, diagnostics);
    diagnostics.stop_on_error()?;
    let project = session.open(&args.api, &args.cargo)?;
    let sets = feature_sets(&project, &suites, session)?;
    let (mut jobs, mut skipped) = (Vec::new(), 0);
    for suite in &suites {
        let own = jobs_of(suite, &sets, diagnostics);
        skipped += if own.is_empty() { suite.cases.len() } else { 0 };
        jobs.extend(own);
    }
    diagnostics.stop_on_error()?;
    manifests::require_installable(crds_of(&jobs), project.config.kubernetes, diagnostics)?;

    let ran = match &args.kubeconfig {
        None => run_jobs(&jobs, &mut Offline::new(project.config.kubernetes), diagnostics),
        Some(kubeconfig) => {
            let mut cluster = Cluster::new(kubeconfig.clone()).map_err(|error| diagnostics.fail(error))?;
            let ran = run_jobs(&jobs, &mut cluster, diagnostics);
            cluster.clean_up().map_err(|error| diagnostics.fail(error)).and(ran)
        }
    };
    let failed = ran?;

    let passed = jobs.iter().map(|job| job.suite.cases.len()).sum::<usize>() - failed;
    session.say(format!("{} passed, {failed} failed, {skipped} skipped", count(passed, "case")));
    session.record("passed", passed);
    session.record("failed", failed);
    session.record("skipped", skipped);
    Ok(())
}

fn feature_sets(project: &Project, suites: &[Suite], session: &Session) -> Result<Vec<FeatureSet>, Failed> {
    if project.is_loose_files {
        // CRD files do not say which gates made them, so a gate counts as on if a suite asks for it.
        let gates = suites.iter().flat_map(|suite| suite.gates.iter().cloned()).collect();
        return Ok(vec![FeatureSet {
            name: DEFAULT_SET.into(),
            gates,
            crds: project.crds(&session.sources, &session.diagnostics)?,
        }]);
    }
    let build = project.build(&session.sources, &session.diagnostics)?;
    let set = |(name, crds)| FeatureSet {
        gates: project.config.feature_sets.get(&name).cloned().unwrap_or_default(),
        name,
        crds,
    };
    Ok([(DEFAULT_SET.to_owned(), build.crds)].into_iter().chain(build.feature_sets).map(set).collect())
}

fn jobs_of<'a>(suite: &'a Suite, sets: &'a [FeatureSet], diagnostics: &Diagnostics) -> Vec<Job<'a>> {
    let name = &suite.crd_name;
    let job = |set: &'a FeatureSet| {
        Some(Job { suite, set, crd: set.crds.iter().find(|crd| crd.metadata.name == name.value)? })
    };
    let mut jobs: Vec<_> = sets.iter().filter(|set| suite.applies_to(&set.gates)).filter_map(job).collect();
    // Most CRDs are the same in every set.
    if jobs.len() > 1 {
        let mut seen = HashSet::new();
        jobs.retain(|job| seen.insert(job.crd.to_json()));
    }
    if !sets.iter().any(|set| job(set).is_some()) {
        let known = sets.iter().flat_map(|set| &set.crds).map(|crd| crd.metadata.name.as_str());
        let error = Diagnostic::error("unknown-crd", format!("the API has no CRD `{}`", name.value));
        diagnostics.push(error.at(name.origin).suggest(&name.value, known));
    } else if jobs.is_empty() {
        let message =
            format!("this suite is skipped: no feature set of its CRD has the gates {}", suite.gates.join(", "));
        diagnostics.push(Diagnostic::warning("skipped-suite", message).at(name.origin));
    }
    jobs
}

/// Each once, however many suites it has.
fn crds_of<'a>(jobs: &[Job<'a>]) -> impl Iterator<Item = &'a Crd> {
    let mut seen = HashSet::new();
    jobs.iter().map(|job| job.crd).filter(move |crd| seen.insert(std::ptr::from_ref(*crd)))
}

/// Gives the number of cases that failed.
fn run_jobs(jobs: &[Job], server: &mut dyn Server, diagnostics: &Diagnostics) -> Result<usize, Failed> {
    // A cluster holds back writes for a CRD's first seconds, so all of them start together.
    crds_of(jobs).try_for_each(|crd| server.install(crd)).map_err(|error| diagnostics.fail(error))?;
    let mut failed = 0;
    for Job { suite, set, crd } in jobs {
        let mut installer = Installer::new(server, crd);
        for case in &suite.cases {
            let Some(mut failure) = test::run(case, &mut installer).map_err(|error| diagnostics.fail(error))? else {
                continue;
            };
            if set.name != DEFAULT_SET {
                failure = failure.help(format!("this is in the feature set `{}`", set.name));
            }
            diagnostics.push(failure);
            failed += 1;
        }
    }
    Ok(failed)
}
