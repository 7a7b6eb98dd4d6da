//! CEL's booleans, which have three outcomes: true, false and an error.

use super::fact::Fact;
use super::formula::Formula;

/// The conditions under which a boolean expression is true and false. It is an error if neither holds.
#[derive(Clone)]
pub(super) struct Predicate {
    pub when_true: Formula<Fact>,
    /// This is `None` if the expression is never an error, which keeps most formulas small.
    when_false: Option<Formula<Fact>>,
}

impl Predicate {
    pub fn new(when_true: Formula<Fact>, when_false: Formula<Fact>) -> Self {
        Self { when_true, when_false: Some(when_false) }
    }

    /// Returns a predicate that has `value` where `succeeds` holds, and is an error elsewhere.
    pub fn guarded(succeeds: Formula<Fact>, value: Formula<Fact>) -> Self {
        if succeeds.is_trivial() {
            return Self { when_true: value, when_false: None };
        }
        Self::new(Formula::all([succeeds.clone(), value.clone()]), Formula::all([succeeds, !value]))
    }

    pub fn constant(value: bool) -> Self {
        Self::guarded(Formula::TRUE, Formula::constant(value))
    }

    /// Returns the `&&` of `terms`, which is false if one term is, even if another is an error.
    pub fn all(terms: Vec<Self>) -> Self {
        let can_fail = terms.iter().any(|term| term.when_false.is_some());
        let when_false = can_fail.then(|| Formula::any(terms.iter().map(Self::when_false)));
        Self { when_true: Formula::all(terms.into_iter().map(|term| term.when_true)), when_false }
    }

    /// Returns the `||` of `terms`, which is true if one term is, even if another is an error.
    pub fn any(terms: Vec<Self>) -> Self {
        let can_fail = terms.iter().any(|term| term.when_false.is_some());
        let when_false = can_fail.then(|| Formula::all(terms.iter().map(Self::when_false)));
        Self { when_true: Formula::any(terms.into_iter().map(|term| term.when_true)), when_false }
    }

    /// Returns `self ? then : otherwise`.
    pub fn if_else(&self, then: Self, otherwise: Self) -> Self {
        let can_fail = [self, &then, &otherwise].iter().any(|part| part.when_false.is_some());
        let when_false = can_fail.then(|| self.branch(then.when_false(), otherwise.when_false()));
        Self { when_true: self.branch(then.when_true, otherwise.when_true), when_false }
    }

    /// Returns the condition that the predicate is true and `then` holds, or is false and `otherwise` holds.
    pub fn branch(&self, then: Formula<Fact>, otherwise: Formula<Fact>) -> Formula<Fact> {
        if self.when_false.is_none() && then.is_trivial() && otherwise.is_trivial() {
            return Formula::TRUE;
        }
        Formula::any([Formula::all([self.when_true.clone(), then]), Formula::all([self.when_false(), otherwise])])
    }

    /// Makes the predicate an error unless `succeeds` holds.
    pub fn only_if(self, succeeds: Formula<Fact>) -> Self {
        if succeeds.is_trivial() {
            return self;
        }
        let when_false = Formula::all([succeeds.clone(), self.when_false()]);
        Self::new(Formula::all([succeeds, self.when_true]), when_false)
    }

    /// Returns the condition under which the expression is not an error.
    pub fn succeeds(&self) -> Formula<Fact> {
        self.branch(Formula::TRUE, Formula::TRUE)
    }

    pub fn size(&self) -> usize {
        self.when_true.size() + self.when_false.as_ref().map_or(0, Formula::size)
    }

    fn when_false(&self) -> Formula<Fact> {
        self.when_false.clone().unwrap_or_else(|| !self.when_true.clone())
    }
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        match self.when_false {
            Some(when_false) => Self::new(when_false, self.when_true),
            None => Self { when_true: !self.when_true, when_false: None },
        }
    }
}
