//! What follows from facts that compare one value with different constants.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};
use serde_json::Number;

use super::fact::{Fact, FieldRef, Operand};
use super::formula::Formula;
use crate::model::{Count, compare_numbers};

/// Returns the condition that comparing two operands is no error. It is the same for all numbers, and both ways round.
pub(super) fn have_order(left: &Operand, right: &Operand) -> Formula<Fact> {
    let mut operands = [left, right].map(|operand| match operand {
        Operand::Number(_) => Operand::Number(0.into()),
        other => other.clone(),
    });
    operands.sort_by_cached_key(|operand| format!("{operand:?}"));
    let [left, right] = operands;
    Formula::Atom(Fact::Ordered(left, right))
}

/// Returns what is true of `facts` for every object: a field has at most one value, and numbers are on a line.
pub(crate) fn axioms<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Vec<Formula<Fact>> {
    let facts: IndexSet<&Fact> = facts.into_iter().collect();
    let mut values: IndexMap<&FieldRef, Vec<Formula<Fact>>> = IndexMap::new();
    let mut bounds: IndexMap<&Operand, Vec<UpperBound<'_>>> = IndexMap::new();
    let mut axioms = Vec::new();
    for &fact in &facts {
        let atom = || Formula::Atom(fact.clone());
        match fact {
            Fact::Equals(field, _) => values.entry(field).or_default().push(atom()),
            Fact::Less(value, Operand::Number(limit)) => {
                bounds.entry(value).or_default().push(UpperBound { limit, is_inclusive: false, holds: atom() });
            }
            Fact::Less(Operand::Number(limit), value) => {
                bounds.entry(value).or_default().push(UpperBound { limit, is_inclusive: true, holds: !atom() });
            }
            Fact::Less(left, right)
                if let reverse = Fact::Less(right.clone(), left.clone())
                    && facts.contains(&reverse) =>
            {
                axioms.push(atom().implies(!Formula::Atom(reverse)));
            }
            _ => {}
        }
    }
    axioms.extend(
        values.into_values().filter(|values| values.len() > 1).map(|values| Formula::count(Count::AtMostOne, values)),
    );
    for mut bounds in bounds.into_values().filter(|bounds| bounds.len() > 1) {
        bounds.sort_by(UpperBound::compare);
        let steps = bounds.array_windows().map(|[tighter, looser]| tighter.holds.clone().implies(looser.holds.clone()));
        axioms.push(Formula::all(steps));
    }
    axioms
}

/// The statement that a value is below `limit`, or at it.
struct UpperBound<'a> {
    limit: &'a Number,
    is_inclusive: bool,
    holds: Formula<Fact>,
}

impl UpperBound<'_> {
    fn compare(&self, other: &Self) -> Ordering {
        compare_numbers(self.limit, other.limit).then(self.is_inclusive.cmp(&other.is_inclusive))
    }
}
