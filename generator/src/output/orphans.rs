use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::is_generated;
use super::write::STAGED_SUFFIX;
use crate::config;

/// Enough of a file to hold its header.
const HEAD_BYTES: u64 = 8 << 10;

/// Where one output may have left files in earlier runs.
#[derive(Clone, Debug)]
pub struct Territory {
    /// Absolute.
    pub dir: PathBuf,
    /// 1 for the files in `dir` itself.
    pub depth: usize,
    /// Outputs can share a folder, and each knows its own files by these.
    pub extensions: BTreeSet<String>,
    /// An output that this run does not write keeps all that it has.
    pub is_written: bool,
}

pub(super) fn find(territories: &[Territory], is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut orphans = BTreeSet::new();
    for territory in territories.iter().filter(|territory| territory.is_written && !territory.dir.is_symlink()) {
        let is_own = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || !belongs_to_another(entry.path(), territories)
        };
        let entries = WalkDir::new(&territory.dir).max_depth(territory.depth).into_iter().filter_entry(is_own);
        let files = entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path);
        orphans.extend(files.filter(|path| !is_wanted(path) && territory.wrote(path)));
    }
    orphans.into_iter().collect()
}

fn belongs_to_another(dir: &Path, territories: &[Territory]) -> bool {
    dir.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        || territories.iter().any(|territory| territory.dir == dir)
        || [config::FILE_NAME, "Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| dir.join(mark).exists())
}

impl Territory {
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
