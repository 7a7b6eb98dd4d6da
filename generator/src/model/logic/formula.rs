//! Formulas of propositional logic, with counting.

use std::ops::RangeInclusive;

use crdsmith_schemas::WorkCounter;

use crate::model::Count;

/// A statement that is true or false, built from atoms of type `A`.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Formula<A> {
    Atom(A),
    Not(Box<Self>),
    /// Every part is true.
    All(Vec<Self>),
    /// The number of true parts is in the range.
    Count(RangeInclusive<usize>, Vec<Self>),
}

impl<A> Formula<A> {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn constant(is_true: bool) -> Self {
        if is_true { Self::TRUE } else { Self::any([]) }
    }

    /// Returns the conjunction of `parts`, without those that are [`Self::TRUE`].
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_trivial()).collect();
        <[Self; 1]>::try_from(parts).map_or_else(Self::All, |[only]| only)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::count(Count::AtLeastOne, parts)
    }

    /// Returns the formula of `exactly_one_of`, `at_most_one_of` or `at_least_one_of`.
    pub fn count(count: Count, parts: impl IntoIterator<Item = Self>) -> Self {
        let range = match count {
            Count::ExactlyOne => 1..=1,
            Count::AtMostOne => 0..=1,
            Count::AtLeastOne => 1..=usize::MAX,
        };
        Self::Count(range, Vec::from_iter(parts))
    }

    pub fn if_else(condition: Self, then: Self, otherwise: Self) -> Self
    where
        A: Clone,
    {
        Self::any([Self::all([condition.clone(), then]), Self::all([!condition, otherwise])])
    }

    pub fn implies(self, conclusion: Self) -> Self {
        if self.is_trivial() || conclusion.is_trivial() { conclusion } else { Self::any([!self, conclusion]) }
    }

    /// Returns whether this is [`Self::TRUE`] itself, and not just equivalent to it.
    pub fn is_trivial(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    /// Returns the number of nodes.
    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// Returns the atoms in order, with repetitions.
    pub fn atoms(&self) -> Vec<&A> {
        let (mut atoms, mut pending) = (Vec::new(), vec![self]);
        while let Some(formula) = pending.pop() {
            match formula {
                Self::Atom(atom) => atoms.push(atom),
                _ => pending.extend(formula.parts().iter().rev()),
            }
        }
        atoms
    }

    /// Replaces each atom with a formula.
    pub fn substitute<'a, B>(&'a self, replace: &mut impl FnMut(&'a A) -> Formula<B>) -> Formula<B> {
        let mut each = |parts: &'a [Self]| parts.iter().map(|part| part.substitute(replace)).collect();
        match self {
            Self::All(parts) => Formula::All(each(parts)),
            Self::Count(range, parts) => Formula::Count(range.clone(), each(parts)),
            Self::Not(operand) => !operand.substitute(replace),
            Self::Atom(atom) => replace(atom),
        }
    }

    /// Evaluates the formula from the atoms whose value is known. `Err` has the first unknown atom that it depends on.
    ///
    /// Each node that is visited is a step of `work`, whose limit is for the caller to check.
    pub fn evaluate(&self, value_of: &impl Fn(&A) -> Option<bool>, work: &WorkCounter) -> Result<bool, &A> {
        work.spend(1);
        let (range, parts) = match self {
            Self::Atom(atom) => return value_of(atom).ok_or(atom),
            Self::Not(operand) => return operand.evaluate(value_of, work).map(|is_true| !is_true),
            Self::All(parts) => (parts.len()..=usize::MAX, parts),
            Self::Count(range, parts) => (range.clone(), parts),
        };
        let (mut least, mut most, mut first_unknown) = (0, parts.len(), None);
        for part in parts {
            match part.evaluate(value_of, work) {
                Ok(true) => least += 1,
                Ok(false) => most -= 1,
                Err(atom) => first_unknown = first_unknown.or(Some(atom)),
            }
            if least > *range.end() || most < *range.start() {
                return Ok(false);
            }
        }
        match first_unknown {
            Some(atom) if !(range.contains(&least) && range.contains(&most)) => Err(atom),
            _ => Ok(range.contains(&least)),
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Atom(_) => &[],
            Self::Not(operand) => std::slice::from_ref(operand),
            Self::All(parts) | Self::Count(_, parts) => parts,
        }
    }
}

impl<A> std::ops::Not for Formula<A> {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(operand) => *operand,
            other => Self::Not(Box::new(other)),
        }
    }
}
