use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Session, count};
use crate::config::Output;
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;
use crate::output::Plan;
use crate::paths::{absolute, shown};
use crate::progress;
use crate::project::{Build, Outputs, Project};

/// Write the outputs that have changed, and remove those that are no longer generated
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith generate                                All four outputs, in generated/
  crdsmith generate --only crds,docs -p my-api     Two of them, for one package
  crdsmith generate config/crd --only terraform    A provider from CRD files")]
pub struct Args {
    /// Overwrite files that crdsmith did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    job: Job,
}

/// The arguments that `generate` and `check` share.
#[derive(Debug, clap::Args)]
pub struct Job {
    /// A Cargo package or workspace, or CRD files and folders [default: the project around this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The folder of the outputs [default: generated]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Only these outputs, separated by commas
    #[arg(long, value_name = "OUTPUTS", value_delimiter = ',')]
    pub only: Vec<Output>,
    #[command(flatten)]
    pub cargo: Flags,
}

impl Job {
    pub fn project(&self, session: &Session) -> Result<Project, Failed> {
        let project = session.open(&self.paths, &self.cargo)?;
        Ok(Project { out: self.out.as_deref().map_or(project.out.clone(), absolute), ..project })
    }

    pub fn make(&self, project: &Project, session: &Session) -> Result<(Build, Outputs), Failed> {
        let diagnostics = &session.diagnostics;
        let build = progress::during("Building the schemas", || project.build(&session.sources, diagnostics))?;
        progress::during("Checking the CRDs", || project.check_as_server(&build, diagnostics));
        diagnostics.stop_on_error()?;
        let outputs = progress::during("Generating the outputs", || project.outputs(&build, &self.only, diagnostics))?;
        Ok((build, outputs))
    }
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let project = Project { gives_advice: true, ..args.job.project(session)? };
    let (build, outputs) = args.job.make(&project, session)?;

    // Two runs at once take turns. Where a folder cannot be locked, each file is still replaced whole.
    let lock = || std::fs::File::open(&project.config.root).and_then(|root| root.lock().map(|()| root));
    let _turn = progress::during("Waiting for another run of crdsmith", lock);
    let plan = Plan::new(&outputs.folders, &outputs.territories, &project.out, &session.diagnostics);
    session.diagnostics.stop_on_error()?;
    plan.carry_out(args.force, &session.diagnostics)?;

    report(&build, &plan, session);
    // The process is about to end, which frees this memory at once and not node by node.
    std::mem::forget(build);
    Ok(())
}

fn report(build: &Build, plan: &Plan<'_>, session: &Session) {
    let resources = build.api.kinds.iter().map(|kind| &kind.resource);
    let kinds: BTreeSet<String> = resources.map(|it| format!("{} {}", it.api_version(), it.names.kind)).collect();
    let written: Vec<String> = plan.changes.iter().map(|change| shown(&change.path)).collect();
    let removed: Vec<String> = plan.orphans.iter().map(|path| shown(path)).collect();

    kinds.iter().for_each(|kind| session.say(format!("Generated {kind}")));
    removed.iter().for_each(|path| session.say(format!("Removed {path}")));
    let place = plan.common_dir().map(|dir| format!(" in {}", shown(dir))).unwrap_or_default();
    session.say(format!("Wrote {}{place}; {} already up to date", count(written.len(), "file"), plan.unchanged));
    session.record("kinds", Vec::from_iter(kinds));
    session.record("written", written);
    session.record("removed", removed);
}
