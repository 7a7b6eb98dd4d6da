//! Whether a condition follows from others, by looking for a case in which they hold and it does not.

use std::collections::{HashMap, HashSet};

use super::logic::{Demand, Logic};

/// How many parts of conditions one search may look at. Past it, the answer is the cautious one.
const MAX_STEPS: usize = 5_000_000;

pub(super) fn follows(premises: &[Demand], conclusion: &Demand) -> bool {
    if premises.contains(conclusion) {
        return true;
    }
    // A premise about other things cannot help, and would multiply the cases.
    let topics: HashSet<_> = conclusion.atoms().into_iter().collect();
    let shared = |premise: &Demand| premise.atoms().into_iter().filter(|atom| topics.contains(atom)).count();
    let mut relevant: Vec<&Demand> = premises.iter().filter(|premise| shared(premise) > 0).collect();
    relevant.sort_by_cached_key(|premise| std::cmp::Reverse(shared(premise)));

    let mut numbers = HashMap::new();
    let counterexample = Logic::all([!conclusion.clone()].into_iter().chain(relevant.into_iter().cloned()));
    let counterexample = counterexample.map(&mut |fact| {
        let next = numbers.len();
        Logic::Atom(*numbers.entry(fact.clone()).or_insert(next))
    });
    !Search { values: vec![None; numbers.len()], steps: 0 }.may_hold(&counterexample)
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
