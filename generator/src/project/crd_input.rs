//! The CRDs that a project takes as they are: from files, and from its own command.

use std::process::{Command, Stdio};

use crdsmith_schemas::Crd;

use super::Project;
use crate::config::Output;
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::input::manifests;
use crate::model::is_generated;
use crate::paths::absolute;
use crate::progress;

impl Project {
    pub(super) fn crds_of_files(&self, sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
        let mut crds = manifests::read_crds(&self.crd_files, sources, diagnostics);
        let output_dirs: Vec<_> = Output::ALL.into_iter().flat_map(|output| self.territories_of(output)).collect();
        // An input folder can hold the output folder.
        let is_own_output = |crd: &Crd| {
            sources.get(crd.origin).filter(|source| is_generated(&source.text)).is_some_and(|source| {
                let mut holding = output_dirs.iter().filter(|dir| absolute(&source.path).starts_with(dir));
                holding.any(|dir| !self.crd_files.iter().any(|input| absolute(input).starts_with(dir)))
            })
        };
        crds.retain(|crd| !is_own_output(crd));
        crds
    }

    pub(super) fn crds_of_command(&self, sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
        let Some((program, arguments)) = self.config.crd_command.split_first().filter(|_| !self.is_loose_files) else {
            return Vec::new();
        };
        let complain = |what: String| {
            let error = Diagnostic::error("crd-command", format!("`{}` {what}", self.config.crd_command.join(" ")));
            diagnostics.push(error.at(self.config.origin(&["crd-command"])));
            Vec::new()
        };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.config.root).stdin(Stdio::null()).stderr(Stdio::inherit());
        let printed = match progress::during("Waiting for `crd-command`", || command.output()) {
            Ok(output) if output.status.success() => String::from_utf8(output.stdout),
            Ok(output) => return complain(format!("failed with {}", output.status)),
            Err(error) => return complain(format!("cannot be run: {error}")),
        };
        let Ok(text) = printed else { return complain("printed something other than UTF-8".to_owned()) };
        let crds = manifests::crds_in(&sources.add("<crd-command>", text), diagnostics);
        if crds.is_empty() && !diagnostics.has_errors() { complain("printed no CRD".to_owned()) } else { crds }
    }
}
