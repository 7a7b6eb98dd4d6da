//! The CRDs in manifests, and the OpenAPI documents that stand in for them.

use std::path::{Path, PathBuf};

use crdsmith_schemas::manifest::{MAX_VALUES_WITH_CRDS, Node, Quota};
use crdsmith_schemas::{Crd, decode};
use indexmap::IndexMap;

use super::files::{self, EXTENSIONS, files, objects_in};
use super::{kustomize, near_crd};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Source, Sources};
use crate::input::openapi;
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
    // A shell glob names kustomize's files along with the CRDs, and all that `/openapi/v3` lists.
    if without_crds.len() < paths.len() {
        without_crds.retain(|path| !read.get(&real(path)).is_some_and(|file| file.is_for_kustomize || file.is_openapi));
    }
    diagnostics.extend(without_crds.into_iter().map(|path| {
        let advice = read.iter().find_map(|(file, read)| read.advice.filter(|_| file.starts_with(real(path))));
        no_crds(path, advice)
    }));

    let left_out = read.values().filter(|file| file.is_for_kustomize).count();
    let (crds, patches) =
        kustomize::split_off_patches(read.into_values().flat_map(|file| file.crds).collect(), sources);
    if !crds.is_empty() {
        diagnostics.extend(kustomize::note(left_out, patches));
    }
    crds
}

struct ManifestFile {
    /// The documents that are CRDs or are meant to be, and the OpenAPI documents that have kinds.
    crds: Vec<Node>,
    is_for_kustomize: bool,
    is_openapi: bool,
    /// What to do if the file was meant to give kinds, and gives none.
    advice: Option<&'static str>,
}

impl ManifestFile {
    fn read(path: PathBuf, sources: &Sources, diagnostics: &Diagnostics) -> Self {
        let source = files::read(&path, sources, diagnostics);
        let mut crds = source.map(|source| objects_in(&source, &quota(&source), diagnostics)).unwrap_or_default();
        let is_kustomize_file = kustomize::is_settings(&path) || crds.iter().any(kustomize::is_json_patch);
        let (is_openapi, advice) = (crds.iter().any(openapi::is_document), crds.iter().find_map(openapi::advice));
        crds.retain(is_meant_as_crd);
        Self { is_for_kustomize: is_kustomize_file && crds.is_empty(), is_openapi, advice, crds }
    }
}

fn quota(source: &Source) -> Quota {
    Quota::of_file(MAX_VALUES_WITH_CRDS, source.text.len())
}

fn no_crds(path: &Path, advice: Option<&str>) -> Diagnostic {
    Diagnostic::of(Code::NoCrds, format!("{} holds no CustomResourceDefinition", path.display()))
        .in_file(path)
        .help(advice.unwrap_or("name CRD files, a folder of them, or a Cargo package"))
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
    let (documents, objects): (Vec<&Node>, Vec<_>) = objects.iter().partition(|object| openapi::is_document(object));
    let mut crds: Vec<Crd> = objects.into_iter().filter_map(decode).collect();
    // A CRD says more of its kind than the server publishes.
    let mut published = openapi::kinds(&documents, diagnostics);
    published.retain(|kind| {
        !crds.iter().any(|crd| crd.spec.group == kind.spec.group && crd.spec.names.kind == kind.spec.names.kind)
    });
    crds.extend(published);
    crds
}

fn crd_objects_in(source: &Source, diagnostics: &Diagnostics) -> Vec<Node> {
    let mut objects = objects_in(source, &quota(source), diagnostics);
    objects.retain(is_meant_as_crd);
    objects
}

fn is_meant_as_crd(object: &Node) -> bool {
    decode::is_crd(object) || openapi::has_kinds(object) || near_crd::mistake(object).is_some()
}
