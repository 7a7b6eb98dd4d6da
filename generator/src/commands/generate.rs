//! `crdsmith generate` and `crdsmith check`, which make the same files and then write or compare them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Output;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Sources};
use crate::input::manifests;
use crate::input::project::Project;
use crate::model::Build;
use crate::output::{Outputs, Ownership, Plan, kept_files};
use crate::paths::{real, shown};
use crate::{pipeline, progress};

/// A project's files, before the disk is looked at.
pub struct Generation<'a> {
    project: &'a Project,
    pub build: Build,
    outputs: Outputs,
    /// The real paths of the files that the output is made from.
    inputs: BTreeSet<PathBuf>,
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
        Ok(Self { project, build, outputs, inputs: inputs_of(project, sources) })
    }

    /// Compares the files with the disk.
    pub fn plan(&self, diagnostics: &Diagnostics) -> Result<Plan<'_>, Failed> {
        let mut plan = Plan::new(&self.outputs.folders, &self.outputs.territories, &self.project.out, diagnostics);
        let changed = plan.changes.iter().map(|change| change.path.as_path());
        diagnostics.extend(changed.filter(|path| self.inputs.contains(&real(path))).map(refuse_input));
        diagnostics.stop_on_error()?;
        plan.orphans = self.removable(plan.orphans, diagnostics);
        Ok(plan)
    }

    /// Returns the orphans that may be removed, and warns of those that stay.
    fn removable(&self, mut orphans: Vec<PathBuf>, diagnostics: &Diagnostics) -> Vec<PathBuf> {
        orphans.retain(|path| !self.inputs.contains(&real(path)));
        if orphans.is_empty() {
            return orphans;
        }
        let ownership = Ownership::new(&self.project.config, &self.project.out, &self.build);
        let own = ownership.own(orphans, &self.outputs.territories, diagnostics);
        if diagnostics.has_unread_input() || self.reads_part_of_project() {
            diagnostics.extend(kept_files(&own, "input that was not read may still need"));
            return Vec::new();
        }
        own
    }

    /// Returns whether the command line names only some of the project's `crd-files`, or files among its output.
    fn reads_part_of_project(&self) -> bool {
        let Project { config, crd_files, is_loose_files, .. } = self.project;
        let named: Vec<PathBuf> = crd_files.iter().map(|path| real(path)).collect();
        let is_named = |path: &PathBuf| named.iter().any(|input| real(&config.root.join(path)).starts_with(input));
        let crds_dir = real(&self.project.dir_of(Output::Crds));
        *is_loose_files
            && (!config.crd_files.iter().all(is_named) || named.iter().any(|input| input.parent() == Some(&crds_dir)))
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

/// Lists the CRD files that a run has read, and the files that its `crd-command` names.
fn inputs_of(project: &Project, sources: &Sources) -> BTreeSet<PathBuf> {
    let (config, sources) = (&project.config, sources.all());
    let own_output = manifests::OwnOutput::new(&project.crd_files, config, &project.out);
    let is_named = |path: &Path| project.crd_files.iter().any(|input| path.starts_with(input));
    let read = sources.iter().filter(|source| is_named(&source.path) && !own_output.holds(source));
    let arguments = config.crd_command.iter().map(|argument| config.root.join(argument));
    let redirected = is_named(manifests::STANDARD_INPUT.as_ref()).then(|| PathBuf::from("/dev/stdin"));
    read.map(|source| source.path.clone()).chain(arguments).chain(redirected).map(|path| real(&path)).collect()
}

fn refuse_input(path: &Path) -> Diagnostic {
    Diagnostic::of(Code::OutputClash, format!("{} is an input, and an output would replace it", shown(path)))
        .in_file(path)
        .help("write elsewhere with `--out` or that output's `dir`, or leave the output out with `--only` or `outputs`")
}
