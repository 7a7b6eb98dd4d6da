//! The CRDs in manifests.

use std::path::{Path, PathBuf};

use crdsmith_schemas::manifest::{MAX_VALUES_WITH_CRDS, Node, Quota};
use crdsmith_schemas::{Crd, decode};
use indexmap::IndexMap;

use super::files::{self, EXTENSIONS, files, objects_in};
use super::{kustomize, near_crd};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Source, Sources};
use crate::paths::real;

/// Reads the CRDs in files and folders. Documents of other kinds are left out; a path with no CRD at all is an error.
pub fn read_crds(paths: &[PathBuf], sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
    decode_crds(&read_crd_objects(paths, sources, diagnostics), diagnostics)
}

/// Reads the CRDs in one file.
pub fn crds_in(source: &Source, diagnostics: &Diagnostics) -> Vec<Crd> {
    decode_crds(&crd_objects_in(source, diagnostics), diagnostics)
}

/// The first half of [`read_crds`]. Its errors mean that the input is unreadable.
pub fn read_crd_objects(paths: &[PathBuf], sources: &Sources, diagnostics: &Diagnostics) -> Vec<Node> {
    // A file is read once, however many paths and links lead to it.
    let mut read = IndexMap::<PathBuf, ManifestFile>::new();
    let mut without_crds = Vec::new();
    for path in paths {
        let own = Diagnostics::default();
        let mut has_crds = false;
        for file in files(path, EXTENSIONS, &own) {
            let file = read.entry(real(&file)).or_insert_with(|| ManifestFile::read(file, sources, &own));
            has_crds |= !file.crds.is_empty();
        }
        if !has_crds && !own.has_errors() {
            without_crds.push(path);
        }
        if own.has_unread_input() {
            diagnostics.record_unread_input();
        }
        diagnostics.extend(own.take());
    }
    // A shell glob names kustomize's files along with the CRDs.
    if without_crds.len() < paths.len() {
        without_crds.retain(|path| !read.get(&real(path)).is_some_and(|file| file.is_for_kustomize));
    }
    diagnostics.extend(without_crds.into_iter().map(|path| no_crds(path)));

    let left_out = read.values().filter(|file| file.is_for_kustomize).count();
    let (crds, patches) =
        kustomize::split_off_patches(read.into_values().flat_map(|file| file.crds).collect(), sources);
    if !crds.is_empty() {
        diagnostics.extend(kustomize::note(left_out, patches));
    }
    crds
}

struct ManifestFile {
    /// The documents that are CRDs, or are meant to be.
    crds: Vec<Node>,
    is_for_kustomize: bool,
}

impl ManifestFile {
    fn read(path: PathBuf, sources: &Sources, diagnostics: &Diagnostics) -> Self {
        let quota = Quota::of(MAX_VALUES_WITH_CRDS);
        let source = files::read(&path, sources, diagnostics);
        let mut crds = source.map(|source| objects_in(&source, &quota, diagnostics)).unwrap_or_default();
        let is_kustomize_file = kustomize::is_settings(&path) || crds.iter().any(kustomize::is_json_patch);
        crds.retain(is_meant_as_crd);
        Self { is_for_kustomize: is_kustomize_file && crds.is_empty(), crds }
    }
}

fn no_crds(path: &Path) -> Diagnostic {
    Diagnostic::of(Code::NoCrds, format!("{} holds no CustomResourceDefinition", path.display()))
        .in_file(path)
        .help("name CRD files, a folder of them, or a Cargo package")
}

/// The second half of [`read_crds`]. Its errors mean that the server would refuse a CRD.
pub fn decode_crds(objects: &[Node], diagnostics: &Diagnostics) -> Vec<Crd> {
    let decode = |object: &Node| {
        if let Some(error) = near_crd::mistake(object) {
            diagnostics.push(error);
            return None;
        }
        let decoded = decode::crd(object);
        let kind = object.find("spec.names.kind").0.as_str().unwrap_or(Crd::KIND);
        let group = object.find("spec.group").0.as_str().unwrap_or_default();
        diagnostics
            .extend(decoded.findings.into_iter().map(|finding| Diagnostic::from(finding).of_kind_in(group, kind)));
        decoded.value
    };
    objects.iter().filter_map(decode).collect()
}

fn crd_objects_in(source: &Source, diagnostics: &Diagnostics) -> Vec<Node> {
    let mut objects = objects_in(source, &Quota::of(MAX_VALUES_WITH_CRDS), diagnostics);
    objects.retain(is_meant_as_crd);
    objects
}

fn is_meant_as_crd(object: &Node) -> bool {
    decode::is_crd(object) || near_crd::mistake(object).is_some()
}
