//! A plan as the errors of `check`.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::{Change, Plan, Present};
use crate::diagnostics::{Code, Diagnostic};
use crate::paths::shown;

/// Past this, a diff hides the next file's more than it helps.
const MAX_DIFF_LINES: usize = 200;

impl Plan<'_> {
    /// Returns an error for each stale, missing and orphaned file. `fix` is the command that updates them.
    pub fn drift(&self, fix: &str) -> Vec<Diagnostic> {
        let changes = self.changes.iter().map(|change| drift_of(change, fix));
        let orphans = self.orphans.iter().map(|path| {
            about(path, Code::OrphanedFile, "is orphaned: nothing generates it")
                .help(format!("run `{fix}` to remove it"))
        });
        changes.chain(orphans).collect()
    }
}

fn drift_of(Change { path, text, present }: &Change<'_>, fix: &str) -> Diagnostic {
    match present {
        Present::Nothing => about(path, Code::MissingFile, "is missing").help(format!("run `{fix}`")),
        Present::Stale(old) => {
            about(path, Code::StaleFile, "is stale").help(format!("run `{fix}`")).with_diff(diff(path, old, text))
        }
        Present::Foreign(old) => about(path, Code::StaleFile, "is stale, and crdsmith did not write it")
            .help(format!("run `{fix} --force` to overwrite it"))
            .with_diff(diff(path, old, text)),
    }
}

fn about(path: &Path, code: Code, state: &str) -> Diagnostic {
    Diagnostic::of(code, format!("{} {state}", shown(path))).in_file(path)
}

fn diff(path: &Path, old: &str, new: &str) -> String {
    let path = shown(path);
    let changes = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let whole = changes.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
    let mut lines = whole.split_inclusive('\n');
    let mut diff: String = lines.by_ref().take(MAX_DIFF_LINES).collect();
    if let left_out @ 1.. = lines.count() {
        let _ = writeln!(diff, "… and {left_out} more lines");
    }
    diff
}
