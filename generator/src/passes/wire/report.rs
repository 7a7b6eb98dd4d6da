//! Collects what the conversion finds. An error is reported at once. A warning is found in a type, but
//! `crdsmith.toml` allows it by kind and path, so it waits until the kinds are complete.

use std::collections::BTreeSet;

use crdsmith_schemas::Origin;
use indexmap::IndexSet;

use crate::config::schemas::SchemaTarget;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed};

/// The index of a warning in [`Report::into_warnings`].
pub(super) type WarningId = usize;

pub(super) struct Report<'a> {
    diagnostics: Option<&'a Diagnostics>,
    /// A set, because a generic type raises equal warnings for each set of arguments.
    warnings: IndexSet<Diagnostic>,
    /// The warnings of the types that are being converted, which no property has taken yet.
    pending: Vec<WarningId>,
    /// The name of the kind that is being converted.
    pub kind: Option<String>,
    /// The innermost type or field that is being converted, whose schema `[schemas]` can give.
    pub target: Option<SchemaTarget>,
}

/// Marks a moment in the conversion, to take the warnings that come after it.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl<'a> Report<'a> {
    pub fn new(diagnostics: &'a Diagnostics) -> Self {
        Self { diagnostics: Some(diagnostics), ..Self::silent() }
    }

    /// Creates a report that drops every error, for types that are in no CRD and so need no valid schema.
    pub fn silent() -> Self {
        Self { diagnostics: None, warnings: IndexSet::new(), pending: Vec::new(), kind: None, target: None }
    }

    pub fn is_silent(&self) -> bool {
        self.diagnostics.is_none()
    }

    pub fn fail<T>(&self, mut error: Diagnostic) -> Result<T, Failed> {
        if error.is(Code::NoStructuralForm) || error.is(Code::RecursiveType) {
            error = self.kind.iter().fold(error, Diagnostic::of_kind);
            error = self.target.iter().map(SchemaTarget::offer).fold(error, Diagnostic::help);
        }
        Err(self.diagnostics.map_or(Failed, |diagnostics| diagnostics.fail(error)))
    }

    /// Reports the error of a result, if it has one.
    pub fn check<T>(&self, result: Result<T, Diagnostic>) -> Result<T, Failed> {
        result.or_else(|error| self.fail(error))
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        self.pending.push(self.warnings.insert_full(warning).0);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.pending.len())
    }

    /// Takes the warnings that were raised since `start`, each once.
    pub fn take_since(&mut self, start: Checkpoint) -> Vec<WarningId> {
        BTreeSet::from_iter(self.pending.drain(start.0..)).into_iter().collect()
    }

    /// Queues a cached type's warnings again, for another use of it.
    pub fn requeue(&mut self, warnings: &[WarningId]) {
        self.pending.extend(warnings);
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings.into_iter().collect()
    }
}

/// Builds the error for a shape that no structural schema can describe.
pub(super) fn no_structural_form(origin: Origin, reason: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::of(Code::NoStructuralForm, format!("{}, which a CRD's schema cannot describe", reason.into()))
        .at(origin)
        .help(help)
        .help("or put `#[crd(schemaless)]` on the field or the type, and the server keeps its value unchecked")
}

/// Collects results. Unlike `collect`, it goes on after a failure, so that one run shows every mistake.
pub(super) fn try_all<T>(results: impl IntoIterator<Item = Result<T, Failed>>) -> Result<Vec<T>, Failed> {
    results.into_iter().collect::<Vec<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_takes_only_later_warnings_and_each_once() {
        let warning = |message| Diagnostic::of(Code::MarkerWithoutEffect, message);
        let mut report = Report::silent();
        let outer = report.checkpoint();
        report.warn(warning("before"));
        let inner = report.checkpoint();
        report.warn(warning("twice"));
        report.warn(warning("twice"));
        let taken = report.take_since(inner);
        assert_eq!(taken, [1]);
        assert_eq!(report.take_since(outer), [0]);

        report.requeue(&taken);
        assert_eq!(report.take_since(outer), [1]);
        assert_eq!(report.into_warnings(), [warning("before"), warning("twice")]);
    }
}
