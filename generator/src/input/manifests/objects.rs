//! Finding the objects of an API among other documents.

use std::collections::HashSet;
use std::path::PathBuf;

use crdsmith_schemas::Crd;
use crdsmith_schemas::manifest::{self, Node, Quota};

use super::files::{EXTENSIONS, documents_in, files, has_extension, read};
use super::kinds::Kinds;
use super::markdown;
use crate::diagnostics::{Diagnostic, Diagnostics, Source, Sources};
use crate::paths::real;

const MARKDOWN: &[&str] = &["md", "markdown", "mdx"];

#[derive(Default)]
pub struct Objects {
    /// The objects of the API's kinds.
    pub own: Vec<Node>,
    /// How many other documents there were.
    pub skipped: usize,
    /// Whether there was anything to read, if only a list without items.
    pub has_documents: bool,
}

impl Objects {
    /// Reads files, folders, Markdown files and standard input. An error means that something is unreadable.
    pub(crate) fn find(paths: &[PathBuf], crds: &[&Crd], sources: &Sources, diagnostics: &Diagnostics) -> Self {
        let mut objects = Self::default();
        let (kinds, extensions) = (Kinds::new(crds), [EXTENSIONS, MARKDOWN].concat());
        let mut seen = HashSet::new();
        let found = paths.iter().flat_map(|path| files(path, &extensions, diagnostics));
        for source in found.filter(|file| seen.insert(real(file))).filter_map(|file| read(&file, sources, diagnostics))
        {
            let documents = match has_extension(&source.path, MARKDOWN) {
                true => objects.in_fences(&source, &kinds, diagnostics),
                false => documents_in(&source, &Quota::default(), diagnostics),
            };
            objects.has_documents |= !documents.is_empty();
            for object in manifest::objects(documents) {
                if kinds.owns(&object) {
                    objects.own.push(object);
                } else {
                    diagnostics.extend(kinds.near_miss(&object));
                    objects.skipped += 1;
                }
            }
        }
        objects
    }

    /// Prose is full of fragments and templates, so only a fence that names one of the API's groups must parse.
    fn in_fences(&mut self, source: &Source, kinds: &Kinds, diagnostics: &Diagnostics) -> Vec<Node> {
        let fences = markdown::fences(source).map_err(|error| diagnostics.push(error)).unwrap_or_default();
        let (mut documents, quota) = (Vec::new(), Quota::default());
        for fence in fences {
            let manifest = fence.parse(&quota);
            if quota.is_exceeded() || (!manifest.findings.is_empty() && kinds.is_named_in(&fence.text)) {
                let way_out = "to leave this fence alone, open it with ```yaml ignore";
                diagnostics
                    .extend(manifest.findings.into_iter().map(|finding| Diagnostic::from(finding).help(way_out)));
            } else {
                self.skipped += manifest.findings.iter().filter(|finding| finding.is_error()).count();
            }
            documents.extend(manifest.documents);
        }
        documents
    }
}
