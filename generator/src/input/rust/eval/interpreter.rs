//! Lets the modules that work on values run the user's code.

use syn::Expr;

use super::error::Evaluated;
use super::value::Value;
use crate::input::rust::names::Def;
use crate::input::rust::types::{Scope, Ty};

/// Runs the user's code, as part of the current evaluation. None of its methods sees the caller's variables.
pub trait Interpreter {
    fn value(&self, expr: &Expr, scope: &Scope) -> Evaluated<Value>;

    fn integer(&self, expr: &Expr, scope: &Scope) -> Evaluated<i128>;

    /// Calls a function value, such as a closure.
    fn call(&self, callee: &Value, arguments: Vec<Value>) -> Evaluated<Value>;

    /// Calls the function or the closure that `callee` evaluates to.
    fn call_expr(&self, callee: &Expr, arguments: Vec<Value>, scope: &Scope) -> Evaluated<Value>;

    /// Calls a `fn` item. `scope` is that of its module or its `impl`.
    fn call_item(&self, def: &Def, scope: &Scope, turbofish: &[Ty], arguments: Vec<Value>) -> Evaluated<Value>;
}
