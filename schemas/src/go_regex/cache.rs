//! The matchers that a thread has built. Building one takes far longer than using it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::translate::translate;
use super::{Error, GoRegex};
use crate::budget::{Budget, MAX_STEPS};

/// What even the smallest matcher takes.
const MIN_STEPS: usize = 20_000;

#[derive(Default)]
struct Cache {
    matchers: HashMap<String, Rc<GoRegex>>,
    /// What it took to build them, which stands in for their size.
    steps: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

/// The matcher for `pattern`. If building it is more than `budget` has left, the error says that it is too large.
pub(crate) fn matcher(pattern: &str, budget: &Budget) -> Result<Rc<GoRegex>, Error> {
    budget.spend(pattern.len() / 8);
    CACHE.with_borrow_mut(|cache| {
        if let Some(known) = cache.matchers.get(pattern) {
            return Ok(Rc::clone(known));
        }
        budget.spend(super::reading_steps(pattern));
        let translation = translate(pattern)?;
        let steps = MIN_STEPS + translation.building_steps();
        if !budget.spend(steps) {
            return Err(Error::too_large(pattern));
        }
        if cache.steps + steps > MAX_STEPS {
            *cache = Cache::default();
        }
        let built = Rc::new(GoRegex::build(&translation, pattern)?);
        cache.matchers.insert(pattern.to_owned(), Rc::clone(&built));
        cache.steps += steps;
        Ok(built)
    })
}
