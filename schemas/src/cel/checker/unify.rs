//! Type inference by unification.

use crate::WorkCounter;
use crate::cel::types::{Generic, Type};

/// Limits on the work of inference, as a type can double in size with each step of an expression.
const MAX_STEPS: usize = 2_000_000;
const MAX_TYPE_DEPTH: usize = 400;

pub(super) struct Unifier {
    /// The type that is inferred so far for each unknown type.
    bindings: Vec<Option<Type>>,
    /// The earlier bindings, to undo an attempt that fails.
    trail: Vec<(usize, Option<Type>)>,
    steps: WorkCounter,
}

impl Unifier {
    pub fn new() -> Self {
        Self { bindings: Vec::new(), trail: Vec::new(), steps: WorkCounter::new(MAX_STEPS) }
    }

    pub fn unknown(&mut self) -> Type {
        self.bindings.push(None);
        Type::Unknown(self.bindings.len() - 1)
    }

    /// Returns whether a limit was exceeded, which makes every result unreliable.
    pub fn gave_up(&self) -> bool {
        self.steps.is_exhausted()
    }

    pub fn steps(&self) -> usize {
        self.steps.used()
    }

    fn step(&self, depth: usize) -> bool {
        if depth > MAX_TYPE_DEPTH {
            self.steps.exhaust();
            return false;
        }
        self.steps.spend(1)
    }

    /// Returns whether each type of `given` fits the one at its index in `wanted`. If not, nothing is inferred.
    pub fn fit(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        self.trail.clear();
        let fits = self.all_fit(given, wanted, 0);
        while !fits && let Some((unknown, earlier)) = self.trail.pop() {
            self.bindings[unknown] = earlier;
        }
        fits
    }

    fn all_fit(&mut self, given: &[Type], wanted: &[Type], depth: usize) -> bool {
        given.len() == wanted.len() && given.iter().zip(wanted).all(|(given, wanted)| self.fits(given, wanted, depth))
    }

    fn fits(&mut self, given: &Type, wanted: &Type, depth: usize) -> bool {
        if !self.step(depth) {
            return true;
        }
        match (given, wanted) {
            (_, &Type::Unknown(unknown)) if self.bindings[unknown].is_some() => self.bind(unknown, given, depth),
            (_, &Type::Unknown(unknown)) if self.bind(unknown, given, depth) => true,
            (&Type::Unknown(unknown), _) => self.bind(unknown, wanted, depth),
            (Type::Dyn | Type::Error, _) | (_, Type::Dyn | Type::Error) => true,
            (Type::Null, other) | (other, Type::Null) => other.admits_null(),
            (Type::Generic(Generic::Type, _), other) => other.is(Generic::Type),
            (Type::Generic(generic, given), _) => {
                wanted.parameters(*generic).is_some_and(|wanted| self.all_fit(given, wanted, depth + 1))
            }
            _ => given == wanted,
        }
    }

    /// Binds `unknown` to `ty`, or to a type that covers both `ty` and its earlier binding.
    fn bind(&mut self, unknown: usize, ty: &Type, depth: usize) -> bool {
        let (binding, was_bound) = match self.bindings[unknown].clone() {
            _ if *ty == Type::Unknown(unknown) => return true,
            Some(earlier) if !self.fits(ty, &earlier, depth + 1) => return false,
            Some(earlier) => (wider(ty, &earlier).clone(), true),
            None => (ty.clone(), false),
        };
        let is_cycle = self.mentions(&binding, unknown, depth);
        if !is_cycle {
            self.trail.push((unknown, self.bindings[unknown].replace(binding)));
        }
        was_bound || !is_cycle
    }

    fn mentions(&self, ty: &Type, unknown: usize, depth: usize) -> bool {
        let mentions = |inner| self.mentions(inner, unknown, depth + 1);
        match ty {
            _ if !self.step(depth) => true,
            Type::Unknown(other) => *other == unknown || self.bindings[*other].as_ref().is_some_and(mentions),
            Type::Generic(_, parameters) => parameters.iter().any(mentions),
            _ => false,
        }
    }

    /// Replaces the unknown types in `ty` with their bindings so far.
    pub fn resolve(&self, ty: &Type) -> Type {
        self.fill(ty, false, 0)
    }

    /// Resolves `ty`, and replaces the types that are still unknown with `dyn`.
    pub fn settle(&self, ty: &Type) -> Type {
        self.fill(ty, true, 0)
    }

    fn fill(&self, ty: &Type, settle: bool, depth: usize) -> Type {
        let fill = |inner| self.fill(inner, settle, depth + 1);
        match ty {
            _ if !self.step(depth) => Type::Error,
            Type::Unknown(unknown) => match &self.bindings[*unknown] {
                Some(binding) => fill(binding),
                None if settle => Type::Dyn,
                None => ty.clone(),
            },
            Type::Generic(generic, parameters) => Type::Generic(*generic, parameters.iter().map(fill).collect()),
            _ => ty.clone(),
        }
    }
}

/// Replaces `A` and `B` in a signature's type with `unknowns`.
pub(super) fn instantiate(ty: &Type, unknowns: &[Type; 2]) -> Type {
    match ty {
        Type::Unknown(index) => unknowns[*index].clone(),
        Type::Generic(generic, parameters) => {
            Type::Generic(*generic, parameters.iter().map(|inner| instantiate(inner, unknowns)).collect())
        }
        _ => ty.clone(),
    }
}

/// Returns the less specific of two types that fit each other.
pub(super) fn wider<'t>(first: &'t Type, second: &'t Type) -> &'t Type {
    if covers(first, second) { first } else { second }
}

fn covers(wide: &Type, narrow: &Type) -> bool {
    match (wide, narrow) {
        (Type::Dyn | Type::Unknown(_), _) => true,
        (Type::Generic(Generic::Type, _), _) => narrow.is(Generic::Type),
        (Type::Generic(generic, wide), _) => narrow
            .parameters(*generic)
            .is_some_and(|narrow| wide.iter().zip(narrow).all(|(wide, narrow)| covers(wide, narrow))),
        _ => wide == narrow,
    }
}
