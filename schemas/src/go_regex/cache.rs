//! The matchers that a thread has built. Building one takes far longer than using it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::translate::translate;
use super::{Error, GoRegex};
use crate::budget::{Budget, MAX_STEPS};

/// The steps that even the smallest matcher counts.
const MIN_STEPS: usize = 20_000;

#[derive(Default)]
struct Cache {
    /// Each matcher, with the steps for parsing and building it.
    matchers: HashMap<String, (Rc<GoRegex>, usize)>,
    /// The steps for building all matchers, as an estimate of their size.
    steps: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

/// Returns the matcher for `pattern`. If building it exceeds `budget`, the error says that the pattern is too large.
///
/// A budget counts each pattern once, cached or not, so that no verdict depends on what its thread did before.
pub(crate) fn matcher(pattern: &str, budget: &Budget) -> Result<Rc<GoRegex>, Error> {
    budget.spend(pattern.len() / 8);
    let is_first_use = budget.note_use(pattern);
    CACHE.with_borrow_mut(|cache| {
        if let Some((known, steps)) = cache.matchers.get(pattern) {
            let is_affordable = !is_first_use || budget.spend(*steps);
            return if is_affordable { Ok(Rc::clone(known)) } else { Err(Error::too_large(pattern)) };
        }
        let reading = super::reading_steps(pattern);
        budget.spend(reading);
        let translation = translate(pattern)?;
        let steps = MIN_STEPS + translation.building_steps();
        if !budget.spend(steps) {
            return Err(Error::too_large(pattern));
        }
        if cache.steps + steps > MAX_STEPS {
            // The matchers that this budget has counted stay, or it would count them again.
            cache.matchers.retain(|pattern, _| budget.has_used(pattern));
            cache.steps = cache.matchers.values().map(|(_, steps)| steps).sum();
        }
        let built = Rc::new(GoRegex::build(&translation, pattern)?);
        cache.matchers.insert(pattern.to_owned(), (Rc::clone(&built), reading + steps));
        cache.steps += steps;
        Ok(built)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_costs_the_same_whether_or_not_it_is_built() {
        let is_affordable = |left: usize| {
            let budget = Budget::default();
            budget.spend(MAX_STEPS - left);
            (0..100).all(|_| matcher("^a+$", &budget).is_ok())
        };
        assert!(!is_affordable(MIN_STEPS) && is_affordable(10 * MIN_STEPS) && !is_affordable(MIN_STEPS));
    }
}
