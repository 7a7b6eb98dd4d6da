//! The differences between the generated files and the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::owned_dir::{self, OwnedDir};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{File, Folder, Owner, is_generated};
use crate::paths::{absolute, shown};

/// How the disk differs from the output. `generate` carries it out, and `check` reports it.
#[derive(Debug, Default)]
pub struct Plan<'a> {
    pub changes: Vec<Change<'a>>,
    /// Generated files that are no longer part of the output.
    pub orphans: Vec<PathBuf>,
    pub unchanged: usize,
}

#[derive(Debug)]
pub struct Change<'a> {
    pub path: PathBuf,
    pub text: &'a str,
    pub present: Present,
}

/// What stands where a file is to be written.
#[derive(Debug)]
pub enum Present {
    Nothing,
    /// A file of ours, with LF line ends.
    Stale(String),
    /// A file that we did not write, or a link.
    Foreign(String),
}

impl<'a> Plan<'a> {
    /// Compares `folders` with the disk. It follows no link below `out`, nor below a folder outside it.
    pub fn new(folders: &'a [Folder], owned_dirs: &[OwnedDir], out: &Path, diagnostics: &Diagnostics) -> Self {
        let files = by_path(folders, out, diagnostics);
        let mut plan = Self::default();
        for (path, file) in &files {
            match compare(path, file) {
                Ok(None) => {
                    plan.unchanged += 1;
                    diagnostics.extend(missing_line(path, file));
                }
                Ok(Some(present)) => plan.changes.push(Change { path: path.clone(), text: &file.text, present }),
                Err(error) => diagnostics.push(Diagnostic::io("read", path, &error)),
            }
        }
        plan.orphans = owned_dir::orphans(owned_dirs, |path| files.contains_key(path));
        plan
    }

    /// Returns the innermost folder that holds all the files that change.
    pub fn common_dir(&self) -> Option<&Path> {
        let mut dirs = self.changes.first()?.path.ancestors().skip(1);
        dirs.find(|dir| self.changes.iter().all(|change| change.path.starts_with(dir)))
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.orphans.is_empty()
    }
}

/// Gives every file its absolute path, and refuses those that would leave their folder or clash with another.
fn by_path<'a>(folders: &'a [Folder], out: &Path, diagnostics: &Diagnostics) -> BTreeMap<PathBuf, &'a File> {
    let mut files = BTreeMap::new();
    let (mut folded_paths, mut inner_dirs) = (BTreeSet::new(), BTreeSet::new());
    for folder in folders {
        let dir = absolute(&folder.dir);
        let trusted = if dir.starts_with(out) { out } else { &dir };
        for (name, file) in &folder.files {
            let path = dir.join(name);
            if !stays_inside(name) {
                let message = format!("`{name}` is not the name of a file inside {}", shown(&dir));
                diagnostics.push(Diagnostic::of(Code::UnsafePath, message).help("use a name without `..` or a root"));
            } else if !folded_paths.insert(path.to_string_lossy().to_lowercase()) {
                let message = format!("two outputs would be written to {}, or differ only by case", shown(&path));
                diagnostics.push(Diagnostic::of(Code::OutputClash, message).help("give one of them another name"));
            } else {
                inner_dirs.extend(path.ancestors().skip(1).take_while(|dir| *dir != trusted).map(Path::to_owned));
                files.insert(path, file);
            }
        }
    }
    diagnostics.extend(inner_dirs.iter().filter(|dir| dir.is_symlink()).map(|link| {
        Diagnostic::of(
            Code::UnsafePath,
            format!("{} is a symbolic link, and crdsmith does not write through links", shown(link)),
        )
        .in_file(link)
        .help("remove the link, or name its target as that output's `dir` in crdsmith.toml")
    }));
    files
}

fn stays_inside(name: &str) -> bool {
    let is_plain = |component| matches!(component, Component::Normal(_));
    !name.is_empty() && !name.contains(['\\', '\0']) && Path::new(name).components().all(is_plain)
}

/// Returns what stands at `path`, or `None` if that is what should be there.
fn compare(path: &Path, file: &File) -> std::io::Result<Option<Present>> {
    let metadata = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(Present::Nothing)),
        other => other?,
    };
    if metadata.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    if let Owner::User { .. } = file.owner {
        return Ok(None);
    }
    if !metadata.is_file() {
        return Ok(Some(Present::Foreign(String::new())));
    }
    let bytes = std::fs::read(path)?;
    if bytes == file.text.as_bytes() {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    Ok(if text == file.text.replace("\r\n", "\n") {
        None
    } else if is_generated(&text) || text.is_empty() {
        Some(Present::Stale(text))
    } else {
        Some(Present::Foreign(text))
    })
}

/// Refuses a file of the user's that lacks its required line. Spacing, quotes and a comment after it do not count.
fn missing_line(path: &Path, file: &File) -> Option<Diagnostic> {
    let Owner::User { required_line: Some(required) } = &file.owner else { return None };
    let is_required = |line: &str| {
        let words = line.split_whitespace().map(|word| word.trim_matches('"'));
        words.take_while(|word| !word.starts_with("//")).eq(required.split_whitespace())
    };
    (!std::fs::read_to_string(path).ok()?.lines().any(is_required)).then(|| {
        Diagnostic::of(Code::OutdatedFile, format!("{} must say `{required}` to go with the other files", shown(path)))
            .in_file(path)
            .help("change that line, or delete the file to have it written again")
    })
}
