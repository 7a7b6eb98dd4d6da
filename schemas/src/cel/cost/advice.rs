//! Help texts that say how to bring an expression within its cost limit.

use super::{CostQuery, Estimator, LocatedShape, MAX_RULE_COST, bound_of};
use crate::cel::problem::excerpt;
use crate::cel::shape::{Form, Shape};
use crate::cel::syntax::{Expr, Kind, Selection};
use crate::cel::types::Generic;

/// The search for a bound stops here.
const MAX_SUGGESTED_BOUND: u64 = 1 << 32;
/// How many bounds are tried. Each needs a few dozen estimates.
pub(super) const MAX_CANDIDATES: usize = 24;

pub(in crate::cel) fn advise(query: CostQuery<'_>, source: &str) -> String {
    let mut estimator = Estimator::new(query, &[]);
    estimator.estimate(query.expr);
    let nodes = query.enclosing.iter().chain(&estimator.consulted).take(MAX_CANDIDATES);
    let (implied, declared): (Vec<&LocatedShape<'_>>, Vec<_>) = nodes.partition(|node| node.shape.is_implied());
    let unbounded: Vec<_> = declared.iter().copied().filter(|node| is_unbounded(node.shape)).collect();

    let bounds = one_bound(query, &declared)
        .or_else(|| several_bounds(query, &unbounded))
        .or_else(|| several_bounds(query, &declared));
    bounds.unwrap_or_else(|| match (estimator.unsized_operand, implied.first()) {
        (Some(unsized_operand), _) => {
            let text = excerpt(&source[unsized_operand.span.clone()]);
            format!(
                "no bound helps, because the server does not know the size of `{text}`; {}",
                rewrite(unsized_operand)
            )
        }
        (None, Some(node)) => format!(
            "the server treats `{}` as unbounded unless `apiVersion`, `kind`, `metadata.name` and \
             `metadata.generateName` are all declared; declare them, or put the rule on the field itself",
            node.path
        ),
        (None, None) => "no bound helps; simplify the rule".into(),
    })
}

fn is_unbounded(shape: Shape<'_>) -> bool {
    let is_enum = matches!(shape.form(), Form::String) && shape.schema.values.is_some();
    !is_enum && shape.bound().is_some_and(|(_, bound)| bound.is_none())
}

/// Describes each of `nodes` whose bound alone would be enough.
fn one_bound(query: CostQuery<'_>, nodes: &[&LocatedShape<'_>]) -> Option<String> {
    let alone = nodes.iter().filter_map(|node| Some(setting(node, largest_bound(query, &[node])?)));
    let alone: Vec<String> = alone.collect();
    (!alone.is_empty()).then(|| alone.join("; or "))
}

/// Names those of `nodes` that need a bound together.
fn several_bounds(query: CostQuery<'_>, nodes: &[&LocatedShape<'_>]) -> Option<String> {
    let mut needed = nodes.to_vec();
    let mut bound = largest_bound(query, &needed)?;
    for node in nodes {
        let others: Vec<_> = needed.iter().copied().filter(|other| !other.shape.is(node.shape)).collect();
        if let Some(without) = largest_bound(query, &others).filter(|without| *without >= bound) {
            (needed, bound) = (others, without);
        }
    }
    let settings: Vec<String> = needed.iter().map(|node| setting(node, bound)).collect();
    Some(settings.join("; and ") + " (if one is lower, another can be higher)")
}

fn setting(node: &LocatedShape<'_>, largest: u64) -> String {
    let path = if node.path.is_empty() { "the root".into() } else { format!("`{}`", node.path) };
    match node.shape.bound() {
        None => format!("limit the size of {path} to {largest}"),
        Some((keyword, None)) => format!("{path} is unbounded: give it a `{keyword}` of at most {largest}"),
        Some((keyword, Some(current))) => {
            format!("lower the `{keyword}` of {path} from {current} to at most {largest}")
        }
    }
}

/// Returns the largest bound that keeps the cost within its limit when it replaces every looser bound of `nodes`.
fn largest_bound(query: CostQuery<'_>, nodes: &[&LocatedShape<'_>]) -> Option<u64> {
    let fits = |bound: u64| {
        let tightened = |shape: Shape<'_>| bound_of(shape, &[]).map_or(bound, |own| own.min(bound));
        let assumed: Vec<_> = nodes.iter().map(|node| (node.shape, tightened(node.shape))).collect();
        query.cost_assuming(&assumed) <= MAX_RULE_COST
    };
    let (mut fitting, mut too_large) = fits(1).then_some((1, MAX_SUGGESTED_BOUND))?;
    while too_large - fitting > 1 {
        let middle = u64::midpoint(fitting, too_large);
        if fits(middle) { fitting = middle } else { too_large = middle }
    }
    Some(fitting)
}

fn rewrite(unsized_operand: &Expr) -> &'static str {
    let is_stringified = |expr: &Expr| matches!(&expr.kind, Kind::Call(call) if call.name == "string");
    let is_optional =
        |expr: &Expr| expr.ty.is(Generic::Optional) || matches!(expr.kind, Kind::Select(_, _, Selection::Optional));
    match &unsized_operand.kind {
        _ if unsized_operand.any(&is_stringified) => {
            "use the value without `string()`, and build a message with `'got %d'.format([self])`"
        }
        _ if unsized_operand.ty.is(Generic::Optional) => {
            "write `has(self.a) == has(oldSelf.a) && (!has(self.a) || self.a == oldSelf.a)` for `self.?a == oldSelf.?a`"
        }
        _ if unsized_operand.any(&is_optional) => "test the field with `has()` and then use it directly",
        Kind::Variable(_) | Kind::Select(..) | Kind::Loop(_) => {
            "the items of a computed list lose their bounds, so loop over the field itself, with the condition inside"
        }
        _ => "use the field directly, or compare this with something of a known size",
    }
}
