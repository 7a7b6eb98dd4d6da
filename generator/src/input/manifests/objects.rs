//! Finding the objects of an API among other documents.

use std::path::PathBuf;

use crdsmith_schemas::Crd;
use crdsmith_schemas::manifest::Node;

use super::documents::Documents;
use super::kinds::Kinds;
use super::repository::Exclusions;
use crate::diagnostics::{Diagnostics, Sources};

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
        let (mut documents, kinds) =
            (Documents::read(paths, &Exclusions::default(), sources, diagnostics), Kinds::new(crds));
        documents.settle(|text| kinds.is_named_in(text), diagnostics, diagnostics);
        let (own, others): (Vec<_>, Vec<_>) = documents.objects.into_iter().partition(|object| kinds.owns(object));
        diagnostics.extend(others.iter().filter_map(|object| kinds.near_miss(object)));
        Self { own, skipped: others.len() + documents.skipped_fragments, has_documents: documents.has_documents }
    }
}
