//! Builds the errors of an evaluation.

use crate::diagnostics::Diagnostic;

pub type Evaluated<T> = Result<T, Diagnostic>;

/// Builds an error without a location. It gets the location of the innermost expression that it passes through.
pub fn cannot(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("cannot-evaluate", format!("cannot evaluate {what}"))
}
