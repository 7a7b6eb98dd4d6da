//! From the paths on a command line to the documents in their files.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::Origin;
use crdsmith_schemas::manifest::{self, Manifest, Node, Quota};
use walkdir::WalkDir;

use crate::diagnostics::{Code, Diagnostic, Diagnostics, MAX_FILE_BYTES, Source, Sources};

const STANDARD_INPUT: &str = "-";
/// The files of a folder that are taken as manifests, as kubectl takes them.
pub const EXTENSIONS: &[&str] = &["yaml", "yml", "json"];

/// Parses the objects of one file, with each list replaced by its items.
pub fn objects_in(source: &Source, quota: &Quota, diagnostics: &Diagnostics) -> Vec<Node> {
    manifest::objects(documents_in(source, quota, diagnostics))
}

pub fn documents_in(source: &Source, quota: &Quota, diagnostics: &Diagnostics) -> Vec<Node> {
    let start = Origin::new(source.number, 0..0);
    let Manifest { documents, findings } = Manifest::parse_within(&source.text, start, quota);
    diagnostics.extend(findings);
    documents
}

/// Lists `path` itself, or the files below it that have one of `extensions`, by name.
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

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension)))
}

/// Reads each of the [`files`] at `path`, or standard input for `-`.
pub fn read_all(
    path: &Path,
    extensions: &[&str],
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> impl Iterator<Item = Rc<Source>> {
    files(path, extensions, diagnostics).into_iter().filter_map(|file| {
        let source = if file == Path::new(STANDARD_INPUT) { read_standard_input(sources) } else { sources.read(&file) };
        source.map_err(|unreadable| diagnostics.push(unreadable)).ok()
    })
}

fn read_standard_input(sources: &Sources) -> Result<Rc<Source>, Diagnostic> {
    let name = Path::new("<stdin>");
    let text = std::io::read_to_string(std::io::stdin().take(MAX_FILE_BYTES + 1))
        .map_err(|error| Diagnostic::io("read", name, &error))?;
    if text.len() as u64 > MAX_FILE_BYTES {
        let message = format!("standard input is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::of(Code::FileTooLarge, message).help("split it into files"));
    }
    Ok(sources.add(name, text))
}
