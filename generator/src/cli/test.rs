use std::path::PathBuf;

use super::release::ReleaseFlag;
use super::session::{Session, count};
use crate::commands::test::{self, CaseCounts};
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;
use crate::input::suites;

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
    pub suites: Vec<PathBuf>,
    /// A Cargo package or workspace, or CRD files or folders; repeatable [default: the project around this folder]
    #[arg(long, value_name = "PATH")]
    pub api: Vec<PathBuf>,
    /// Run on this cluster, through kubectl. Without it no cluster is used, whatever KUBECONFIG says
    #[arg(long, value_name = "FILE", conflicts_with = "kubernetes")]
    kubeconfig: Option<PathBuf>,
    #[command(flatten)]
    release: ReleaseFlag,
    #[command(flatten)]
    pub cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let suites = suites::read(&args.suites, sources, diagnostics);
    diagnostics.stop_on_error()?;
    let project = args.release.apply_to(session.open(&args.api, &args.cargo)?);
    let CaseCounts { passed, failed, skipped } =
        test::run(&project, &suites, args.kubeconfig.as_deref(), sources, diagnostics)?;

    session.say(format!("{} passed, {failed} failed, {skipped} skipped", count(passed, "case")));
    session.record("passed", passed);
    session.record("failed", failed);
    session.record("skipped", skipped);
    Ok(())
}
