//! The files that kustomize keeps beside CRDs, as in kubebuilder's `config/crd`. They are left out, and counted.

use std::collections::HashSet;
use std::path::Path;

use crdsmith_schemas::decode;
use crdsmith_schemas::manifest::{Data, Node};

use crate::diagnostics::{Code, Diagnostic, Sources};

pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn is_settings(path: &Path) -> bool {
    KUSTOMIZATIONS.iter().chain(&["kustomizeconfig.yaml"]).any(|name| path.ends_with(name))
}

pub fn is_json_patch(document: &Node) -> bool {
    let is_operation = |item: &Node| item.get("op").and(item.get("path")).is_some();
    matches!(&document.data, Data::List(items) if !items.is_empty() && items.iter().all(is_operation))
}

/// Returns the documents that are no merge patches, and how many are.
///
/// A patch says that it is a CRD, but not of which group and kind. So does a CRD with a mistake. A patch therefore
/// needs a whole CRD beside it, and either that CRD's name or a place in a kustomization's `patches` folder.
pub fn split_off_patches(documents: Vec<Node>, sources: &Sources) -> (Vec<Node>, usize) {
    let is_whole = |crd: &Node| ["spec.group", "spec.names.kind"].iter().all(|path| crd.find(path).1);
    let name = |crd: &Node| crd.find("metadata.name").0.as_str().unwrap_or_default().to_owned();
    let whole: HashSet<String> = documents.iter().filter(|crd| is_whole(crd)).map(name).collect();
    let is_among_patches = |crd: &Node| sources.get(crd.origin).is_some_and(|file| is_in_patches_folder(&file.path));
    let (patches, crds): (Vec<_>, Vec<_>) = documents.into_iter().partition(|crd| {
        decode::is_crd(crd)
            && !is_whole(crd)
            && (whole.contains(&name(crd)) || (!whole.is_empty() && is_among_patches(crd)))
    });
    (crds, patches.len())
}

fn is_in_patches_folder(file: &Path) -> bool {
    let has_kustomization = |dir: &Path| KUSTOMIZATIONS.iter().any(|name| dir.with_file_name(name).is_file());
    file.parent().is_some_and(|dir| dir.ends_with("patches") && has_kustomization(dir))
}

/// Says how many files and merge patches were left out, if any were.
pub fn note(files: usize, merge_patches: usize) -> Option<Diagnostic> {
    let counted = [(merge_patches, "CRD patch", "CRD patches"), (files, "kustomize file", "kustomize files")];
    let parts: Vec<String> = (counted.into_iter().filter(|(count, ..)| *count > 0))
        .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }))
        .collect();
    (!parts.is_empty()).then(|| {
        Diagnostic::of(Code::SkippedInput, format!("skipped {}", parts.join(" and ")))
            .help("to read the CRDs as kustomize changes them, pass the output of `kustomize build`")
    })
}
