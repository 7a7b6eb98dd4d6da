//! `crdsmith generate` and `crdsmith check`, which make the same files and then write or compare them.

use crate::config::Output;
use crate::diagnostics::{Diagnostics, Failed, Sources};
use crate::input::project::Project;
use crate::model::Build;
use crate::output::{Outputs, Plan};
use crate::{pipeline, progress};

/// A project's files, before the disk is looked at.
pub struct Generation<'a> {
    project: &'a Project,
    pub build: Build,
    outputs: Outputs,
}

impl<'a> Generation<'a> {
    /// Makes the outputs in `only`, or if that is empty, those that `crdsmith.toml` asks for.
    pub fn new(
        project: &'a Project,
        only: &[Output],
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) -> Result<Self, Failed> {
        let wanted = project.outputs_to_write(only);
        let build = pipeline::build(project, &wanted, sources, diagnostics)?;
        pipeline::check_as_server(project, &build, &wanted, diagnostics);
        diagnostics.stop_on_error()?;
        let outputs =
            progress::during("Generating the outputs", || pipeline::emit(project, &build, &wanted, diagnostics))?;
        Ok(Self { project, build, outputs })
    }

    /// Compares the files with the disk.
    pub fn plan(&self, diagnostics: &Diagnostics) -> Result<Plan<'_>, Failed> {
        let plan = Plan::new(&self.outputs.folders, &self.outputs.territories, &self.project.out, diagnostics);
        diagnostics.stop_on_error().map(|()| plan)
    }

    /// Brings the disk up to date, and returns what that took.
    pub fn write(&self, force: bool, diagnostics: &Diagnostics) -> Result<Plan<'_>, Failed> {
        // Two runs at once take turns. Where a folder cannot be locked, each file is still replaced whole.
        let lock = || std::fs::File::open(&self.project.config.root).and_then(|root| root.lock().map(|()| root));
        let _turn = progress::during("Waiting for another run of crdsmith", lock);
        let plan = self.plan(diagnostics)?;
        plan.carry_out(force, diagnostics).map(|()| plan)
    }
}
