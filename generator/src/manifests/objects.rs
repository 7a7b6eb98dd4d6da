//! Finding the objects of an API among other documents.

use std::path::PathBuf;

use crdsmith_schemas::Crd;
use crdsmith_schemas::manifest::{self, Node};

use super::{EXTENSIONS, files, has_extension, markdown, objects_in, read};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::sources::{Source, Sources};

const MARKDOWN: &[&str] = &["md", "markdown", "mdx"];

#[derive(Default)]
pub struct Objects {
    /// Those of the API's kinds.
    pub own: Vec<Node>,
    /// How many other documents there were.
    pub skipped: usize,
}

impl Objects {
    /// Reads files, folders, Markdown files and standard input. An error means that something is unreadable.
    pub fn read(paths: &[PathBuf], crds: &[Crd], sources: &Sources, diagnostics: &Diagnostics) -> Self {
        let mut objects = Self::default();
        for file in paths.iter().flat_map(|path| files(path, &[EXTENSIONS, MARKDOWN].concat(), diagnostics)) {
            let Some(source) = read(&file, sources, diagnostics) else { continue };
            let found = match has_extension(&file, MARKDOWN) {
                true => objects.in_fences(&source, crds, diagnostics),
                false => objects_in(&source, diagnostics),
            };
            for object in found {
                if is_own(&object, crds) {
                    objects.own.push(object);
                } else {
                    diagnostics.extend(unknown_in_own_group(&object, crds).or_else(|| misspelt_group(&object, crds)));
                    objects.skipped += 1;
                }
            }
        }
        objects
    }

    /// Prose is full of fragments and templates, so only a fence that names one of the API's groups must parse.
    fn in_fences(&mut self, source: &Source, crds: &[Crd], diagnostics: &Diagnostics) -> Vec<Node> {
        let mut documents = Vec::new();
        for fence in markdown::fences(source) {
            let manifest = fence.parse();
            if crds.iter().any(|crd| fence.text.contains(&format!("{}/", crd.spec.group))) {
                let way_out = "to leave this fence alone, open it with ```yaml ignore";
                diagnostics
                    .extend(manifest.findings.into_iter().map(|finding| Diagnostic::from(finding).help(way_out)));
            } else {
                self.skipped += manifest.findings.iter().filter(|finding| finding.is_error()).count();
            }
            documents.extend(manifest.documents);
        }
        manifest::objects(documents)
    }
}

pub fn group_of(object: &Node) -> &str {
    object.text("apiVersion").split('/').next().unwrap_or_default()
}

/// A kind in the wrong case, or with a stray sign, is taken as the one that it means, to be refused as such.
pub fn is_of(object: &Node, crd: &Crd) -> bool {
    let letters = |kind: &str| kind.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
    group_of(object) == crd.spec.group && letters(object.text("kind")) == letters(&crd.spec.names.kind)
}

/// An object that lacks one half of its type counts by the other half, so that it is refused and not skipped.
fn is_own(object: &Node, crds: &[Crd]) -> bool {
    crds.iter().any(|crd| match (group_of(object), object.text("kind")) {
        ("", kind) => kind == crd.spec.names.kind && object.get("metadata").is_some(),
        (group, "") => group == crd.spec.group,
        _ => is_of(object, crd),
    })
}

fn unknown_in_own_group(object: &Node, crds: &[Crd]) -> Option<Diagnostic> {
    let (group, kind) = (group_of(object), object.text("kind"));
    let mut kinds =
        crds.iter().filter(|crd| crd.spec.group == group).map(|crd| crd.spec.names.kind.as_str()).peekable();
    kinds.peek()?;
    let warning =
        Diagnostic::warning("unknown-kind", format!("the API has no kind `{kind}` in `{group}`, so this is skipped"));
    Some(warning.at(object.get("kind")?.place()).suggest(kind, kinds))
}

fn misspelt_group(object: &Node, crds: &[Crd]) -> Option<Diagnostic> {
    let (group, kind) = (group_of(object), object.text("kind"));
    let meant =
        crds.iter().find(|crd| crd.spec.names.kind == kind && strsim::osa_distance(group, &crd.spec.group) <= 2)?;
    let warning = Diagnostic::warning("unknown-kind", format!("the API has no group `{group}`, so this is skipped"));
    Some(warning.at(object.get("apiVersion")?.place()).help(format!("did you mean `{}`?", meant.spec.group)))
}
