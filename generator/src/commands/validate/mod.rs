//! `crdsmith validate`: the server's verdict on objects, without a server.

mod deprecations;
mod verdicts;

use std::path::{Path, PathBuf};

use crdsmith_schemas::Crd;

pub use self::verdicts::{Request, Tally, judge};
use super::conversion::OfflineWebhook;
use crate::config::checks;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level, Sources};
use crate::input::manifests::Objects;
use crate::input::project::Project;
use crate::model::Build;

/// The verdicts on some files.
pub struct Validation {
    pub tally: Tally,
    /// How many documents were of other kinds.
    pub skipped: usize,
}

/// Validates objects against the CRDs as the main folder has them.
pub struct FileValidator<'a> {
    project: &'a Project,
    build: &'a Build,
    crds: Vec<&'a Crd>,
    sources: &'a Sources,
    diagnostics: &'a Diagnostics,
}

impl<'a> FileValidator<'a> {
    pub fn new(project: &'a Project, build: &'a Build, sources: &'a Sources, diagnostics: &'a Diagnostics) -> Self {
        let all = build.all_crds();
        Self { project, build, crds: all.installed(all.main_set()), sources, diagnostics }
    }

    /// Reads the stored objects that an update replaces.
    pub fn read_old(&self, path: &Path) -> Result<Objects, Failed> {
        let objects = Objects::find(&[path.to_owned()], &self.crds, self.sources, self.diagnostics);
        self.diagnostics.stop_on_error().map(|()| objects)
    }

    /// Validates the files that `examples` in `crdsmith.toml` names, if there are any.
    pub fn examples(&self) -> Result<Option<Validation>, Failed> {
        let config = &self.project.config;
        if config.examples.is_empty() || self.project.is_loose_files {
            return Ok(None);
        }
        let paths: Vec<_> = config.examples.iter().map(|path| config.root.join(path)).collect();
        self.files(&paths, &Request::default()).map(Some)
    }

    pub fn files(&self, paths: &[PathBuf], request: &Request) -> Result<Validation, Failed> {
        let (config, diagnostics) = (&self.project.config, self.diagnostics);
        // An unreadable file fails the run, but the objects of the others still get their verdicts.
        let reading = Diagnostics::default();
        let objects = Objects::find(paths, &self.crds, self.sources, &reading);
        let readable = reading.stop_on_error();
        diagnostics.extend(reading.take());
        let webhook = request.old.map(|_| OfflineWebhook::new(self.build)).unwrap_or_default();
        let tally = judge(&objects.own, &self.crds, &webhook, config.kubernetes, request, diagnostics)?;
        diagnostics.extend(objects.own.iter().flat_map(|object| deprecations::warnings(&self.build.api, object)));
        readable?;

        if !objects.has_documents && objects.skipped == 0 {
            let error = Diagnostic::of(Code::NothingValidated, "the input holds no document");
            return Err(
                diagnostics.fail(error.help("name YAML, JSON or Markdown files that hold objects, or folders of them"))
            );
        }
        if objects.own.is_empty() && objects.skipped > 0 {
            let warning = Diagnostic::of(Code::NothingValidated, "no document is of a kind that the API has")
                .level(Level::Warning)
                .help("name the API of these objects with `--api`");
            diagnostics.push(checks::explain_unselected(warning, config, &self.build.unselected));
        }
        Ok(Validation { tally, skipped: objects.skipped })
    }
}
