//! Builds the errors of an evaluation.

use crate::diagnostics::{Code, Diagnostic};

pub type Evaluated<T> = Result<T, Diagnostic>;

/// Builds an error without a location. It gets the location of the innermost expression that it passes through.
pub fn cannot(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::of(Code::CannotEvaluate, format!("cannot evaluate {what}"))
}

pub fn panics() -> Diagnostic {
    cannot("this, because it panics")
}

pub fn hash_order() -> Diagnostic {
    cannot("this, because it depends on the order of a hash map or a hash set")
        .help("use a `BTreeMap` or a `BTreeSet`, or sort the items")
}
