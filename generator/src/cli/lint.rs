use std::path::PathBuf;

use super::release::ReleaseFlag;
use super::session::{Session, count};
use crate::commands::lint::{self, KindCounts};
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;

/// Ask whether the API server would accept these CRDs, and what it would accept but break on
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith lint                                  The CRDs of the project around this folder
  crdsmith lint config/crd                       CRD files from any generator
  helm template chart | crdsmith lint -          The CRDs on standard input
  crdsmith lint crds --kubernetes 1.37           As that release alone would")]
pub struct Args {
    /// A Cargo package or workspace, or CRD files and folders [default: the project around this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    release: ReleaseFlag,
    #[command(flatten)]
    pub cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let project = args.release.apply_to(session.open(&args.paths, &args.cargo)?);
    let KindCounts { crds, published } = lint::run(&project, &session.sources, &session.diagnostics)?;

    let verdict = if session.diagnostics.has_errors() { "found errors" } else { "found no error" };
    let releases = project.config.releases();
    session.say(format!("Checked {} as Kubernetes {releases} would, and {verdict}", count(crds, "CRD")));
    if published > 0 {
        session
            .say(format!("Left out {} without a CRD: nothing is installed for such a kind", count(published, "kind")));
    }
    session.record("crds", crds);
    Ok(())
}
