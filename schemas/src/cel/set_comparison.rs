//! Comparisons that compile but cannot succeed.
//!
//! The server indexes a list of type `set` by the JSON of its items, and then looks for typed values in that index.
//! Objects, lists and bytes make it crash the rule; times are never found. From 1.37 only objects and
//! lists fail.

use crate::ListType;
use crate::budget::Budget;
use crate::cel::problem::Problem;
use crate::cel::shape::{Form, Shape};
use crate::cel::syntax::{Expr, Kind, Selection};
use crate::finding_names::CEL_SET_COMPARISON;
use crate::release::{Server, changes};

pub(super) fn check(expr: &Expr, root: Shape<'_>, server: &Server, budget: &Budget) -> Vec<Problem> {
    let mut problems: Vec<Problem> =
        expr.children().into_iter().flat_map(|child| check(child, root, server, budget)).collect();
    if let Kind::Call(call) = &expr.kind
        && matches!(call.name.as_str(), "==" | "!=")
        && !call.args[1].constant
        && let Some(set) = shape_of(&call.args[0], root).and_then(|shape| incomparable_set(shape, server, budget))
    {
        let what =
            if set.is_empty() { "this set".into() } else { format!("the set `{}`", set.trim_start_matches('.')) };
        let message = format!("the server never considers {what} equal to another, unless both are empty");
        let help = "compare the set itself with `sets.equivalent(a, b)`, or make it a list of type `atomic` or `map`";
        problems.push(Problem::new(CEL_SET_COMPARISON, &expr.span, message).help(Some(help)));
    }
    problems
}

fn shape_of<'s>(expr: &Expr, root: Shape<'s>) -> Option<Shape<'s>> {
    match &expr.kind {
        Kind::Variable(name) if matches!(name.as_str(), "self" | "oldSelf") => Some(root),
        Kind::Select(operand, field, Selection::Value | Selection::Optional) => shape_of(operand, root)?.field(field),
        _ => None,
    }
}

/// Returns the path to the first such set at or below `shape`.
fn incomparable_set(shape: Shape<'_>, server: &Server, budget: &Budget) -> Option<String> {
    let Some(elements) = shape.elements() else {
        return shape
            .property_names()
            .take_while(|_| budget.spend(10))
            .find_map(|name| Some(format!(".{name}{}", incomparable_set(shape.property(name)?, server, budget)?)));
    };
    let is_comparable = || match elements.form() {
        Form::Bool | Form::Int | Form::Double | Form::String | Form::IntOrString => true,
        Form::Bytes | Form::Duration | Form::Date | Form::DateTime => server.has(changes::TYPED_SETS),
        Form::Untyped | Form::List(_) | Form::Map(_) | Form::Object => false,
    };
    if shape.schema.list_type == Some(ListType::Set) && !is_comparable() {
        return Some(String::new());
    }
    Some(format!("[*]{}", incomparable_set(elements, server, budget)?))
}
