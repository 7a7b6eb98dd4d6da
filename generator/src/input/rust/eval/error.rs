//! Builds the errors of an evaluation.

use crate::diagnostics::{Code, Diagnostic};

pub type Evaluated<T> = Result<T, Diagnostic>;

/// Builds an error without a location. It gets the location of the innermost expression that it passes through.
pub fn cannot(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::of(Code::CannotEvaluate, format!("cannot evaluate {what}"))
}
