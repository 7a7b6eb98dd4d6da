//! Reads a project's kinds: from Rust source, from CRD files, and from its `crd-command`.

use std::process::{Command, Stdio};

use crdsmith_schemas::manifest::{Data, Node, Quota};
use crdsmith_schemas::{Crd, core_types};

use super::Project;
use crate::config::{Output, checks};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Sources};
use crate::input::cargo::Workspace;
use crate::input::rust::{self, RustInput};
use crate::input::{manifests, openapi};
use crate::model::GroupKind;
use crate::model::declared::Declarations;
use crate::progress;

/// The kinds that the settings select.
pub struct ProjectInput {
    pub rust: Declarations,
    pub crds: Vec<Crd>,
    /// The kinds that `groups`, `kinds` or `exclude-kinds` leaves out.
    pub unselected: Vec<GroupKind>,
}

impl Project {
    pub(crate) fn read(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<ProjectInput, Failed> {
        let workspace = self.workspace().map_err(|error| diagnostics.fail(error))?;
        // The CRDs come first, since the reader of Rust leaves to them the kinds that macros declare.
        let mut crds = self.crds_of_files(sources, diagnostics);
        crds.extend(self.kinds_of_spec_schemas(sources, diagnostics));
        let printed = self.crds_of_command(sources, diagnostics);
        diagnostics.stop_on_error()?;
        let given = crds.iter().chain(&printed).map(|crd| (crd.spec.group.clone(), crd.spec.names.kind.clone()));
        let given: Vec<GroupKind> = given.collect();
        let RustInput { declarations: rust, hidden } = match &workspace {
            Some(workspace) => self.read_rust(workspace, &given, sources, diagnostics)?,
            None => RustInput::default(),
        };
        crds.extend(printed.into_iter().filter(|crd| !rust.declares(crd)));

        let mut seen = [&rust.seen[..], &given].concat();
        let nameable = [&seen[..], &hidden].concat();
        checks::against_input(&self.config, &nameable, || self.kinds_in_dependencies(sources), diagnostics)?;
        crds.retain(|crd| self.config.selects(&crd.spec.group, &crd.spec.names.kind));
        seen.retain(|(group, kind)| !self.config.selects(group, kind));
        Ok(ProjectInput { rust, crds, unselected: seen })
    }

    /// Reads every CRD in the project's CRD files, selected or not.
    pub(crate) fn read_crd_files(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Vec<Crd>, Failed> {
        let crds = manifests::read_crds(&self.crd_files, sources, diagnostics);
        diagnostics.stop_on_error().map(|()| crds)
    }

    /// Returns the kinds that `packages` could add, each with the name of its package.
    pub(crate) fn kinds_in_dependencies(&self, sources: &Sources) -> Vec<(String, GroupKind)> {
        let Ok(Some(workspace)) = self.workspace() else { return Vec::new() };
        rust::kinds_in_dependencies(&self.request(&workspace), sources)
    }

    fn workspace(&self) -> Result<Option<Workspace>, Diagnostic> {
        let Some(query) = &self.cargo else { return Ok(None) };
        // The passes need the table, and another thread can parse it meanwhile.
        rayon::spawn(|| _ = core_types::table());
        query.workspace().map(Some).map_err(|error| checks::at_its_setting(error, &self.config))
    }

    fn request<'a>(&'a self, workspace: &'a Workspace) -> rust::Request<'a> {
        rust::Request { workspace, config: &self.config, rust_output: self.dir_of(Output::Rust) }
    }

    fn read_rust(
        &self,
        workspace: &Workspace,
        given: &[GroupKind],
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) -> Result<RustInput, Failed> {
        let request = self.request(workspace);
        let input =
            progress::during("Reading Rust source", || rust::read_beside(&request, given, sources, diagnostics));
        // This comes before any error, since leaving out other people's kinds is often the way out of it.
        if self.gives_advice {
            diagnostics.extend(checks::warn_of_several_groups(&self.config, &input.declarations, given));
        }
        diagnostics.stop_on_error().map(|()| input)
    }

    fn crds_of_files(&self, sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
        let mut crds = manifests::read_crds(&self.crd_files, sources, diagnostics);
        let own_output = manifests::OwnOutput::new(&self.crd_files, &self.config, &self.out);
        crds.retain(|crd| !sources.get(crd.origin).is_some_and(|source| own_output.holds(&source)));
        crds
    }

    fn kinds_of_spec_schemas(&self, sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
        let mut entries = Vec::new();
        for (index, entry) in self.config.spec_schemas.iter().enumerate().filter(|_| !self.is_loose_files) {
            let origin = self.config.origin(&["spec-schemas", &index.to_string(), "file"]);
            match sources.read(&self.config.root.join(&entry.file)) {
                Ok(source) => {
                    let document = manifests::objects_in(&source, &Quota::default(), diagnostics).into_iter().next();
                    entries.push((entry, origin, document.unwrap_or_else(|| Node::new(Data::Null, origin))));
                }
                Err(error) => diagnostics.push(error.at(origin)),
            }
        }
        if diagnostics.has_errors() { Vec::new() } else { openapi::kinds_of_spec_schemas(&entries, diagnostics) }
    }

    fn crds_of_command(&self, sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
        let Some((program, arguments)) = self.config.crd_command.split_first().filter(|_| !self.is_loose_files) else {
            return Vec::new();
        };
        let fail = |what: String| {
            let error = Diagnostic::of(Code::CrdCommand, format!("`{}` {what}", self.config.crd_command.join(" ")));
            let help = "run it in the folder of crdsmith.toml: it must print CRDs on standard output";
            diagnostics.push(error.at(self.config.origin(&["crd-command"])).help(help));
            Vec::new()
        };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.config.root).stdin(Stdio::null()).stderr(Stdio::inherit());
        let printed = match progress::during("Waiting for `crd-command`", || command.output()) {
            Ok(output) if output.status.success() => String::from_utf8(output.stdout),
            Ok(output) => return fail(format!("failed with {}", output.status)),
            Err(error) => return fail(format!("cannot be run: {error}")),
        };
        let Ok(text) = printed else { return fail("printed something other than UTF-8".to_owned()) };
        let crds = manifests::crds_in(&sources.add("<crd-command>", text), diagnostics);
        if crds.is_empty() && !diagnostics.has_errors() { fail("printed no CRD".to_owned()) } else { crds }
    }
}
