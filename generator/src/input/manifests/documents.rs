//! Reads the documents that `validate` is given.
//!
//! A file that is named must be readable. A folder is a repository as it is, so its other files are only counted.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::manifest::{self, MAX_VALUES, Node, Quota};

use super::files::{EXTENSIONS, STANDARD_INPUT, documents_in, has_extension, read};
use super::not_manifests::{self, Kustomizations, SkipReason};
use super::repository::{self, Entry, Exclusions};
use super::{kustomize, markdown};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level, Source, Sources};
use crate::paths::{real, shown};

const MARKDOWN: &[&str] = &["md", "markdown", "mdx"];

#[derive(Default)]
pub struct Documents {
    /// The documents, with each list replaced by its items.
    pub objects: Vec<Node>,
    /// Whether there was anything to read, if only a list without items.
    pub has_documents: bool,
    pub skipped_files: BTreeMap<SkipReason, usize>,
    /// How many of Markdown's documents are no YAML.
    pub skipped_fragments: usize,
    unparsed: Vec<Unparsed>,
}

/// Text with syntax errors, which matter only if it was meant for the API.
enum Unparsed {
    File(Rc<Source>, Vec<Diagnostic>),
    Fence(String, Vec<Diagnostic>),
}

impl Documents {
    /// Reads files, folders, Markdown files and standard input. An error means that something is unreadable.
    pub fn read(paths: &[PathBuf], exclusions: &Exclusions, sources: &Sources, diagnostics: &Diagnostics) -> Self {
        let mut documents = Self::default();
        let is_folder = |path: &Path| path != STANDARD_INPUT && path.is_dir();
        let named: HashSet<PathBuf> = paths.iter().filter(|path| !is_folder(path)).map(|path| real(path)).collect();
        let mut seen = HashSet::new();
        for path in paths {
            if is_folder(path) {
                let is_new = |file: &Path| Some(real(file)).is_some_and(|it| !named.contains(&it) && seen.insert(it));
                documents.add_folder(path, exclusions, is_new, sources, diagnostics);
            } else if let Some(source) = seen.insert(real(path)).then(|| read(path, sources, diagnostics)).flatten() {
                let parsed = documents.parse(&source, diagnostics);
                documents.add(parsed);
            }
        }
        let (objects, patches) = kustomize::split_off_patches(std::mem::take(&mut documents.objects), sources);
        documents.objects = objects;
        documents.skip(SkipReason::KustomizePatch, patches);
        documents
    }

    /// Counts the texts that do not parse. Those for which `is_for_api` holds are errors: a file's in `diagnostics`, as
    /// no server takes it, and a fence's in `reading`, as it leaves the input unread.
    pub fn settle(&mut self, is_for_api: impl Fn(&str) -> bool, reading: &Diagnostics, diagnostics: &Diagnostics) {
        for unparsed in std::mem::take(&mut self.unparsed) {
            match unparsed {
                Unparsed::File(source, errors) if is_for_api(&source.text) => {
                    diagnostics.extend(errors);
                    self.skip(SkipReason::Unreadable, 1);
                }
                Unparsed::File(source, errors) => self.skip_unreadable(&source.path, &errors, diagnostics),
                Unparsed::Fence(text, findings) if is_for_api(&text) => reading.extend(findings),
                Unparsed::Fence(_, findings) => {
                    self.skipped_fragments += findings.iter().filter(|it| is_error(it)).count()
                }
            }
        }
    }

    fn add(&mut self, documents: Vec<Node>) {
        self.has_documents |= !documents.is_empty();
        self.objects.extend(manifest::objects(documents));
    }

    fn skip(&mut self, reason: SkipReason, files: usize) {
        if files > 0 {
            *self.skipped_files.entry(reason).or_default() += files;
        }
    }

    fn skip_unreadable(&mut self, file: &Path, findings: &[Diagnostic], diagnostics: &Diagnostics) {
        let Some(cause) = findings.iter().find(|finding| is_error(finding)) else { return };
        let subject = if cause.origin.is_known() { format!("{} is skipped", shown(file)) } else { "skipped".into() };
        let warning = Diagnostic::of(Code::SkippedInput, format!("{subject}: {}", cause.message));
        let help = "mend it, or leave it out with `--exclude` or in .gitignore";
        diagnostics.push(warning.level(Level::Warning).at(cause.origin).in_file(file).help(help));
        self.skip(SkipReason::Unreadable, 1);
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        exclusions: &Exclusions,
        mut is_new: impl FnMut(&Path) -> bool,
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) {
        let mut files = Vec::new();
        for entry in repository::entries(folder, &[EXTENSIONS, MARKDOWN].concat(), exclusions) {
            match entry {
                Entry::File(file) => files.extend(is_new(&file).then_some(file)),
                Entry::Special => self.skip(SkipReason::Special, 1),
                Entry::Unreadable(error) if error.file.as_deref() == Some(folder) => diagnostics.push(error),
                Entry::Unreadable(error) => {
                    self.skip_unreadable(&error.file.clone().unwrap_or_default(), &[error], diagnostics);
                }
            }
        }
        let kustomizations = Kustomizations::around(files.iter());
        for file in files {
            if kustomizations.is_patch(&file) && !has_extension(&file, MARKDOWN) {
                self.skip(SkipReason::KustomizePatch, 1);
                continue;
            }
            match sources.read(&file) {
                Ok(source) => self.add_file_of_folder(source, diagnostics),
                Err(error) => self.skip_unreadable(&file, &[error], diagnostics),
            }
        }
    }

    fn add_file_of_folder(&mut self, source: Rc<Source>, diagnostics: &Diagnostics) {
        if not_manifests::is_chart_template(&source) {
            return self.skip(SkipReason::HelmTemplate, 1);
        }
        let own = Diagnostics::default();
        let documents = self.parse(&source, &own);
        let findings = own.take();
        if findings.iter().any(|finding| finding.is(Code::Template)) {
            return self.skip(SkipReason::HelmTemplate, 1);
        }
        let (encrypted, plain): (Vec<_>, Vec<_>) = documents.into_iter().partition(not_manifests::is_encrypted);
        self.skip(SkipReason::Sops, usize::from(!encrypted.is_empty()));
        self.add(plain);
        if findings.iter().any(is_error) {
            self.unparsed.push(Unparsed::File(source, findings));
        } else {
            diagnostics.extend(findings);
        }
    }

    fn parse(&mut self, source: &Source, diagnostics: &Diagnostics) -> Vec<Node> {
        let quota = Quota::of_file(MAX_VALUES, source.text.len());
        if !has_extension(&source.path, MARKDOWN) {
            return documents_in(source, &quota, diagnostics);
        }
        // Prose is full of fragments and templates, so only a fence that is meant for the API must parse.
        let mut documents = Vec::new();
        for fence in markdown::fences(source).map_err(|error| diagnostics.push(error)).unwrap_or_default() {
            let manifest = fence.parse(&quota);
            let way_out = "to leave this fence alone, open it with ```yaml ignore";
            let findings = Vec::from_iter(manifest.findings.into_iter().map(|it| Diagnostic::from(it).help(way_out)));
            if quota.is_exceeded() {
                diagnostics.extend(findings);
            } else if !findings.is_empty() {
                self.unparsed.push(Unparsed::Fence(fence.text, findings));
            }
            documents.extend(manifest.documents);
        }
        documents
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == Level::Error
}
