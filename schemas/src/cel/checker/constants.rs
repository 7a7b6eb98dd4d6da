//! The checks that the server runs after type checking, on literals and constant expressions.

use super::format_string;
use crate::budget::Budget;
use crate::cel::eval;
use crate::cel::library::Run;
use crate::cel::problem::Problem;
use crate::cel::syntax::{Call, Element, Expr, Kind, Literal};
use crate::cel::types::Type;
use crate::cel::value::Value;
use crate::finding_names::{CEL_LITERAL, CEL_PATTERN};
use crate::go_regex;
use crate::release::{Server, changes};

const CONVERSIONS: [&str; 10] =
    ["bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"];

/// Marks what is constant, and reports what is wrong with it. Below a call of `format`, literals may mix types.
pub(super) fn check(expr: &mut Expr, in_format: bool, server: &Server, budget: &Budget, problems: &mut Vec<Problem>) {
    let is_format = matches!(&expr.kind, Kind::Call(call) if call.name == "format");
    let known = problems.len();
    for child in expr.children_mut() {
        check(child, in_format || is_format, server, budget, problems);
    }
    expr.constant = match &expr.kind {
        Kind::Literal(_) | Kind::TypeName(_) => true,
        Kind::List(_) | Kind::Map(_) => expr.children().iter().all(|child| child.constant),
        Kind::Call(call) if call.name == "in" => {
            call.overloads.len() == 1 && matches!(&call.args[1].kind, Kind::List(items) if items.is_empty())
        }
        Kind::Call(call) => CONVERSIONS.contains(&call.name.as_str()) && call.args[0].constant,
        _ => false,
    };
    if problems.len() == known {
        problems.extend(problem(expr, in_format, server, budget));
    }
}

fn problem(expr: &Expr, in_format: bool, server: &Server, budget: &Budget) -> Option<Problem> {
    match &expr.kind {
        Kind::List(items) if !in_format => mixed(items.iter().map(element)),
        Kind::Map(entries) if !in_format => mixed(entries.iter().map(|(key, _)| (key, &key.ty)))
            .or_else(|| mixed(entries.iter().map(|(_, value)| element(value)))),
        Kind::Call(call) if expr.constant => {
            let error = eval::constant(expr, budget).err()?;
            let help = match call.name.as_str() {
                "duration" => Some("the units are `h`, `m`, `s`, `ms`, `us` and `ns`, as in `duration('24h')`"),
                "timestamp" => Some("write it like `timestamp('2030-01-31T00:00:00Z')`"),
                _ => None,
            };
            Some(Problem::new(CEL_LITERAL, &expr.span, error.to_string()).help(help))
        }
        Kind::Call(call) => match call.name.as_str() {
            "matches" | "find" | "findAll" => pattern(call, server, budget),
            "format" => template(expr, call).filter(|_| server.has(changes::CHECKED_TEMPLATES)),
            _ if matches!(call.overloads[0].run, Run::Index { .. }) => index(&call.args[1], budget),
            _ => None,
        },
        _ => None,
    }
}

fn element(element: &Element) -> (&Expr, &Type) {
    let ty = &element.value.ty;
    (&element.value, ty.inside_optional().filter(|_| element.optional).unwrap_or(ty))
}

fn mixed<'e>(mut elements: impl Iterator<Item = (&'e Expr, &'e Type)>) -> Option<Problem> {
    let (_, first) = elements.next()?;
    let (odd, other) = elements.find(|(_, ty)| *ty != first)?;
    let message = format!("the elements of a literal must be of one type, but {other} follows {first}");
    Some(Problem::new(CEL_LITERAL, &odd.span, message).help(Some("wrap each of them in `dyn(..)`")))
}

fn pattern(call: &Call, server: &Server, budget: &Budget) -> Option<Problem> {
    // In `matches(text, pattern)` the server also takes a literal text for a pattern.
    let text = Some(&call.args[0]).filter(|text| !call.is_method && text.literal().is_some());
    text.into_iter().chain([&call.args[1]]).filter(|arg| arg.constant).find_map(|arg| {
        let value = eval::constant(arg, budget).ok()?;
        let pattern = value.text().ok()?;
        if let Err(error) = go_regex::check(pattern) {
            return Some(Problem::new(CEL_PATTERN, &arg.span, error.to_string()).help(error.help()));
        }
        let (part, help) = go_regex::refused_part(pattern, server)?;
        Some(Problem::new(CEL_PATTERN, &arg.span, format!("Go's RE2 refuses `{part}`")).help(Some(help)))
    })
}

fn template(expr: &Expr, call: &Call) -> Option<Problem> {
    let (Some(Literal::String(template)), Kind::List(args)) = (call.args[0].literal(), &call.args[1].kind) else {
        return None;
    };
    format_string::check(template, args).err().map(|message| Problem::new(CEL_LITERAL, &expr.span, message))
}

fn index(index: &Expr, budget: &Budget) -> Option<Problem> {
    match index.constant.then(|| eval::constant(index, budget))?.ok()? {
        Value::Bool(_) | Value::Int(_) | Value::Uint(_) | Value::Double(_) | Value::String(_) => None,
        other => Some(Problem::new(CEL_LITERAL, &index.span, format!("a {} cannot be an index", other.type_name()))),
    }
}
