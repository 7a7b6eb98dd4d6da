//! The CRDs in manifests.

use std::path::PathBuf;

use crdsmith_schemas::manifest::{MAX_VALUES_WITH_CRDS, Node, Quota};
use crdsmith_schemas::{Crd, decode};

use super::{EXTENSIONS, objects_in, read_all};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Source, Sources};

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
    let mut crds = Vec::new();
    for path in paths {
        let (own, before) = (Diagnostics::default(), crds.len());
        crds.extend(read_all(path, EXTENSIONS, sources, &own).flat_map(|source| crd_objects_in(&source, &own)));
        if crds.len() == before && !own.has_errors() {
            let message = format!("{} holds no CustomResourceDefinition", path.display());
            own.push(
                Diagnostic::of(Code::NoCrds, message)
                    .in_file(path)
                    .help("name CRD files, a folder of them, or a Cargo package"),
            );
        }
        diagnostics.extend(own.take());
    }
    crds
}

/// The second half of [`read_crds`]. Its errors mean that the server would refuse a CRD.
pub fn decode_crds(objects: &[Node], diagnostics: &Diagnostics) -> Vec<Crd> {
    let decode = |object: &Node| {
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
    objects.retain(decode::is_crd);
    objects
}
