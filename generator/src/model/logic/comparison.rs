//! Equality, order and addition of symbolic values.
//!
//! Each function assumes that no operand is an error, and returns `None` if it cannot tell or runs out of work.

use std::ops::RangeInclusive;

use crdsmith_schemas::WorkCounter;

use super::fact::{Fact, FieldRef};
use super::formula::Formula;
use super::symbolic::{ListItem, Sum, Symbolic};

/// Decides one `==`, `!=` or `in`.
pub(super) struct Equality<'a> {
    pub work: &'a WorkCounter,
    /// This gives the result of the whole test as an opaque fact, for a branch of `?:` that is not understood.
    pub opaque_result: &'a dyn Fn() -> Option<Formula<Fact>>,
}

impl Equality<'_> {
    /// Returns the condition under which the two values are equal.
    pub fn equal(&self, left: &Symbolic<'_>, right: &Symbolic<'_>) -> Option<Formula<Fact>> {
        use Symbolic::{Constant, Fallback, Field, IfElse, List};
        if !self.work.spend(left.size() + right.size()) {
            return None;
        }
        match (left, right) {
            (IfElse(condition, branches), other) | (other, IfElse(condition, branches)) => {
                let branch = |value| self.equal(value, other).or_else(self.opaque_result);
                Some(Formula::if_else(condition.when_true.clone(), branch(&branches[0])?, branch(&branches[1])?))
            }
            (Fallback(left, _), Fallback(right, _)) if left == right => Some(Formula::TRUE),
            (Field { field, is_optional: false, .. }, Fallback(text, _))
            | (Fallback(text, _), Field { field, is_optional: false, .. }) => {
                Some(Formula::Atom(Fact::EqualsFallback(field.clone(), text.clone())))
            }
            (Fallback(_, value), other) | (other, Fallback(_, value)) => self.equal(value, other),
            (Constant(left), Constant(right)) => Some(Formula::constant(left == right)),
            (Field { field, is_optional: false, .. }, Constant(value))
            | (Constant(value), Field { field, is_optional: false, .. }) => {
                Some(Formula::Atom(Fact::Equals(field.clone(), value.clone())))
            }
            (Field { field: left, is_optional, .. }, Field { field: right, is_optional: is_right_optional, .. }) => {
                (is_optional == is_right_optional).then(|| same_field(left, right, *is_optional))?
            }
            (List { items: left, .. }, List { items: right, .. }) => {
                if left.len() != right.len() || !is_unfiltered(left) || !is_unfiltered(right) {
                    return None;
                }
                let pairs = left.iter().zip(right).map(|(left, right)| self.equal(&left.value, &right.value));
                Some(Formula::all(pairs.collect::<Option<Vec<_>>>()?))
            }
            // The server's type check makes the other side a boolean too.
            _ if left.is_boolean() || right.is_boolean() => {
                let (left, right) = (left.clone().into_predicate()?, right.clone().into_predicate()?);
                Some(!Formula::Count(1..=1, vec![left.when_true, right.when_true]))
            }
            _ => compare(to_sum(left, self.work)?, to_sum(right, self.work)?, |bound| bound..=bound),
        }
    }

    /// Returns the condition under which `value` is one of `items`.
    pub fn contains(&self, items: &[ListItem<'_>], value: &Symbolic<'_>) -> Option<Formula<Fact>> {
        let is_at = |item: &ListItem<'_>| Some(Formula::all([item.is_kept.clone(), self.equal(value, &item.value)?]));
        Some(Formula::any(items.iter().map(is_at).collect::<Option<Vec<_>>>()?))
    }
}

fn is_unfiltered(items: &[ListItem<'_>]) -> bool {
    items.iter().all(|item| item.is_kept.is_trivial())
}

/// Compares a field with its old value, or with itself. Two different fields are not understood.
fn same_field(left: &FieldRef, right: &FieldRef, is_optional: bool) -> Option<Formula<Fact>> {
    if left.path != right.path {
        return None;
    }
    if left.is_old == right.is_old {
        return Some(Formula::TRUE);
    }
    let unchanged = Formula::Atom(Fact::Unchanged(left.path.clone()));
    if !is_optional {
        return Some(unchanged);
    }
    Some(Formula::if_else(left.is_set(), Formula::all([right.is_set(), unchanged]), !right.is_set()))
}

/// Returns the condition `left <= right`.
pub(super) fn at_most(left: &Symbolic<'_>, right: &Symbolic<'_>, work: &WorkCounter) -> Option<Formula<Fact>> {
    compare(to_sum(left, work)?, to_sum(right, work)?, |bound| 0..=bound)
}

pub(super) fn add(left: &Symbolic<'_>, right: &Symbolic<'_>, work: &WorkCounter) -> Option<Sum> {
    let (mut sum, right) = (to_sum(left, work)?, to_sum(right, work)?);
    sum.offset = sum.offset.checked_add(right.offset)?;
    sum.ones.extend(right.ones);
    // CEL makes an overflow an error.
    sum.offset.checked_add_unsigned(sum.ones.len() as u64).map(|_| sum)
}

/// Moves all that is counted to the left and all constants to the right, where they give the bound for `range`.
fn compare(left: Sum, right: Sum, range: fn(usize) -> RangeInclusive<usize>) -> Option<Formula<Fact>> {
    let bound = right.offset.checked_sub(left.offset)?.checked_add_unsigned(right.ones.len() as u64)?;
    let counted = left.ones.into_iter().chain(right.ones.into_iter().map(|one| !one)).collect();
    Some(usize::try_from(bound).map_or(Formula::constant(false), |bound| Formula::Count(range(bound), counted)))
}

fn to_sum(value: &Symbolic<'_>, work: &WorkCounter) -> Option<Sum> {
    /// The branches of `?:` may differ by this much, since each unit is a copy of the condition.
    const MAX_DIFFERENCE: u64 = 16;
    match value {
        Symbolic::Constant(value) => Some(Sum { offset: value.as_i64()?, ones: Vec::new() }),
        Symbolic::Sum { sum, .. } => Some(sum.clone()),
        Symbolic::Fallback(_, value) => to_sum(value, work),
        Symbolic::IfElse(condition, branches) => {
            let (then, otherwise) = (to_sum(&branches[0], work)?, to_sum(&branches[1], work)?);
            let mut sum = Sum { offset: then.offset.min(otherwise.offset), ones: Vec::new() };
            for (is_taken, branch) in [(condition.when_true.clone(), then), (!condition.when_true.clone(), otherwise)] {
                let excess = Some(branch.offset.abs_diff(sum.offset)).filter(|excess| *excess <= MAX_DIFFERENCE)?;
                if !work.spend(is_taken.size() * (excess as usize + branch.ones.len())) {
                    return None;
                }
                sum.ones.extend((0..excess).map(|_| is_taken.clone()));
                sum.ones.extend(branch.ones.into_iter().map(|one| Formula::all([is_taken.clone(), one])));
            }
            Some(sum)
        }
        Symbolic::Bool(_) | Symbolic::Field { .. } | Symbolic::List { .. } | Symbolic::Opaque { .. } => None,
    }
}
