//! `crdsmith validate`: the server's verdict on objects, without a server.

mod builtin;
mod deprecations;
mod input_crds;
mod verdicts;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, decode};

pub use self::verdicts::{Request, Tally, judge};
use super::conversion::OfflineWebhook;
use crate::config::checks;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level, Sources};
use crate::input::manifests::{Documents, Exclusions, Kinds, Objects, SkipReason, group_of};
use crate::input::project::Project;
use crate::model::Build;

/// What is validated, and how.
#[derive(Default)]
pub struct Options {
    /// The stored objects, which make the writes updates.
    pub old: Option<PathBuf>,
    pub to_status: bool,
    pub shows_stored: bool,
    pub has_builtin: bool,
    /// Whether an object of a kind that no API has is invalid.
    pub is_strict: bool,
    pub exclusions: Exclusions,
}

/// The verdicts on some files.
#[derive(Default)]
pub struct Validation {
    pub tally: Tally,
    /// How many documents were of other kinds.
    pub skipped: usize,
    pub skipped_files: BTreeMap<SkipReason, usize>,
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

    /// Validates the files that `examples` in `crdsmith.toml` names, if there are any.
    pub fn examples(&self) -> Result<Option<Validation>, Failed> {
        let config = &self.project.config;
        if config.examples.is_empty() || self.project.is_loose_files {
            return Ok(None);
        }
        let paths: Vec<_> = config.examples.iter().map(|path| config.root.join(path)).collect();
        self.files(&paths, &Options::default()).map(Some)
    }

    pub fn files(&self, paths: &[PathBuf], options: &Options) -> Result<Validation, Failed> {
        let (releases, diagnostics) = (self.project.config.releases(), self.diagnostics);
        // An unreadable file fails the run, but the objects of the others still get their verdicts.
        let reading = Diagnostics::default();
        let mut documents = Documents::read(paths, &options.exclusions, self.sources, &reading);

        let mut tally = Tally::default();
        let takes_crds = self.crds.is_empty() || options.has_builtin || options.is_strict;
        let given = documents.objects.extract_if(.., |object| takes_crds && decode::is_crd(object)).collect();
        let given = input_crds::install(given, releases, &mut tally, diagnostics);
        let crds = Vec::from_iter(self.crds.iter().copied().chain(&given));
        let kinds = Kinds::new(&crds);

        let takes_any_kind = options.has_builtin || options.is_strict;
        documents.settle(
            |text| kinds.is_named_in(text) || (takes_any_kind && looks_like_object(text)),
            &reading,
            diagnostics,
        );
        let readable = reading.stop_on_error();
        diagnostics.extend(reading.take());
        if crds.is_empty() && !options.has_builtin && tally.invalid == 0 {
            return Err(readable.err().unwrap_or_else(|| diagnostics.fail(self.no_api())));
        }

        let (own, mut others): (Vec<_>, Vec<_>) = documents.objects.into_iter().partition(|object| kinds.owns(object));
        let of_own = self.judge_own(&own, &crds, options)?;
        tally = Tally { valid: tally.valid + of_own.valid, invalid: tally.invalid + of_own.invalid, ..of_own };
        let builtin =
            Vec::from_iter(others.extract_if(.., |object| options.has_builtin && builtin::is_builtin(object)));
        builtin::judge(&builtin, releases, &mut tally, diagnostics)?;
        for unknown in others.extract_if(.., |object| options.is_strict && is_object(object)) {
            tally.invalid += 1;
            diagnostics.push(unknown_kind(&unknown, &kinds));
        }
        diagnostics.extend(others.iter().filter_map(|object| kinds.near_miss(object)));
        readable?;

        let skipped = others.len() + documents.skipped_fragments;
        let validation = Validation { tally, skipped, skipped_files: documents.skipped_files };
        self.require_objects(&validation, documents.has_documents).map(|()| validation)
    }

    fn judge_own(&self, objects: &[Node], crds: &[&Crd], options: &Options) -> Result<Tally, Failed> {
        let reading = Diagnostics::default();
        let old =
            options.old.as_ref().map(|path| Objects::find(std::slice::from_ref(path), crds, self.sources, &reading));
        let readable = reading.stop_on_error();
        self.diagnostics.extend(reading.take());
        readable?;

        let (to_status, shows_stored) = (options.to_status, options.shows_stored);
        let request = Request { old: old.as_ref().map(|old| old.own.as_slice()), to_status, shows_stored };
        let webhook = request.old.map(|_| OfflineWebhook::new(self.build)).unwrap_or_default();
        let tally = judge(objects, crds, &webhook, self.project.config.releases(), &request, self.diagnostics)?;
        self.diagnostics.extend(objects.iter().flat_map(|object| deprecations::warnings(&self.build.api, object)));
        Ok(tally)
    }

    fn no_api(&self) -> Diagnostic {
        let help = "name CRDs, an OpenAPI document or a Cargo package with `--api`, or pass `--builtin`";
        let of_project = || {
            checks::require_kinds(&self.project.config, self.build, || self.project.kinds_in_dependencies(self.sources))
        };
        let error = (!self.project.is_loose_files).then(of_project).and_then(Result::err);
        let message = "there is no API to validate against: no project is around this folder, and the input has no CRD";
        error.unwrap_or_else(|| Diagnostic::of(Code::NoProject, message)).help(help)
    }

    /// Says so if nothing got a verdict.
    fn require_objects(&self, validation: &Validation, has_documents: bool) -> Result<(), Failed> {
        let Validation { tally, skipped, skipped_files } = validation;
        let has_skipped = *skipped > 0 || !skipped_files.is_empty();
        if !has_documents && !has_skipped {
            let error = Diagnostic::of(Code::NothingValidated, "the input holds no document");
            let help =
                "name YAML, JSON or Markdown files that hold objects, or folders of them that git does not ignore";
            return Err(self.diagnostics.fail(error.help(help)));
        }
        if tally.valid + tally.invalid == 0 && has_skipped {
            let warning = Diagnostic::of(Code::NothingValidated, "no document is of a kind that the API has")
                .level(Level::Warning)
                .help("name the API of these objects with `--api`");
            self.diagnostics.push(checks::explain_unselected(warning, &self.project.config, &self.build.unselected));
        }
        Ok(())
    }
}

fn looks_like_object(text: &str) -> bool {
    ["apiVersion", "kind"].iter().all(|key| text.contains(&format!("{key}:")) || text.contains(&format!("\"{key}\":")))
}

/// Returns whether a document is meant for a server, unlike a chart's values or a kustomization.
fn is_object(document: &Node) -> bool {
    builtin::has_object_fields(document) && group_of(document) != "kustomize.config.k8s.io"
}

fn unknown_kind(object: &Node, kinds: &Kinds<'_>) -> Diagnostic {
    let (api_version, kind) = (object.text("apiVersion"), object.text("kind"));
    let error = Diagnostic::of(Code::UnknownKind, format!("no API has the kind `{kind}` in `{api_version}`"))
        .at(object.find("kind").0.value_origin())
        .of_kind_in(group_of(object), kind);
    match kinds.near_miss(object).and_then(|warning| warning.help.first().cloned()) {
        Some(help) => error.help(help),
        None if builtin::is_builtin(object) => error.help("pass `--builtin` to check Kubernetes' own kinds"),
        None => error.help("name its CRD with `--api`, add that to the input, or leave the file out with `--exclude`"),
    }
}
