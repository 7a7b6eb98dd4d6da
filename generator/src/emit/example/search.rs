//! Changing a draft, one decision at a time, until the server has no objection.

use std::cell::Cell;
use std::collections::HashSet;

use crdsmith_schemas::Finding;
use serde_json::Value;

use super::Example;
use super::decision::Choices;
use super::draft::Draft;

/// How many different drafts of one example are put to the server's checks.
const MAX_DRAFTS: usize = 300;
/// The [`Draft::effort`] that one search can spend, and that all of them can.
const EFFORT_FOR_ONE: usize = 500_000;
pub const EFFORT_FOR_ALL: usize = 4 * EFFORT_FOR_ONE;
/// How many of a draft's errors guide the next change.
const ERRORS_FOLLOWED: usize = 8;

struct Attempt {
    choices: Choices,
    draft: Draft,
    errors: Vec<Finding>,
}

impl Attempt {
    /// Some errors keep the server from running the rules, and so hide any number of others.
    fn hides_errors(&self) -> bool {
        self.errors.iter().any(|error| error.name == "rules-not-checked")
    }

    fn faults(&self) -> (bool, usize) {
        (self.hides_errors(), self.errors.len())
    }

    fn badness(&self) -> impl Ord + use<> {
        (self.faults(), self.choices.len())
    }

    fn fails_like(&self, other: &Self) -> bool {
        self.errors.iter().map(|it| (&it.path, it.name)).eq(other.errors.iter().map(|it| (&it.path, it.name)))
    }

    /// The choices that differ from these in one decision, starting with those that the errors speak of.
    fn neighbours(&self) -> Vec<Choices> {
        let errors = || self.errors.iter().take(ERRORS_FOLLOWED);
        let mut suspects: Vec<_> = (self.draft.decisions.iter())
            .filter_map(|decision| Some((errors().filter_map(|error| decision.distance(error)).min()?, decision)))
            .collect();
        suspects.sort_by_key(|(distance, _)| *distance);
        suspects.into_iter().flat_map(|(_, decision)| decision.alternatives(&self.choices)).take(MAX_DRAFTS).collect()
    }
}

/// Best first. A draft that fails in a new way is worth going on from, since one rule often hides the next.
///
/// The first draft is made even when no `effort` is left.
pub fn best(
    draft: impl Fn(&Choices) -> Draft,
    errors_of: impl Fn(&Value) -> Vec<Finding>,
    effort: &Cell<usize>,
) -> Example {
    let floor = effort.get().saturating_sub(EFFORT_FOR_ONE);
    let can_go_on = |attempts: &[Attempt]| attempts.len() < MAX_DRAFTS && effort.get() > floor;
    let first = draft(&Choices::new());
    let mut known = HashSet::from([first.object.to_string()]);
    let mut attempts = vec![Attempt { errors: errors_of(&first.object), draft: first, choices: Choices::new() }];
    let mut open = vec![0];

    while let Some(&best) = open.iter().min_by_key(|index| attempts[**index].badness())
        && !attempts[best].errors.is_empty()
        && can_go_on(&attempts)
    {
        open.retain(|index| *index != best);
        for choices in attempts[best].neighbours() {
            if !can_go_on(&attempts) {
                break;
            }
            let draft = draft(&choices);
            effort.set(effort.get().saturating_sub(draft.effort));
            if !known.insert(draft.object.to_string()) {
                continue;
            }
            let next = Attempt { errors: errors_of(&draft.object), draft, choices };
            let is_better = next.faults() < attempts[best].faults();
            if !next.fails_like(&attempts[best]) {
                open.push(attempts.len());
            }
            attempts.push(next);
            if is_better {
                break;
            }
        }
    }
    let best = attempts.into_iter().min_by_key(Attempt::badness).expect("there is a first attempt");
    Example { object: best.draft.object, objections: best.errors.into_iter().map(|error| error.message).collect() }
}
