//! The limit on the work for one CRD or one object.
//!
//! Each is at most 3 MiB, but the work can be quadratic: items times enum values, or rules times fields.

use std::cell::RefCell;
use std::collections::HashSet;

use crdsmith_markers::suggest;

use crate::finding_names::TOO_MUCH_WORK;
use crate::{Finding, Origin, WorkCounter};

/// One step is a few nanoseconds of work, or one byte of memory that is kept.
pub(crate) const MAX_STEPS: usize = 300_000_000;
const STEPS_PER_FINDING: usize = 300;

/// Limits the work on one CRD or object.
///
/// Once the budget is spent, loops end early and further findings are dropped, as they could come from an incomplete
/// check.
pub(crate) struct Budget {
    steps: WorkCounter,
    /// The patterns whose compilation is already counted.
    patterns: RefCell<HashSet<String>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: WorkCounter::new(MAX_STEPS), patterns: RefCell::default() }
    }
}

impl Budget {
    /// Runs `work` within a new budget, and returns its findings. `subject` names the input in the error for too much
    /// work.
    pub fn run(subject: &str, origin: Origin, work: impl FnOnce(&Self) -> Vec<Finding>) -> Vec<Finding> {
        let budget = Self::default();
        let findings = work(&budget);
        budget.overrun(subject, origin).into_iter().chain(findings).collect()
    }

    /// Returns whether the work may go on.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps.spend(steps)
    }

    pub fn is_spent(&self) -> bool {
        self.steps.is_exhausted()
    }

    pub fn has_used(&self, pattern: &str) -> bool {
        self.patterns.borrow().contains(pattern)
    }

    /// Records a use of `pattern`, and returns whether that is the first.
    pub fn note_use(&self, pattern: &str) -> bool {
        !self.has_used(pattern) && self.patterns.borrow_mut().insert(pattern.to_owned())
    }

    /// Counts each finding against the budget, and returns those that fit.
    pub fn admit(&self, findings: impl IntoIterator<Item = Finding>) -> impl Iterator<Item = Finding> {
        findings
            .into_iter()
            .take_while(|finding| self.spend(STEPS_PER_FINDING + finding.path.len() + finding.message.len()))
    }

    /// Calls [`suggest::did_you_mean`], and counts each comparison.
    pub fn did_you_mean<'a, S: AsRef<str> + ?Sized + 'a>(
        &self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a S>,
    ) -> Option<String> {
        let steps = suggest::comparison_steps(word);
        suggest::did_you_mean(word, candidates.into_iter().take_while(|_| self.spend(steps)))
    }

    /// Returns the error for `subject` if the budget is spent. Callers put it first, as a long report is truncated.
    pub fn overrun(&self, subject: &str, origin: Origin) -> Option<Finding> {
        self.is_spent().then(|| {
            let message = format!("checking {subject} takes more than the limit of {MAX_STEPS} steps");
            Finding::error(TOO_MUCH_WORK, origin, message).help(
                "fix the other findings; if there are none, simplify the largest lists, rules and patterns, \
                 or ask a server with `kubectl apply --dry-run=server`",
            )
        })
    }
}
