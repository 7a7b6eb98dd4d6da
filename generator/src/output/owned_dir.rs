//! The folders that belong to an output, and the orphaned files in them.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::STAGED_SUFFIX;
use crate::config::{self, Output};
use crate::model::{Folder, is_generated};
use crate::paths::absolute;

/// Enough of a file to hold its header.
const HEAD_BYTES: u64 = 8 << 10;

/// A folder in which one output may have left files in earlier runs.
#[derive(Clone, Debug)]
pub struct OwnedDir {
    /// The absolute path of the folder.
    pub dir: PathBuf,
    /// How deep the files lie: 1 for those in `dir` itself.
    pub depth: usize,
    /// Outputs can share a folder, and each knows its own files by these.
    pub extensions: BTreeSet<String>,
    /// An output that this run does not write keeps all that it has.
    pub is_written: bool,
}

/// Lists the generated files in `owned_dirs` that this run does not want.
pub(super) fn orphans(owned_dirs: &[OwnedDir], is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut orphans = BTreeSet::new();
    for owned in owned_dirs.iter().filter(|owned| owned.is_written && !owned.dir.is_symlink()) {
        let is_own = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || !belongs_to_another(entry.path(), owned_dirs)
        };
        let entries = WalkDir::new(&owned.dir).max_depth(owned.depth).into_iter().filter_entry(is_own);
        let files = entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path);
        orphans.extend(files.filter(|path| !is_wanted(path) && owned.wrote(path)));
    }
    orphans.into_iter().collect()
}

fn belongs_to_another(dir: &Path, owned_dirs: &[OwnedDir]) -> bool {
    dir.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        || owned_dirs.iter().any(|owned| owned.dir == dir)
        || [config::FILE_NAME, "Cargo.toml", "go.mod", "CACHEDIR.TAG"].iter().any(|mark| dir.join(mark).exists())
}

impl OwnedDir {
    /// Describes `dir`, in which `output` now writes those of `folders` that are there.
    pub(crate) fn new(output: Output, dir: PathBuf, folders: &[Folder], is_written: bool) -> Self {
        let (usual_extensions, usual_depth) = output.usual_files();
        let names = folders.iter().filter(|folder| absolute(&folder.dir) == dir).flat_map(|folder| folder.files.keys());
        let mut extensions: BTreeSet<String> = usual_extensions.iter().map(|&extension| extension.to_owned()).collect();
        extensions.extend(names.clone().filter_map(|name| Some(Path::new(name).extension()?.to_str()?.to_owned())));
        let depth = names.map(|name| name.split('/').count()).fold(usual_depth, usize::max);
        Self { dir, depth, extensions, is_written }
    }

    fn wrote(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        path.to_string_lossy().ends_with(STAGED_SUFFIX)
            || (self.extensions.contains(&*extension) && head(path).is_ok_and(|head| is_generated(&head)))
    }
}

fn head(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
