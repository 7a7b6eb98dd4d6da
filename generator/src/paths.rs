//! Paths as they are compared, and as messages show them.

use std::path::{Path, PathBuf};

/// Returns `path` from the root of the file system, without `.` and `..`. Links are not followed.
pub fn absolute(path: &Path) -> PathBuf {
    path_clean::clean(std::path::absolute(path).as_deref().unwrap_or(path))
}

/// Returns `path` with its links resolved, so that two names of one file are equal. A missing path is only absolute.
pub(crate) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| absolute(path))
}

pub(crate) fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// Returns a path as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let is_near = |relative: &PathBuf| !relative.starts_with("../../..");
    match pathdiff::diff_paths(path, here).filter(is_near) {
        Some(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
        Some(relative) => relative.display().to_string(),
        None => path.display().to_string(),
    }
}
