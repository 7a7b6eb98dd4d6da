//! The sink that collects the diagnostics of a run.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use crdsmith_schemas::Origin;
use indexmap::IndexSet;

use super::allow_list::{AllowFilter, AllowList};
use super::diagnostic::Diagnostic;
use super::row::{Level, Stage};
use super::table::Code;

/// Says that a stage failed, and that its errors are in the sink.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

/// How many diagnostics of each level are kept. The rest are only counted.
const MAX_KEPT: usize = 10_000;

/// The sink. Every pass shares it, so its methods take `&self`. Equal diagnostics are kept once.
#[derive(Debug, Default)]
pub struct Diagnostics {
    kept: RefCell<IndexSet<Diagnostic>>,
    /// The number at each level, including those that were not kept.
    counts: RefCell<BTreeMap<Level, usize>>,
    allow_list: RefCell<AllowList>,
    has_unread_input: Cell<bool>,
}

impl Diagnostics {
    pub fn push(&self, diagnostic: impl Into<Diagnostic>) {
        let diagnostic = diagnostic.into();
        if diagnostic.is(Code::KindBehindFeature) {
            // An `[[allow]]` entry may be meant for the runs that turn the feature on.
            self.set_covers_whole_project(false);
        }
        if self.is_allowed(&diagnostic) || self.kept.borrow().contains(&diagnostic) {
            return;
        }
        let count = *self.counts.borrow_mut().entry(diagnostic.level).and_modify(|count| *count += 1).or_insert(1);
        if count <= MAX_KEPT {
            self.kept.borrow_mut().insert(diagnostic);
        }
    }

    pub fn extend(&self, diagnostics: impl IntoIterator<Item = impl Into<Diagnostic>>) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }

    /// Records an error that ends the current work.
    pub fn fail(&self, diagnostic: impl Into<Diagnostic>) -> Failed {
        self.push(diagnostic);
        Failed
    }

    pub fn has_errors(&self) -> bool {
        self.count(Level::Error) > 0
    }

    /// Records that the run goes on without input that could declare a kind. `[[allow]]` does not undo this.
    pub(crate) fn record_unread_input(&self) {
        self.has_unread_input.set(true);
    }

    pub(crate) fn has_unread_input(&self) -> bool {
        self.has_unread_input.get()
    }

    pub(crate) fn count(&self, level: Level) -> usize {
        self.counts.borrow().get(&level).copied().unwrap_or_default()
    }

    /// Fails if there is an error. A call between two stages keeps one mistake from causing a second message.
    pub fn stop_on_error(&self) -> Result<(), Failed> {
        if self.has_errors() { Err(Failed) } else { Ok(()) }
    }

    /// Empties the sink, and returns its diagnostics in the order in which they came.
    pub fn take(&self) -> Vec<Diagnostic> {
        let left_out: usize = self.counts.take().values().map(|count| count.saturating_sub(MAX_KEPT)).sum();
        let mut diagnostics = Vec::from_iter(self.kept.take());
        if left_out > 0 {
            let subject = if left_out == 1 { "message is" } else { "messages are" };
            let note = Diagnostic::of(Code::TooManyMessages, format!("{left_out} more {subject} not shown"));
            if !self.is_allowed(&note) {
                diagnostics.push(note);
            }
        }
        diagnostics
    }
}

/// `[[allow]]`.
impl Diagnostics {
    /// Drops the later warnings and notes that `filter` matches.
    pub(crate) fn add_filter(&self, filter: AllowFilter) {
        self.allow_list.borrow_mut().add(filter);
    }

    /// Returns whether `[[allow]]` silences a diagnostic. The entries that do so count as used.
    pub fn is_allowed(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.level != Level::Error && self.allow_list.borrow_mut().match_all(diagnostic)
    }

    /// Says whether the run reads just what `crdsmith.toml` describes. No other run calls an entry unused.
    pub(crate) fn set_covers_whole_project(&self, is_whole: bool) {
        self.allow_list.borrow_mut().covers_whole_project = is_whole;
    }

    /// Records that a stage has run to its end. After an error it does not count, since one error can hide other
    /// findings.
    pub(crate) fn record_stage(&self, stage: Stage) {
        if !self.has_errors() {
            self.allow_list.borrow_mut().completed_stages.insert(stage);
        }
    }

    /// Records that the API lacks the kind or the path of an entry. `warning` is reported unless the entry matches.
    pub(crate) fn record_missing_target(&self, entry: Origin, warning: Diagnostic) {
        self.allow_list.borrow_mut().set_missing_target(entry, warning);
    }

    /// Warns of the entries that are known to match nothing. A run calls this last.
    pub(crate) fn report_unused_filters(&self) {
        let unused = self.allow_list.borrow().unused();
        self.extend(unused);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_warnings_is_cut_short_and_hides_no_error() {
        let diagnostics = Diagnostics::default();
        diagnostics.extend((0..MAX_KEPT + 5).map(|number| Diagnostic::of(Code::DuplicateKey, number.to_string())));
        assert!(!diagnostics.has_errors());
        diagnostics.push(Diagnostic::of(Code::YamlSyntax, "the cause"));
        assert!(diagnostics.has_errors());

        let rest: Vec<String> = diagnostics.take()[MAX_KEPT..].iter().map(|last| last.message.clone()).collect();
        assert_eq!(rest, ["the cause", "5 more messages are not shown"]);
    }
}
