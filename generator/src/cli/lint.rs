use std::path::PathBuf;

use super::{Session, count};
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;
use crate::input::manifests;
use crate::project::{Build, Project};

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
    paths: Vec<PathBuf>,
    #[command(flatten)]
    cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let project = session.open(&args.paths, &args.cargo)?;
    let crds = if project.is_loose_files {
        lint_files(&project, session)?
    } else {
        let build = project.build(sources, diagnostics)?;
        project.check_as_server(&build, diagnostics);
        build.crds.len()
    };

    let verdict = if diagnostics.has_errors() { "found errors" } else { "found no error" };
    session.say(format!(
        "Checked {} as Kubernetes {} would, and {verdict}",
        count(crds, "CRD"),
        project.config.kubernetes
    ));
    session.record("crds", crds);
    Ok(())
}

/// Gives the number of CRDs. One that the server cannot decode is a finding, so this is not [`Project::build`].
fn lint_files(project: &Project, session: &Session) -> Result<usize, Failed> {
    let Session { sources, diagnostics, .. } = session;
    let objects = manifests::read_crd_objects(&project.crd_files, sources, diagnostics);
    // An unreadable file fails the run, but the CRDs of the others are still checked.
    let readable = diagnostics.stop_on_error();
    let build = Build { crds: manifests::decode_crds(&objects, diagnostics), ..Build::default() };
    project.check_as_server(&build, diagnostics);
    readable.map(|()| objects.len())
}
