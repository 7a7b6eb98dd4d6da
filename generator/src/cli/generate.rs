use std::collections::BTreeSet;
use std::path::PathBuf;

use super::session::{Session, count};
use crate::commands::generate::Generation;
use crate::config::Output;
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;
use crate::input::project::Project;
use crate::model::Build;
use crate::output::Plan;
use crate::paths::{absolute, shown};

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
    pub selection: Selection,
}

/// The arguments that `generate` and `check` share.
#[derive(Debug, clap::Args)]
pub struct Selection {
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

impl Selection {
    pub fn project(&self, session: &Session) -> Result<Project, Failed> {
        let project = session.open(&self.paths, &self.cargo)?;
        Ok(Project { out: self.out.as_deref().map_or(project.out.clone(), absolute), ..project })
    }
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let project = Project { gives_advice: true, ..args.selection.project(session)? };
    let generation = Generation::new(&project, &args.selection.only, &session.sources, &session.diagnostics)?;
    let plan = generation.write(args.force, &session.diagnostics)?;

    report(&generation.build, &plan, session);
    // The process is about to end, which frees this memory at once and not node by node.
    std::mem::forget(generation);
    Ok(())
}

fn report(build: &Build, plan: &Plan<'_>, session: &Session) {
    let resources = build.api.kinds.iter().map(|kind| &kind.resource);
    let kinds: BTreeSet<String> =
        resources.map(|resource| format!("{} {}", resource.api_version(), resource.names.kind)).collect();
    let written: Vec<String> = plan.changes.iter().map(|change| shown(&change.path)).collect();
    let removed: Vec<String> = plan.orphans.iter().map(|path| shown(path)).collect();

    for kind in &kinds {
        session.say(format!("Generated {kind}"));
    }
    for path in &removed {
        session.say(format!("Removed {path}"));
    }
    let folder = plan.common_dir().map(|dir| format!(" in {}", shown(dir))).unwrap_or_default();
    session.say(format!("Wrote {}{folder}; {} already up to date", count(written.len(), "file"), plan.unchanged));
    session.record("kinds", Vec::from_iter(kinds));
    session.record("written", written);
    session.record("removed", removed);
}
