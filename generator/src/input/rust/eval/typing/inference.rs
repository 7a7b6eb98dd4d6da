//! Infers types by unification.

use super::ty::{FLOATS, Head, INTEGERS, Type};
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::error::cannot;
use crate::input::rust::limits::MAX_TYPE_SIZE;

/// The types that a variable may stand for.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Class {
    Any,
    Integer,
    Float,
}

#[derive(Clone)]
struct Variable {
    class: Class,
    value: Option<Type>,
    /// Code that is not modelled may decide this variable, so it does not fall back to `i32` or `f64`.
    doubt: Option<Diagnostic>,
}

/// The type variables of one function.
#[derive(Default)]
pub struct Inference {
    variables: Vec<Variable>,
    /// The earlier states of the changed variables, so that an attempt can be undone.
    trail: Vec<(usize, Variable)>,
}

impl Inference {
    pub fn fresh(&mut self) -> Type {
        self.fresh_of(Class::Any)
    }

    pub fn fresh_of(&mut self, class: Class) -> Type {
        self.variables.push(Variable { class, value: None, doubt: None });
        Type::new(Head::Variable(self.variables.len() - 1), [])
    }

    /// Replaces each hole with a new variable.
    pub fn fill(&mut self, ty: &Type) -> Type {
        if ty.head == Head::Hole { self.fresh() } else { ty.map_arguments(|argument| self.fill(argument)) }
    }

    /// Replaces the variables that have a value.
    pub fn resolve(&self, ty: &Type) -> Type {
        self.substitute(ty, &mut { MAX_TYPE_SIZE }, &|ty, _| ty.clone()).unwrap_or_else(Type::too_large)
    }

    /// Replaces all variables, once inference has ended.
    pub fn finish(&self, ty: &Type) -> Type {
        let unknown = |_: &Type, variable: &Variable| {
            Type::unknown(variable.doubt.clone().unwrap_or_else(|| cannot("this, because its type is not inferred")))
        };
        self.substitute(ty, &mut { MAX_TYPE_SIZE }, &unknown).unwrap_or_else(Type::too_large)
    }

    fn substitute(&self, ty: &Type, fuel: &mut usize, open: &dyn Fn(&Type, &Variable) -> Type) -> Option<Type> {
        *fuel = fuel.checked_sub(1)?;
        let ty = self.shallow(ty);
        if let Head::Variable(index) = ty.head {
            return Some(open(ty, &self.variables[index]));
        }
        let arguments = ty.arguments.iter().map(|argument| self.substitute(argument, fuel, open));
        let mut arguments = arguments.collect::<Option<Vec<_>>>()?.into_iter();
        Some(ty.map_arguments(|argument| arguments.next().unwrap_or_else(|| argument.clone())))
    }

    fn shallow<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        while let Head::Variable(index) = ty.head
            && let Some(value) = &self.variables[index].value
        {
            ty = value;
        }
        ty
    }

    /// Returns whether a type is an integer or a float, even if it is not known which one.
    pub fn class(&self, ty: &Type) -> Class {
        let ty = self.shallow(ty);
        match ty.head {
            Head::Variable(index) => self.variables[index].class,
            _ if ty.is_any(&INTEGERS) => Class::Integer,
            _ if ty.is_any(&FLOATS) => Class::Float,
            _ => Class::Any,
        }
    }

    /// Returns whether nothing is known of a type yet.
    pub fn is_open(&self, ty: &Type) -> bool {
        self.shallow(ty).is_variable() && self.class(ty) == Class::Any
    }

    /// Makes two types equal. If that is impossible, it changes nothing and returns false.
    pub fn unify(&mut self, left: &Type, right: &Type) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        self.attempt(|this| this.equate(&left, &right).then_some(())).is_some()
    }

    /// Runs `work`, and undoes it if it fails.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.trail.len();
        let result = work(self);
        if result.is_none() {
            for (index, earlier) in self.trail.drain(start..).rev() {
                self.variables[index] = earlier;
            }
        }
        result
    }

    /// Returns whether `work` would succeed, and changes nothing.
    pub fn would(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut succeeds = false;
        self.attempt(|this| {
            succeeds = work(this);
            None::<()>
        });
        succeeds
    }

    fn equate(&mut self, left: &Type, right: &Type) -> bool {
        let (left, right) = (self.shallow(left).clone(), self.shallow(right).clone());
        match (&left.head, &right.head) {
            (Head::Variable(one), Head::Variable(other)) if one == other => true,
            (Head::Hole, _) | (_, Head::Hole) => true,
            (Head::Variable(index), _) if self.class(&left) == Class::Any => self.bind(*index, right),
            (_, Head::Variable(index)) if self.class(&right) == Class::Any => self.bind(*index, left),
            (Head::Unknown(error), _) | (_, Head::Unknown(error)) => {
                self.doubt(&left, error);
                self.doubt(&right, error);
                true
            }
            (Head::Variable(index), _) => self.class(&left) == self.class(&right) && self.bind(*index, right),
            (_, Head::Variable(index)) => self.class(&left) == self.class(&right) && self.bind(*index, left),
            _ => {
                left.head == right.head
                    && left.arguments.len() == right.arguments.len()
                    && left.arguments.iter().zip(right.arguments.iter()).all(|(left, right)| self.equate(left, right))
            }
        }
    }

    fn bind(&mut self, index: usize, ty: Type) -> bool {
        let ty = self.resolve(&ty);
        if ty.contains(&|part| part.head == Head::Variable(index)) {
            return false;
        }
        if let Some(doubt) = self.variables[index].doubt.clone() {
            self.doubt(&ty, &doubt);
        }
        self.change(index).value = Some(ty);
        true
    }

    fn change(&mut self, index: usize) -> &mut Variable {
        self.trail.push((index, self.variables[index].clone()));
        &mut self.variables[index]
    }

    /// Records that the code at `cause`, which is not modelled, may decide the variables in `ty`.
    pub fn doubt(&mut self, ty: &Type, cause: &Diagnostic) {
        let mut pending = vec![self.resolve(ty)];
        while let Some(part) = pending.pop() {
            if let Head::Variable(index) = part.head {
                self.change(index).doubt.get_or_insert_with(|| cause.clone());
            }
            pending.extend(part.arguments.iter().cloned());
        }
    }

    /// Gives the numbers that nothing has decided the types `integer` and `f64`.
    pub fn fall_back(&mut self, integer: &str) {
        for variable in self.variables.iter_mut().filter(|it| it.value.is_none() && it.doubt.is_none()) {
            variable.value = match variable.class {
                Class::Integer => Some(Type::named(integer)),
                Class::Float => Some(Type::named("f64")),
                Class::Any => None,
            };
        }
    }
}
