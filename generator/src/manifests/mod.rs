//! Manifest files and folders, and the CRDs and objects in them.

mod markdown;
mod objects;
mod verdicts;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::manifest::{self, Manifest, Node};
use crdsmith_schemas::{Crd, Origin, decode};
use walkdir::WalkDir;

pub use self::objects::Objects;
pub use self::verdicts::{Request, Tally, require_installable, validate};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::sources::{MAX_FILE_BYTES, Source, Sources};

const STANDARD_INPUT: &str = "-";
/// The files of a folder that are taken as manifests, as kubectl takes them.
pub const EXTENSIONS: &[&str] = &["yaml", "yml", "json"];

/// The CRDs in files and folders. Documents of other kinds are left out; a path with no CRD at all is an error.
pub fn read_crds(paths: &[PathBuf], sources: &Sources, diagnostics: &Diagnostics) -> Vec<Crd> {
    decode_crds(&read_crd_objects(paths, sources, diagnostics), diagnostics)
}

/// The CRDs in one file.
pub fn crds_in(source: &Source, diagnostics: &Diagnostics) -> Vec<Crd> {
    decode_crds(&objects_in(source, diagnostics), diagnostics)
}

/// The first half of [`read_crds`]. Its errors mean that the input is unreadable.
pub fn read_crd_objects(paths: &[PathBuf], sources: &Sources, diagnostics: &Diagnostics) -> Vec<Node> {
    let mut crds = Vec::new();
    for path in paths {
        let (own, before) = (Diagnostics::default(), crds.len());
        for source in files(path, EXTENSIONS, &own).iter().filter_map(|file| read(file, sources, &own)) {
            crds.extend(objects_in(&source, &own).into_iter().filter(decode::is_crd));
        }
        if crds.len() == before && !own.has_errors() {
            let message = format!("{} holds no CustomResourceDefinition", path.display());
            own.push(
                Diagnostic::error("no-crds", message)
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
        diagnostics.extend(decoded.findings.into_iter().map(|finding| Diagnostic::from(finding).of_kind(kind)));
        decoded.value
    };
    objects.iter().filter(|object| decode::is_crd(object)).filter_map(decode).collect()
}

/// The objects of one file, with each list replaced by its items.
pub fn objects_in(source: &Source, diagnostics: &Diagnostics) -> Vec<Node> {
    let Manifest { documents, findings } = Manifest::parse(&source.text, Origin::new(source.number, 0..0));
    diagnostics.extend(findings);
    manifest::objects(documents)
}

/// `path` itself, or the files below it that have one of `extensions`, by name.
/// Hidden files and build folders are left out.
pub fn files(path: &Path, extensions: &[&str], diagnostics: &Diagnostics) -> Vec<PathBuf> {
    if path == STANDARD_INPUT {
        return vec![path.to_owned()];
    }
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_build_folder = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_hidden || is_build_folder)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.path().is_dir() => {}
            Ok(entry) if entry.depth() == 0 || has_extension(entry.path(), extensions) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(path).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| std::io::Error::other("its links form a loop"));
                diagnostics.push(Diagnostic::io("read", &path, &cause));
            }
        }
    }
    files
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension)))
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path, sources: &Sources, diagnostics: &Diagnostics) -> Option<Rc<Source>> {
    let source = if path == STANDARD_INPUT { read_standard_input(sources) } else { sources.read(path) };
    source.map_err(|unreadable| diagnostics.push(unreadable)).ok()
}

fn read_standard_input(sources: &Sources) -> Result<Rc<Source>, Diagnostic> {
    let name = Path::new("<stdin>");
    let text = std::io::read_to_string(std::io::stdin().take(MAX_FILE_BYTES + 1))
        .map_err(|error| Diagnostic::io("read", name, &error))?;
    if text.len() as u64 > MAX_FILE_BYTES {
        let message = format!("standard input is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error("file-too-large", message).help("split it into files"));
    }
    Ok(sources.add(name, text))
}
