use std::path::PathBuf;

use super::session::{Session, count};
use crate::commands::lint;
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;

/// Ask whether the API server would accept these CRDs, and what it would accept but break on
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith lint                                  The CRDs of the project around this folder
  crdsmith lint config/crd                       CRD files from any generator
  helm template chart | crdsmith lint -          The CRDs on standard input")]
pub struct Args {
    /// A Cargo package or workspace, or CRD files and folders [default: the project around this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let project = session.open(&args.paths, &args.cargo)?;
    let crds = lint::run(&project, &session.sources, &session.diagnostics)?;

    let verdict = if session.diagnostics.has_errors() { "found errors" } else { "found no error" };
    let release = project.config.kubernetes;
    session.say(format!("Checked {} as Kubernetes {release} would, and {verdict}", count(crds, "CRD")));
    session.record("crds", crds);
    Ok(())
}
