//! Errors, warnings and notes, collected so that one run shows every mistake.

mod allowance;
mod diagnostic;
pub mod render;
mod sources;

use std::cell::RefCell;
use std::collections::BTreeMap;

use indexmap::IndexSet;

pub use allowance::Allowance;
pub use diagnostic::{Details, Diagnostic, Level};
pub use sources::{MAX_FILE_BYTES, Source, Sources};

/// Says that a stage failed, and that its errors are in the sink.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

/// How many diagnostics of each level are kept. The rest are only counted.
const MAX_KEPT: usize = 10_000;

/// The sink. It is shared, so every method takes `&self`; it keeps equal diagnostics once.
#[derive(Debug, Default)]
pub struct Diagnostics {
    all: RefCell<IndexSet<Diagnostic>>,
    /// By level, with those that were not kept.
    counts: RefCell<BTreeMap<Level, usize>>,
    allowed: RefCell<Vec<Allowance>>,
}

impl Diagnostics {
    pub fn push(&self, diagnostic: impl Into<Diagnostic>) {
        let diagnostic = diagnostic.into();
        if self.is_allowed(&diagnostic) || self.all.borrow().contains(&diagnostic) {
            return;
        }
        let count = *self.counts.borrow_mut().entry(diagnostic.level).and_modify(|count| *count += 1).or_insert(1);
        if count <= MAX_KEPT {
            self.all.borrow_mut().insert(diagnostic);
        }
    }

    /// From now on, drops the warnings and notes that these cover.
    pub fn allow(&self, allowances: &[Allowance]) {
        self.allowed.borrow_mut().extend_from_slice(allowances);
    }

    pub fn is_allowed(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.level != Level::Error && self.allowed.borrow().iter().any(|allowance| allowance.covers(diagnostic))
    }

    pub fn extend(&self, diagnostics: impl IntoIterator<Item = impl Into<Diagnostic>>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// Records an error that ends the work at hand.
    pub fn fail(&self, diagnostic: impl Into<Diagnostic>) -> Failed {
        self.push(diagnostic);
        Failed
    }

    pub fn has_errors(&self) -> bool {
        self.counts.borrow().contains_key(&Level::Error)
    }

    /// Stands between two stages, so that one mistake gives one message.
    pub fn stop_on_error(&self) -> Result<(), Failed> {
        if self.has_errors() { Err(Failed) } else { Ok(()) }
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        let left_out: usize = self.counts.take().values().map(|count| count.saturating_sub(MAX_KEPT)).sum();
        let note = Diagnostic::note("too-many-messages", format!("{left_out} more messages are not shown"));
        self.all.take().into_iter().chain((left_out > 0).then_some(note)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_warnings_is_cut_short_and_hides_no_error() {
        let diagnostics = Diagnostics::default();
        diagnostics.extend((0..MAX_KEPT + 5).map(|number| Diagnostic::warning("w", number.to_string())));
        assert!(!diagnostics.has_errors());
        diagnostics.push(Diagnostic::error("e", "the cause"));
        assert!(diagnostics.has_errors());

        let rest: Vec<String> = diagnostics.take()[MAX_KEPT..].iter().map(|it| it.message.clone()).collect();
        assert_eq!(rest, ["the cause", "5 more messages are not shown"]);
    }
}
