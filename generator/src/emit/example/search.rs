//! Changes a draft, one decision at a time, until it passes the API server's validation.

use std::collections::HashSet;

use crdsmith_schemas::{Finding, WorkCounter};
use serde_json::Value;

use super::Example;
use super::decision::Choices;
use super::draft::Draft;
use crate::diagnostics::Code;

/// The most drafts of one example that are validated.
const MAX_DRAFTS: usize = 300;
/// The most [`Draft::work`] that the search for one example can spend.
const MAX_WORK_PER_EXAMPLE: usize = 500_000;
/// The most that the searches for all examples can spend together.
pub const MAX_TOTAL_WORK: usize = 4 * MAX_WORK_PER_EXAMPLE;
/// How many of a draft's errors guide the next change.
const ERRORS_FOLLOWED: usize = 8;

struct ValidatedDraft {
    choices: Choices,
    draft: Draft,
    errors: Vec<Finding>,
}

impl ValidatedDraft {
    /// Returns whether an error kept the CEL rules from running, which can hide any number of other errors.
    fn hides_errors(&self) -> bool {
        self.errors.iter().any(|error| error.name == Code::RulesNotChecked.name())
    }

    fn error_rank(&self) -> (bool, usize) {
        (self.hides_errors(), self.errors.len())
    }

    /// Returns a sort key that puts the best draft first.
    fn rank(&self) -> impl Ord + use<> {
        (self.error_rank(), self.choices.len())
    }

    fn fails_like(&self, other: &Self) -> bool {
        let ours = self.errors.iter().map(|error| (&error.path, error.name));
        ours.eq(other.errors.iter().map(|error| (&error.path, error.name)))
    }

    /// Returns the choices that differ from this draft's in one decision, the likeliest causes of its errors first.
    fn neighbours(&self) -> Vec<Choices> {
        let errors = || self.errors.iter().take(ERRORS_FOLLOWED);
        let mut candidates: Vec<_> = (self.draft.decisions.iter())
            .filter_map(|decision| Some((errors().filter_map(|error| decision.distance(error)).min()?, decision)))
            .collect();
        candidates.sort_by_key(|(distance, _)| *distance);
        candidates.into_iter().flat_map(|(_, decision)| decision.alternatives(&self.choices)).take(MAX_DRAFTS).collect()
    }
}

/// Runs a best-first search. A draft that fails in a new way is explored too, since one rule often hides the next.
///
/// The first draft is made even when `total_work` is used up.
pub fn best(
    draft: impl Fn(&Choices) -> Draft,
    errors_of: impl Fn(&Value) -> Vec<Finding>,
    total_work: &WorkCounter,
) -> Example {
    let work = WorkCounter::new(total_work.remaining().min(MAX_WORK_PER_EXAMPLE));
    let can_continue = |attempts: &[ValidatedDraft]| attempts.len() < MAX_DRAFTS && work.remaining() > 0;
    let first = draft(&Choices::new());
    let mut seen = HashSet::from([first.object.to_string()]);
    let mut attempts = vec![ValidatedDraft { errors: errors_of(&first.object), draft: first, choices: Choices::new() }];
    let mut open = vec![0];

    while let Some(&best) = open.iter().min_by_key(|index| attempts[**index].rank())
        && !attempts[best].errors.is_empty()
        && can_continue(&attempts)
    {
        open.retain(|index| *index != best);
        for choices in attempts[best].neighbours() {
            if !can_continue(&attempts) {
                break;
            }
            let draft = draft(&choices);
            work.spend(draft.work);
            total_work.spend(draft.work);
            if !seen.insert(draft.object.to_string()) {
                continue;
            }
            let next = ValidatedDraft { errors: errors_of(&draft.object), draft, choices };
            let is_better = next.error_rank() < attempts[best].error_rank();
            if !next.fails_like(&attempts[best]) {
                open.push(attempts.len());
            }
            attempts.push(next);
            if is_better {
                break;
            }
        }
    }
    let best = attempts.into_iter().min_by_key(ValidatedDraft::rank).expect("there is a first attempt");
    Example { object: best.draft.object, objections: best.errors.into_iter().map(|error| error.message).collect() }
}
