//! Models the traits of std and serde on values. Each calls the user's `impl` if there is one.

mod clone;
mod compare;
mod convert;
mod default;
mod derived_schema;
mod deserialize;
mod format;
mod iterate;
mod operators;
mod parse;
mod schemars_0_8;
mod serialize;
mod tables;

use std::cell::RefCell;

pub use derived_schema::WITHOUT_KEY;
pub use format::pad;
pub use iterate::{Items, range_values};
pub use operators::slice;
pub use serialize::Purpose;
use syn::Expr;

use super::error::{Evaluated, cannot};
use super::typing::{Env, Item, Resolver, Type};
use super::value::{Memory, Place, Value};
use crate::input::rust::types::Ty;

/// Runs the user's code, as part of the current evaluation. None of its methods sees the caller's variables.
pub trait Interpreter {
    /// Evaluates an expression that has the type `expected` if it can, and returns the type that it has.
    fn evaluate(&self, expr: &Expr, expected: &Type, env: &Env) -> Evaluated<(Value, Type)>;

    /// Calls a function value, such as a closure.
    fn call(&self, callee: &Value, arguments: Vec<Value>) -> Evaluated<Value>;

    /// Calls a function of an `impl` whose generic arguments are all given.
    fn call_item(&self, item: &Item, arguments: Vec<Value>) -> Evaluated<Value>;

    /// Calls the function that `callee` names, and infers its generic arguments.
    fn call_expr(&self, callee: &Expr, arguments: Vec<(Value, Type)>, result: &Type, env: &Env) -> Evaluated<Value>;
}

#[derive(Clone, Copy)]
pub struct Runtime<'r> {
    pub resolver: &'r Resolver<'r>,
    pub memory: &'r Memory,
    /// The types whose schemas the evaluation has asked for.
    pub splices: &'r RefCell<Vec<Ty>>,
    pub interpreter: &'r dyn Interpreter,
}

impl Runtime<'_> {
    pub fn charge(&self, steps: usize) -> Evaluated<()> {
        self.resolver.budget.charge(steps)
    }

    pub fn identical(&self, left: &Value, right: &Value) -> Evaluated<bool> {
        left.is_identical(right, &self.resolver.budget)
    }

    /// Writes a place, and returns what it held.
    pub fn write(&self, place: &Place, value: Value) -> Evaluated<Value> {
        self.memory.check_writable(place)?;
        place.replace(value, &self.resolver.budget)
    }

    /// Changes a place. The value is out of its place meanwhile, so that it is not shared and need not be copied.
    pub fn update<T>(&self, place: &Place, change: impl FnOnce(&mut Value) -> Evaluated<T>) -> Evaluated<T> {
        let mut value = self.write(place, Value::Null)?;
        let result = change(&mut value);
        self.write(place, value)?;
        result
    }

    /// Calls a function that Rust may call later, in another order or not at all.
    pub fn call_pure(&self, callee: &Value, arguments: Vec<Value>) -> Evaluated<Value> {
        self.memory.without_side_effects(|| self.interpreter.call(callee, arguments))
    }

    /// Calls the function `member` of the user's `impl name for ty`; `None` if there is no such function.
    pub fn call_impl(&self, name: &str, member: &str, ty: &Type, arguments: &[Value]) -> Evaluated<Option<Value>> {
        let function = self.resolver.trait_function(name, member, ty, None)?;
        function.map(|function| self.interpreter.call_item(&function, arguments.to_vec())).transpose()
    }

    /// Calls the function `member` of the user's `impl name for ty`, which has to exist.
    pub fn call_required(&self, name: &str, member: &str, ty: &Type, arguments: &[Value]) -> Evaluated<Value> {
        let missing = || cannot(format_args!("`{member}` for `{ty}`: its `impl {name}` was not found"));
        self.call_impl(name, member, ty, arguments)?.ok_or_else(|| ty.error().unwrap_or_else(missing))
    }

    /// Returns whether the workspace turns on serde_json's `preserve_order`.
    fn json_keeps_order(&self) -> bool {
        let mut packages = self.resolver.types.program.workspace.packages.iter();
        packages.any(|package| package.name == "serde_json" && package.features.iter().any(|it| it == "preserve_order"))
    }
}
