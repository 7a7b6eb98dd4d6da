//! Conditions as plain logic over simple facts, so that one can ask whether one follows from others.

use std::ops::RangeInclusive;

use serde_json::Value;

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Logic<A> {
    Atom(A),
    /// The number of parts that hold is in the range.
    Count(RangeInclusive<usize>, Vec<Self>),
}

impl<A> Logic<A> {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts);
        Self::Count(parts.len()..=usize::MAX, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Count(1..=usize::MAX, Vec::from_iter(parts))
    }

    pub fn constant(holds: bool) -> Self {
        if holds { Self::all([]) } else { Self::any([]) }
    }

    pub fn choice(condition: Self, then: Self, otherwise: Self) -> Self
    where
        A: Clone,
    {
        Self::any([Self::all([condition.clone(), then]), Self::all([!condition, otherwise])])
    }

    pub fn atoms(&self) -> Vec<&A> {
        match self {
            Self::Atom(atom) => vec![atom],
            Self::Count(_, parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    /// With each atom replaced.
    pub fn map<B>(&self, replace: &mut impl FnMut(&A) -> Logic<B>) -> Logic<B> {
        match self {
            Self::Atom(atom) => replace(atom),
            Self::Count(range, parts) => {
                Logic::Count(range.clone(), parts.iter().map(|part| part.map(replace)).collect())
            }
        }
    }
}

impl<A> std::ops::Not for Logic<A> {
    type Output = Self;

    fn not(self) -> Self {
        Self::Count(0..=0, vec![self])
    }
}

/// A field below `self` or `oldSelf`.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Selector {
    pub is_old: bool,
    /// Wire names.
    pub steps: Vec<String>,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Fact {
    /// It is there, if only as null.
    Present(Selector),
    Null(Selector),
    /// It is there, and has this value.
    Equals(Selector, Value),
    /// The field with these steps is the same in `self` and `oldSelf`, which both have it.
    Unchanged(Vec<String>),
    /// The object is being created, so rules with `oldSelf` do not run.
    Creating,
    /// Anything else, in a form without spacing, comments and spare parentheses.
    Other(String),
}

pub type Demand = Logic<Fact>;

/// That a field and those around it are there and not null, as `has()` asks.
pub fn has(Selector { is_old, steps }: Selector) -> Demand {
    Logic::all((1..=steps.len()).flat_map(|depth| {
        let selector = Selector { is_old, steps: steps[..depth].to_vec() };
        [Logic::Atom(Fact::Present(selector.clone())), !Logic::Atom(Fact::Null(selector))]
    }))
}
