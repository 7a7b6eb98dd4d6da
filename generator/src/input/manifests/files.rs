//! From the paths on a command line to the documents in their files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::Origin;
use crdsmith_schemas::manifest::{self, Manifest, Node, Quota};
use walkdir::WalkDir;

use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level, Source, Sources};
use crate::paths::{is_broken_link, real, shown};

pub const STANDARD_INPUT: &str = "-";
/// The files of a folder that are taken as manifests, as kubectl takes them.
pub const EXTENSIONS: &[&str] = &["yaml", "yml", "json"];

/// Parses the objects of one file, with each list replaced by its items.
pub fn objects_in(source: &Source, quota: &Quota, diagnostics: &Diagnostics) -> Vec<Node> {
    manifest::objects(documents_in(source, quota, diagnostics))
}

pub fn documents_in(source: &Source, quota: &Quota, diagnostics: &Diagnostics) -> Vec<Node> {
    if is_lfs_pointer(source) {
        let error = Diagnostic::of(Code::Io, "this is a pointer of Git LFS, and not the file that it stands for");
        diagnostics.push(error.at(Origin::new(source.number, 0..0)).help("read a checkout after `git lfs pull`"));
        return Vec::new();
    }
    let start = Origin::new(source.number, 0..0);
    let Manifest { documents, findings } = Manifest::parse_within(&source.text, start, quota);
    diagnostics.extend(findings);
    documents
}

/// Returns whether `source` is the text that git keeps in place of a large file. It would pass for YAML.
pub fn is_lfs_pointer(source: &Source) -> bool {
    source.text.starts_with("version https://git-lfs.github.com/spec/")
}

/// Lists `path` itself, or the files below it that have one of `extensions`, by name.
/// Hidden files and build folders are left out. Links are followed, and each folder is entered once.
pub fn files(path: &Path, extensions: &[&str], diagnostics: &Diagnostics) -> Vec<PathBuf> {
    if path == STANDARD_INPUT {
        return vec![path.to_owned()];
    }
    let mut entered = HashSet::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_dir = entry.file_type().is_dir();
        (entry.depth() == 0 || !is_left_out(entry.path(), is_dir)) && (!is_dir || entered.insert(real(entry.path())))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() > 0 && !has_extension(entry.path(), extensions) => {}
            // Reading a pipe can block for ever.
            Ok(entry) if entry.depth() > 0 && !entry.file_type().is_file() => {
                let error = Diagnostic::of(Code::Io, format!("{} is not a regular file", shown(entry.path())));
                diagnostics.push(error.in_file(entry.path()).help("move it out of the folder, or name it on its own"));
            }
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => report_unwalkable(&error, path, extensions, diagnostics),
        }
    }
    files
}

fn report_unwalkable(error: &walkdir::Error, top: &Path, extensions: &[&str], diagnostics: &Diagnostics) {
    // The other errors are links back to a folder that is being read.
    let Some(cause) = error.io_error() else { return };
    let path = error.path().unwrap_or(top);
    if path != top && is_hidden(path) {
        return;
    }
    if path == top || !is_broken_link(path) || has_extension(path, extensions) {
        diagnostics.push(Diagnostic::io("read", path, cause));
    } else {
        // It may have been a folder of manifests.
        let warning = Diagnostic::of(Code::SkippedInput, format!("the link {} leads nowhere", shown(path)));
        diagnostics.push(warning.level(Level::Warning).in_file(path).help("mend or remove it"));
        diagnostics.record_unread_input();
    }
}

/// Returns whether a folder's entry is hidden, or is a build folder.
pub fn is_left_out(path: &Path, is_dir: bool) -> bool {
    is_hidden(path) || (is_dir && path.join("CACHEDIR.TAG").exists())
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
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
    files(path, extensions, diagnostics).into_iter().filter_map(|file| read(&file, sources, diagnostics))
}

pub fn read(file: &Path, sources: &Sources, diagnostics: &Diagnostics) -> Option<Rc<Source>> {
    let source = match file == Path::new(STANDARD_INPUT) {
        true => sources.read_from(std::io::stdin(), "<stdin>".as_ref()),
        false => sources.read(file),
    };
    source.map_err(|unreadable| diagnostics.push(unreadable)).ok()
}
