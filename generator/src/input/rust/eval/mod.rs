//! A small interpreter for the Rust in defaults, attributes and schema functions.
//!
//! It infers no types. What depends on one, such as `Default::default()` or `x.into()`, stays pending until it meets a
//! declared type. Whatever it does not know is an error at that expression, never a guess.

mod associated;
mod calls;
mod collections;
mod convert;
mod defaults;
mod expr;
mod macros;
mod methods;
mod operators;
mod patterns;
mod places;
mod schemas;
mod serialize;
mod text;
mod value;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub use schemas::{OPEN_KEY, SPLICE_KEY};
use serde_json::Value as Json;
use syn::Expr;
use syn::spanned::Spanned;
pub use value::Value;

use super::limits::{self, MAX_EVALUATION_DEPTH, MAX_STEPS, MAX_TOTAL_STEPS};
use super::names::Def;
use super::types::{Scope, Ty, Types};
use crate::diagnostics::Diagnostic;

/// What all evaluations have in common. One can start inside another, as for the length of an array type.
#[derive(Default)]
pub struct Shared {
    depth: Cell<usize>,
    steps: Cell<usize>,
    functions: RefCell<HashMap<Def, Rc<syn::ImplItemFn>>>,
}

/// One level of depth, given back when it is dropped.
pub struct Entered<'s>(&'s Cell<usize>);

pub struct Evaluation<'t> {
    types: &'t Types<'t>,
    steps: usize,
    /// The types whose schemas were asked for. A schema holds an index into this under [`SPLICE_KEY`].
    pub splices: Vec<Ty>,
}

/// The variables and the names that an expression sees.
#[derive(Clone)]
pub struct Frame {
    scope: Scope,
    locals: Vec<(String, Rc<RefCell<Value>>)>,
    /// kube's `Rule` and its kin need no import, as inside `#[x_kube]`.
    sees_kube: bool,
}

/// Why an expression has no value.
pub enum Stop {
    Return(Value),
    Error(Diagnostic),
}

type Flow<T = Value> = Result<T, Stop>;
type Outcome<T = Value> = Result<T, Diagnostic>;

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// An error that gets its place from the expression that it passes through first.
fn cannot(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("cannot-evaluate", format!("cannot evaluate {what}"))
}

impl Shared {
    pub fn enter(&self) -> Outcome<Entered<'_>> {
        if self.depth.get() >= MAX_EVALUATION_DEPTH {
            self.steps.update(|total| total + MAX_STEPS);
            let message =
                format!("this evaluation nests more than {MAX_EVALUATION_DEPTH} deep, or leads back to itself");
            return Err(limits::exceeded(message));
        }
        self.depth.update(|depth| depth + 1);
        Ok(Entered(&self.depth))
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        self.0.update(|depth| depth - 1);
    }
}

impl Frame {
    fn new(scope: &Scope) -> Self {
        Self { scope: scope.clone(), locals: Vec::new(), sees_kube: false }
    }

    fn local(&self, name: &str) -> Option<&Rc<RefCell<Value>>> {
        self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, slot)| slot)
    }

    fn bind(&mut self, name: String, value: Value) {
        self.locals.push((name, Rc::new(RefCell::new(value))));
    }
}

impl<'t> Evaluation<'t> {
    pub fn new(types: &'t Types<'t>) -> Self {
        Self { types, steps: 0, splices: Vec::new() }
    }

    pub fn value(&mut self, expr: &Expr, scope: &Scope) -> Outcome {
        returned(self.expr(expr, &mut Frame::new(scope)))
    }

    /// An expression as JSON. `ty` settles what is pending in it.
    pub fn json(&mut self, expr: &Expr, ty: &Ty, scope: &Scope) -> Outcome<Json> {
        let json = self.value(expr, scope).and_then(|value| self.serialize(value, ty));
        json.map_err(|error| self.placed(error, expr))
    }

    /// An expression as `to_string` gives it.
    pub fn string(&mut self, expr: &Expr, scope: &Scope) -> Outcome<String> {
        let string = self.value(expr, scope).and_then(|value| self.display(&value));
        string.map_err(|error| self.placed(error, expr))
    }

    pub fn integer(&mut self, expr: &Expr, scope: &Scope) -> Outcome<i128> {
        let integer = self.value(expr, scope).and_then(|value| value.integer());
        integer.map_err(|error| self.placed(error, expr))
    }

    /// Calls the function or the closure that `callee` evaluates to.
    pub fn call_expr(&mut self, callee: &Expr, arguments: Vec<Value>, scope: &Scope) -> Outcome {
        let result = self.value(callee, scope).and_then(|function| self.call(&function, arguments));
        result.map_err(|error| self.placed(error, callee))
    }

    fn placed(&self, error: Diagnostic, node: &impl Spanned) -> Diagnostic {
        // Finding the place of a node takes a walk over its tokens.
        if error.origin.is_known() { error } else { error.at(self.types.program.files.origin(node)) }
    }

    fn charge(&mut self, steps: usize) -> Outcome<()> {
        let total = &self.types.evaluations.steps;
        self.steps = self.steps.saturating_add(steps);
        // An evaluation that fails here weighs more, so that a program full of them is refused quickly.
        total.update(|total| total + if self.steps > MAX_STEPS { MAX_TOTAL_STEPS / 2 } else { steps });
        if self.steps > MAX_STEPS {
            return Err(limits::exceeded(format!("this evaluation takes more than {MAX_STEPS} steps")));
        }
        if total.get() > MAX_TOTAL_STEPS {
            return Err(limits::exceeded(format!("all evaluations together take more than {MAX_TOTAL_STEPS} steps")));
        }
        Ok(())
    }

    /// Takes a step and one level of depth.
    fn descend(&mut self) -> Outcome<Entered<'t>> {
        self.charge(1)?;
        self.types.evaluations.enter()
    }
}

/// The result of a function's body.
fn returned(flow: Flow) -> Outcome {
    match flow {
        Ok(value) | Err(Stop::Return(value)) => Ok(value),
        Err(Stop::Error(error)) => Err(error),
    }
}
