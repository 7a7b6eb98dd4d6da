//! Whether a condition follows from others, by looking for a case in which they hold and it does not.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::logic::{Demand, Logic};

/// How many parts of conditions one search may look at. Past it, the answer is the cautious one.
const MAX_STEPS: usize = 5_000_000;
/// The same for all searches together.
const MAX_STEPS_IN_ALL: usize = 200_000_000;
/// Looking a fact up takes about as long as this many steps.
const STEPS_PER_LOOKUP: usize = 20;

#[derive(Default)]
pub(super) struct Solver {
    steps: Cell<usize>,
}

impl Solver {
    pub fn follows(&self, premises: &[Demand], conclusion: &Demand) -> bool {
        if self.steps.get() > MAX_STEPS_IN_ALL {
            return false;
        }
        if premises.contains(conclusion) {
            return true;
        }
        let relevant = self.relevant(premises, conclusion);
        let counterexample = Logic::all([!conclusion.clone()].into_iter().chain(relevant.into_iter().cloned()));
        let mut numbers = HashMap::new();
        let counterexample = counterexample.map(&mut |fact| {
            let next = numbers.len();
            Logic::Atom(*numbers.entry(fact.clone()).or_insert(next))
        });
        let mut search = Search { values: vec![None; numbers.len()], steps: 0 };
        let is_found = search.may_hold(&counterexample);
        self.steps.update(|steps| steps + search.steps);
        !is_found
    }

    /// Those that share the most facts come first. One that shares none cannot help, and would multiply the cases.
    fn relevant<'a>(&self, premises: &'a [Demand], conclusion: &Demand) -> Vec<&'a Demand> {
        let topics: HashSet<_> = conclusion.atoms().into_iter().collect();
        let shared = |premise: &Demand| {
            let facts = premise.atoms();
            self.steps.update(|steps| steps + STEPS_PER_LOOKUP * (1 + facts.len()));
            facts.into_iter().filter(|fact| topics.contains(fact)).count()
        };
        let mut relevant: Vec<&Demand> = premises.iter().filter(|premise| shared(premise) > 0).collect();
        relevant.sort_by_cached_key(|premise| Reverse(shared(premise)));
        relevant
    }
}

struct Search {
    /// By the atoms' numbers.
    values: Vec<Option<bool>>,
    steps: usize,
}

impl Search {
    fn may_hold(&mut self, logic: &Logic<usize>) -> bool {
        let atom = match self.value(logic) {
            Ok(holds) => return holds,
            Err(_) if self.steps > MAX_STEPS => return true,
            Err(atom) => atom,
        };
        let found = [true, false].into_iter().any(|value| {
            self.values[atom] = Some(value);
            self.may_hold(logic)
        });
        self.values[atom] = None;
        found
    }

    /// Whether it holds, or else the first atom on which that depends.
    fn value(&mut self, logic: &Logic<usize>) -> Result<bool, usize> {
        self.steps += 1;
        let (range, parts) = match logic {
            Logic::Atom(atom) => return self.values[*atom].ok_or(*atom),
            Logic::Count(range, parts) => (range, parts),
        };
        let (mut least, mut most, mut first_open) = (0, parts.len(), None);
        for part in parts {
            match self.value(part) {
                Ok(true) => least += 1,
                Ok(false) => most -= 1,
                Err(atom) => first_open = first_open.or(Some(atom)),
            }
            if least > *range.end() || most < *range.start() {
                return Ok(false);
            }
        }
        match first_open {
            Some(atom) if !(range.contains(&least) && range.contains(&most)) => Err(atom),
            _ => Ok(range.contains(&least)),
        }
    }
}
