//! Proves that one formula implies another, by searching for a counterexample.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crdsmith_schemas::WorkCounter;

use super::fact::Fact;
use super::formula::Formula;

/// One proof may visit this many nodes of formulas.
const MAX_STEPS_PER_PROOF: usize = 5_000_000;
/// Hashing a fact takes about as long as this many steps.
const STEPS_PER_LOOKUP: usize = 20;

/// Answers `true` only with a proof. Once its work is used up, every answer is `false`.
pub(crate) struct Solver {
    pub work: WorkCounter,
}

impl Solver {
    /// Returns a solver that takes about `max_steps` for all its proofs together.
    pub fn new(max_steps: usize) -> Self {
        Self { work: WorkCounter::new(max_steps) }
    }

    /// Returns whether `conclusion` holds wherever all `premises` do.
    pub fn implies(&self, premises: &[Formula<Fact>], conclusion: &Formula<Fact>) -> bool {
        if self.work.is_exhausted() {
            return false;
        }
        premises.contains(conclusion) || self.prove(&self.relevant(premises, conclusion), conclusion)
    }

    /// Returns whether each formula implies the other.
    pub fn are_equivalent(&self, left: &Formula<Fact>, right: &Formula<Fact>) -> bool {
        !self.work.is_exhausted() && self.prove(&[left], right) && self.prove(&[right], left)
    }

    fn prove<'a>(&self, premises: &[&'a Formula<Fact>], conclusion: &'a Formula<Fact>) -> bool {
        let mut indexes = HashMap::new();
        let mut index_of = |fact: &'a Fact| {
            let next = indexes.len();
            Formula::Atom(*indexes.entry(fact).or_insert(next))
        };
        // The search starts with the atoms of the first part, which is the negated goal.
        let mut counterexample = vec![Formula::TRUE];
        counterexample.extend(premises.iter().map(|premise| premise.substitute(&mut index_of)));
        // Proving the parts of a conjunction one at a time avoids multiplying their cases.
        let goals = match conclusion.substitute(&mut index_of) {
            Formula::All(parts) => parts,
            whole => vec![whole],
        };
        let mut search =
            CounterexampleSearch { values: vec![None; indexes.len()], work: WorkCounter::new(MAX_STEPS_PER_PROOF) };
        let is_proved = goals.into_iter().all(|goal| {
            counterexample[0] = !goal;
            !search.may_satisfy(&counterexample)
        });
        self.work.spend(search.work.used());
        is_proved
    }

    /// Puts the premises that share the most facts with `conclusion` first, and next those that share a fact with one
    /// of these. The rest would only multiply the cases.
    fn relevant<'a>(&self, premises: &'a [Formula<Fact>], conclusion: &Formula<Fact>) -> Vec<&'a Formula<Fact>> {
        let facts = Vec::from_iter(premises.iter().map(Formula::atoms));
        self.work.spend(STEPS_PER_LOOKUP * facts.iter().map(|facts| 1 + facts.len()).sum::<usize>());
        let shared = |facts: &[&Fact], with: &HashSet<&Fact>| facts.iter().filter(|fact| with.contains(*fact)).count();
        let wanted = HashSet::from_iter(conclusion.atoms());
        let near = facts.iter().filter(|facts| shared(facts, &wanted) > 0).flatten().copied().collect();
        let mut relevant = Vec::from_iter(premises.iter().zip(&facts).filter(|(_, facts)| shared(facts, &near) > 0));
        relevant.sort_by_cached_key(|(_, facts)| Reverse(shared(facts, &wanted)));
        relevant.into_iter().map(|(premise, _)| premise).collect()
    }
}

/// A backtracking search for values of the atoms, which are indexes into `values`.
struct CounterexampleSearch {
    values: Vec<Option<bool>>,
    work: WorkCounter,
}

impl CounterexampleSearch {
    /// Returns `false` only if no values make all `formulas` true.
    fn may_satisfy(&mut self, formulas: &[Formula<usize>]) -> bool {
        let mut first_unknown = None;
        for formula in formulas {
            match formula.evaluate(&|atom| self.values[*atom], &self.work) {
                Ok(false) => return false,
                Ok(true) => {}
                Err(atom) => first_unknown = first_unknown.or(Some(*atom)),
            }
        }
        let Some(atom) = first_unknown.filter(|_| !self.work.is_exhausted()) else { return true };
        let is_found = [true, false].into_iter().any(|value| {
            self.values[atom] = Some(value);
            self.may_satisfy(formulas)
        });
        self.values[atom] = None;
        is_found
    }
}
