//! Errors, warnings and notes, collected so that one run shows every mistake.

mod allowance;
mod diagnostic;
pub mod render;

use std::cell::RefCell;

use indexmap::IndexSet;

pub use allowance::Allowance;
pub use diagnostic::{Details, Diagnostic, Level};

/// Says that a stage failed, and that its errors are in the sink.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

/// The sink. It is shared, so every method takes `&self`; it keeps equal diagnostics once.
#[derive(Debug, Default)]
pub struct Diagnostics {
    all: RefCell<IndexSet<Diagnostic>>,
    allowed: RefCell<Vec<Allowance>>,
}

impl Diagnostics {
    pub fn push(&self, diagnostic: impl Into<Diagnostic>) {
        let diagnostic = diagnostic.into();
        if !self.is_allowed(&diagnostic) {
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
        self.all.borrow().iter().any(|diagnostic| diagnostic.level == Level::Error)
    }

    /// Stands between two stages, so that one mistake gives one message.
    pub fn stop_on_error(&self) -> Result<(), Failed> {
        if self.has_errors() { Err(Failed) } else { Ok(()) }
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.all.take().into_iter().collect()
    }
}
