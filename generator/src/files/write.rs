use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Change, Plan, Present};
use crate::diagnostics::render::shown;
use crate::diagnostics::{Diagnostic, Diagnostics, Failed};

/// Ends the name of a file that is not yet in its place. One that a killed run left behind is an orphan.
pub(super) const STAGED_SUFFIX: &str = ".crdsmith-new";

impl Plan<'_> {
    /// Writes every new file beside its place, and moves them in only once all are whole.
    pub fn carry_out(&self, force: bool, diagnostics: &Diagnostics) -> Result<(), Failed> {
        if !force {
            diagnostics.extend(self.changes.iter().filter_map(refuse_foreign));
            diagnostics.stop_on_error()?;
        }
        let mut stage = Stage::default();
        for change in &self.changes {
            stage.add(change).map_err(|error| diagnostics.fail(Diagnostic::io("write", &change.path, &error)))?;
        }
        for change in &self.changes {
            fs::rename(staged(&change.path), &change.path)
                .map_err(|error| diagnostics.fail(Diagnostic::io("replace", &change.path, &error)))?;
        }
        for orphan in self.orphans.iter().filter(|orphan| orphan.exists()) {
            fs::remove_file(orphan).map_err(|error| diagnostics.fail(Diagnostic::io("remove", orphan, &error)))?;
            // Stops at the first folder that is not empty.
            let _ = orphan.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

fn refuse_foreign(change: &Change<'_>) -> Option<Diagnostic> {
    matches!(change.present, Present::Foreign(_)).then(|| {
        Diagnostic::error(
            "foreign-file",
            format!("{} is in the way, and crdsmith did not write it", shown(&change.path)),
        )
        .in_file(&change.path)
        .help("move it, or pass `--force` to overwrite it")
    })
}

fn staged(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}{STAGED_SUFFIX}", path.file_name().unwrap_or_default().display()))
}

/// When dropped, it takes back what was not moved into place.
#[derive(Default)]
struct Stage {
    files: Vec<PathBuf>,
    new_dirs: Vec<PathBuf>,
}

impl Stage {
    fn add(&mut self, change: &Change<'_>) -> std::io::Result<()> {
        let missing: Vec<&Path> = change.path.ancestors().skip(1).take_while(|dir| !dir.exists()).collect();
        for dir in missing.into_iter().rev() {
            fs::create_dir_all(dir)?;
            self.new_dirs.push(dir.to_owned());
        }
        let staged = staged(&change.path);
        // Whatever is there, perhaps a link, must not be written through.
        let _ = fs::remove_file(&staged);
        let mut file = fs::File::create_new(&staged)?;
        self.files.push(staged);
        file.write_all(change.text.as_bytes())
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.files.iter().for_each(|file| drop(fs::remove_file(file)));
        self.new_dirs.iter().rev().for_each(|dir| drop(fs::remove_dir(dir)));
    }
}
