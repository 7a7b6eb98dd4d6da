//! Carries out a plan, so that no file is ever half written.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Change, Plan, Present, STAGED_SUFFIX};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed};
use crate::paths::shown;

impl Plan<'_> {
    /// Writes every new file beside its target, and renames them only once all are complete.
    pub fn carry_out(&self, force: bool, diagnostics: &Diagnostics) -> Result<(), Failed> {
        if !force {
            diagnostics.extend(self.changes.iter().filter_map(refuse_foreign));
            diagnostics.stop_on_error()?;
        }
        let failed = |verb, path, error| diagnostics.fail(Diagnostic::io(verb, path, &error));
        let mut new_dirs = NewDirs::default();
        let mut staged = Vec::new();
        for change in &self.changes {
            staged.push(stage(change, &mut new_dirs).map_err(|error| failed("write", &change.path, error))?);
        }
        for (file, change) in staged.into_iter().zip(&self.changes) {
            file.persist(&change.path).map_err(|failure| failed("replace", &change.path, failure.error))?;
        }
        for orphan in self.orphans.iter().filter(|orphan| orphan.exists()) {
            fs::remove_file(orphan).map_err(|error| failed("remove", orphan, error))?;
            // Stops at the first folder that is not empty.
            let _ = orphan.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

fn refuse_foreign(change: &Change<'_>) -> Option<Diagnostic> {
    matches!(change.present, Present::Foreign(_)).then(|| {
        let message = format!("{} is in the way, and crdsmith did not write it", shown(&change.path));
        Diagnostic::of(Code::ForeignFile, message)
            .in_file(&change.path)
            .help("move it, or pass `--force` to overwrite it")
    })
}

/// Writes the new file under a hidden name in its folder, with the mode of the old one. Dropping the result removes it.
fn stage(change: &Change<'_>, new_dirs: &mut NewDirs) -> io::Result<TempPath> {
    let dir = change.path.parent().unwrap_or(&change.path);
    new_dirs.create(dir)?;
    // `create_new` gives the usual permissions, where a temporary file is private.
    let created =
        tempfile::Builder::new().prefix(".").suffix(STAGED_SUFFIX).make_in(dir, |path| File::create_new(path));
    let (mut file, path) = created?.into_parts();
    if let Some(replaced) = change.path.symlink_metadata().ok().filter(Metadata::is_file) {
        file.set_permissions(replaced.permissions())?;
    }
    file.write_all(change.text.as_bytes()).map(|()| path)
}

/// The folders that a run made. Those that are still empty when it ends are removed.
#[derive(Default)]
struct NewDirs(Vec<PathBuf>);

impl NewDirs {
    fn create(&mut self, dir: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = dir.ancestors().take_while(|dir| !dir.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(dir)
    }
}

impl Drop for NewDirs {
    fn drop(&mut self) {
        for dir in self.0.iter().rev() {
            let _ = fs::remove_dir(dir);
        }
    }
}
