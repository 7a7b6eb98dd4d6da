//! A limit on the work for one CRD or one object.
//!
//! Each is at most 3 MiB, but much of the work is a product: items times enum values, rules times fields. Work is
//! counted in steps and not in time, so that the verdict is the same on any machine.

use std::cell::RefCell;
use std::collections::HashSet;

use crate::finding_names::TOO_MUCH_WORK;
use crate::{Finding, Origin, WorkCounter, suggest};

/// A step is some nanoseconds of work, or a byte that is kept.
pub(crate) const MAX_STEPS: usize = 300_000_000;
const STEPS_PER_FINDING: usize = 300;

/// Once it is spent, loops end early and no further finding is admitted, as it could come of a check left half done.
pub(crate) struct Budget {
    steps: WorkCounter,
    /// The patterns whose matchers it has paid for.
    patterns: RefCell<HashSet<String>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: WorkCounter::new(MAX_STEPS), patterns: RefCell::default() }
    }
}

impl Budget {
    /// The findings of `work` on `subject`, done within a budget of its own.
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

    /// Returns whether it is the first use.
    pub fn note_use(&self, pattern: &str) -> bool {
        !self.has_used(pattern) && self.patterns.borrow_mut().insert(pattern.to_owned())
    }

    /// As many of `findings` as can be paid for.
    pub fn admit(&self, findings: impl IntoIterator<Item = Finding>) -> impl Iterator<Item = Finding> {
        findings
            .into_iter()
            .take_while(|finding| self.spend(STEPS_PER_FINDING + finding.path.len() + finding.message.len()))
    }

    /// [`suggest::did_you_mean`], paying for each comparison.
    pub fn did_you_mean<'a, S: AsRef<str> + ?Sized + 'a>(
        &self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a S>,
    ) -> Option<String> {
        let steps = suggest::comparison_steps(word);
        suggest::did_you_mean(word, candidates.into_iter().take_while(|_| self.spend(steps)))
    }

    /// The error for `subject`, if the work on it was cut short. It goes first, as a long report is cut short too.
    pub fn overrun(&self, subject: &str, origin: Origin) -> Option<Finding> {
        self.is_spent().then(|| {
            let message = format!("checking {subject} takes more than the limit of {MAX_STEPS} steps");
            Finding::error(TOO_MUCH_WORK, origin, message).help(
                "mend the other findings; if there are none, simplify the largest lists, rules and patterns, \
                 or ask a server with `kubectl apply --dry-run=server`",
            )
        })
    }
}
