//! `anyOf`, `oneOf`, `allOf` and `not`, and which findings of their alternatives the server shows.

use std::fmt::Display;

use serde_json::Value;

use super::OpenApi;
use crate::field_error::invalid;
use crate::path::Path;
use crate::{Keyword, Schema, go_text};

impl OpenApi<'_> {
    pub(super) fn junctors(&mut self, value: &Value, schema: &Schema, path: &Path) {
        if !schema.any_of.is_empty() {
            self.any_of(value, schema, path);
        }
        if !schema.one_of.is_empty() {
            self.one_of(value, schema, path);
        }
        self.all_of(value, schema, path);
        if schema.not.as_deref().is_some_and(|not| self.attempt(value, not, path).findings.is_empty()) {
            self.junctor_fails(schema, Keyword::Not, path, "not validate the schema (not)");
        }
    }

    fn any_of(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let mut failed = Vec::new();
        for alternative in &schema.any_of {
            match self.attempt(value, alternative, path) {
                passed if passed.findings.is_empty() => return self.absorb([passed]),
                attempt => failed.push(attempt),
            }
        }
        self.junctor_fails(schema, Keyword::AnyOf, path, "validate at least one schema (anyOf)");
        self.absorb(furthest(failed));
    }

    fn one_of(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let (passed, failed) = self.attempts(value, &schema.one_of, path);
        let found = match passed.len() {
            1 => return self.absorb(passed),
            0 => "none valid".to_owned(),
            count => format!("{count} valid alternatives"),
        };
        let requirement = format_args!("validate one and only one schema (oneOf). Found {found}");
        self.junctor_fails(schema, Keyword::OneOf, path, requirement);
        if passed.is_empty() {
            self.absorb(furthest(failed));
        }
    }

    fn all_of(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let (passed, failed) = self.attempts(value, &schema.all_of, path);
        let (has_failed, extent) = (!failed.is_empty(), if passed.is_empty() { ". None validated" } else { "" });
        self.absorb(passed.into_iter().chain(failed));
        if has_failed {
            self.junctor_fails(schema, Keyword::AllOf, path, format_args!("validate all the schemas (allOf){extent}"));
        }
    }

    /// Checks one alternative separately. Its findings count only once they are absorbed.
    fn attempt(&self, value: &Value, alternative: &Schema, path: &Path) -> Self {
        let mut attempt = Self::new(self.checked, self.server, self.budget, self.prefix);
        attempt.value(value, None, alternative, path);
        attempt
    }

    /// Returns the attempts that passed, and those that failed.
    fn attempts(&self, value: &Value, alternatives: &[Schema], path: &Path) -> (Vec<Self>, Vec<Self>) {
        let attempts = alternatives.iter().map(|alternative| self.attempt(value, alternative, path));
        attempts.partition(|attempt| attempt.findings.is_empty())
    }

    fn absorb(&mut self, attempts: impl IntoIterator<Item = Self>) {
        for attempt in attempts {
            self.findings.extend(attempt.findings);
            self.progress += attempt.progress;
        }
    }

    fn junctor_fails(&mut self, schema: &Schema, keyword: Keyword, path: &Path, requirement: impl Display) {
        let finding = invalid(self.prefix, "", format_args!("{} must {requirement}", go_text::quote(&path.text())));
        self.fail(schema, keyword, path, |full| finding.at(full));
    }
}

/// Returns the first of the attempts that got furthest.
fn furthest(failed: Vec<OpenApi<'_>>) -> Option<OpenApi<'_>> {
    failed.into_iter().rev().max_by_key(|attempt| attempt.progress)
}
