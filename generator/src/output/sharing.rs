//! Whether other projects may write to an output folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::config::{self, Config};
use crate::diagnostics::{Diagnostics, Sources};
use crate::paths::absolute;

/// How far below the folder that holds both a project and its output another project is looked for.
const MAX_SEARCH_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Sharing {
    /// The folder is inside the project or is named in its settings, and no project nearby names it.
    Private,
    /// Only `--out` leads there, as it may for other projects.
    Unknown,
    /// The settings of another project name it.
    Shared,
}

impl Sharing {
    pub fn of(dir: &Path, config: &Config, out: &Path) -> Self {
        let mut neighbours = folders_near(&config.root, dir)
            .filter(|root| *root != config.root && root.join(config::FILE_NAME).is_file())
            .filter_map(|root| Config::load(&root, &Sources::default(), &Diagnostics::default()).ok());
        if neighbours.any(|neighbour| writes_to(&neighbour, dir)) {
            Self::Shared
        } else if dir.starts_with(&config.root) || !dir.starts_with(out) || out == configured_out(config) {
            Self::Private
        } else {
            Self::Unknown
        }
    }
}

fn configured_out(config: &Config) -> PathBuf {
    absolute(&config.root.join(config.out.as_deref().unwrap_or("generated".as_ref())))
}

fn writes_to(config: &Config, dir: &Path) -> bool {
    let out = configured_out(config);
    config.wanted_outputs().iter().any(|output| config.all_dirs_of(*output, &out).contains(dir))
}

/// Lists the folders above and beside `root`, and those below the innermost folder that holds both it and `dir`.
fn folders_near(root: &Path, dir: &Path) -> impl Iterator<Item = PathBuf> {
    let common = root.ancestors().find(|ancestor| dir.starts_with(ancestor)).filter(|common| common.parent().is_some());
    let searched = [(root.parent(), 1), (common, MAX_SEARCH_DEPTH)];
    let is_searched = |entry: &DirEntry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.file_type().is_dir() && !is_hidden && !entry.path().join("CACHEDIR.TAG").exists()
    };
    let walks = searched.into_iter().filter_map(|(top, depth)| Some(WalkDir::new(top?).max_depth(depth)));
    let below = walks.flat_map(move |walk| walk.into_iter().filter_entry(is_searched)).flatten();
    root.ancestors().map(Path::to_owned).chain(below.map(DirEntry::into_path))
}
