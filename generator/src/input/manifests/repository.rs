//! Lists the files of a repository's folder, without those that git or the command line leave out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::overrides::{Override, OverrideBuilder};
use ignore::{DirEntry, WalkBuilder};

use super::files::{has_extension, is_hidden, is_left_out};
use crate::diagnostics::{Code, Diagnostic};
use crate::paths::{absolute, real, shown};

/// What a folder holds under a name that a manifest could have.
pub enum Entry {
    File(PathBuf),
    /// A pipe, a socket or a device.
    Special,
    Unreadable(Diagnostic),
}

/// The patterns of `--exclude`, which read as the lines of a `.gitignore` in the current folder.
#[derive(Clone, Default)]
pub struct Exclusions(Option<Override>);

impl Exclusions {
    pub fn new(patterns: &[String]) -> Result<Self, Diagnostic> {
        let invalid = |error| {
            Diagnostic::of(Code::Usage, format!("`--exclude` has no valid pattern: {error}"))
                .help("write it as a line of .gitignore, such as `tests/` or `**/*.patch.yaml`")
        };
        let mut builder = OverrideBuilder::new(absolute(".".as_ref()));
        for pattern in patterns {
            builder
                .add(&format!("!{}", pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}"))))
                .map_err(invalid)?;
        }
        builder.build().map(|patterns| Self(Some(patterns))).map_err(invalid)
    }

    /// A pattern that has a slash can start at the current folder, or at the folder that is read.
    fn matches(&self, entry: &DirEntry, folder: &Path, is_dir: bool) -> bool {
        let Some(patterns) = self.0.as_ref().filter(|patterns| !patterns.is_empty()) else { return false };
        let below = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        [&absolute(entry.path()), below].iter().any(|path| patterns.matched(path, is_dir).is_ignore())
    }
}

/// Lists the entries by name. Links are followed, and each folder is entered once.
pub fn entries(folder: &Path, extensions: &[&str], exclusions: &Exclusions) -> Vec<Entry> {
    // Only what is committed counts, so that every machine reads the same files.
    let is_in_repository = real(folder).ancestors().any(|dir| dir.join(".git").exists());
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).parents(is_in_repository).require_git(is_in_repository);

    let (top, exclusions, entered) = (folder.to_owned(), exclusions.clone(), Mutex::new(HashSet::from([real(folder)])));
    walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
        let is_dir = entry.file_type().is_some_and(|ty| ty.is_dir());
        let is_new = || entered.lock().is_ok_and(|mut entered| entered.insert(real(entry.path())));
        !is_left_out(entry.path(), is_dir) && !exclusions.matches(entry, &top, is_dir) && (!is_dir || is_new())
    });
    let entry = |found: Result<DirEntry, ignore::Error>| match found {
        Ok(entry) if entry.file_type().is_none_or(|ty| ty.is_dir()) || !has_extension(entry.path(), extensions) => None,
        Ok(entry) if entry.file_type().is_some_and(|ty| ty.is_file()) => Some(Entry::File(entry.into_path())),
        Ok(_) => Some(Entry::Special),
        Err(error) => unreadable(&error, folder).map(Entry::Unreadable),
    };
    walk.build().filter_map(entry).collect()
}

/// The other errors are links back to a folder that is being read, and patterns that git would pass over too.
fn unreadable(error: &ignore::Error, path: &Path) -> Option<Diagnostic> {
    match error {
        ignore::Error::WithPath { path, err } => unreadable(err, path).filter(|_| !is_hidden(path)),
        ignore::Error::WithDepth { err, .. } => unreadable(err, path),
        ignore::Error::Io(_) if path.is_symlink() => {
            let error = Diagnostic::of(Code::Io, format!("the link {} leads nowhere", shown(path)));
            Some(error.in_file(path).help("mend or remove it"))
        }
        ignore::Error::Io(cause) => Some(Diagnostic::io("read", path, cause)),
        _ => None,
    }
}
