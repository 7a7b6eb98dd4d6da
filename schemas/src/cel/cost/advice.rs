//! How to bring an expression within its budget.

use super::{Estimator, MAX_RULE_COST, Place, Subject, bound_of};
use crate::cel::problem::excerpt;
use crate::cel::shape::{Form, Shape};
use crate::cel::syntax::{Expr, Kind, Selection};
use crate::cel::types::Generic;

/// Where the search for a bound ends.
const HUGE: u64 = 1 << 32;
/// How many bounds are looked into. Each takes some dozens of estimates.
pub(super) const MAX_CANDIDATES: usize = 24;

pub(in crate::cel) fn advise(subject: Subject<'_>, source: &str) -> String {
    let mut estimator = Estimator::new(subject, &[]);
    estimator.estimate(subject.expr);
    let places = subject.enclosing.iter().chain(&estimator.consulted).take(MAX_CANDIDATES);
    let (implied, declared): (Vec<&Place<'_>>, Vec<_>) = places.partition(|place| place.shape.is_implied());
    let unbounded: Vec<_> = declared.iter().copied().filter(|place| is_unbounded(place.shape)).collect();

    let bounds = one_bound(subject, &declared)
        .or_else(|| several_bounds(subject, &unbounded))
        .or_else(|| several_bounds(subject, &declared));
    bounds.unwrap_or_else(|| match (estimator.culprit, implied.first()) {
        (Some(culprit), _) => {
            let text = excerpt(&source[culprit.span.clone()]);
            format!("no bound helps, because the server does not know the size of `{text}`; {}", rewrite(culprit))
        }
        (None, Some(place)) => format!(
            "the server takes `{}` to be unbounded unless `apiVersion`, `kind`, `metadata.name` and \
             `metadata.generateName` are all declared; declare them, or put the rule on the field itself",
            place.path
        ),
        (None, None) => "no bound helps; simplify the rule".into(),
    })
}

fn is_unbounded(shape: Shape<'_>) -> bool {
    let is_enum = matches!(shape.form(), Form::String) && shape.schema.values.is_some();
    !is_enum && shape.bound().is_some_and(|(_, bound)| bound.is_none())
}

/// Names each of `places` whose bound alone would do.
fn one_bound(subject: Subject<'_>, places: &[&Place<'_>]) -> Option<String> {
    let alone = places.iter().filter_map(|place| Some(setting(place, largest_bound(subject, &[place])?)));
    let alone: Vec<String> = alone.collect();
    (!alone.is_empty()).then(|| alone.join("; or "))
}

/// Names those of `places` that need a bound together.
fn several_bounds(subject: Subject<'_>, places: &[&Place<'_>]) -> Option<String> {
    let mut needed = places.to_vec();
    let mut bound = largest_bound(subject, &needed)?;
    for place in places {
        let others: Vec<_> = needed.iter().copied().filter(|other| !other.shape.is(place.shape)).collect();
        if let Some(without) = largest_bound(subject, &others).filter(|without| *without >= bound) {
            (needed, bound) = (others, without);
        }
    }
    let settings: Vec<String> = needed.iter().map(|place| setting(place, bound)).collect();
    Some(settings.join("; and ") + " (lowering one makes room in another)")
}

fn setting(place: &Place<'_>, largest: u64) -> String {
    let path = if place.path.is_empty() { "the root".into() } else { format!("`{}`", place.path) };
    match place.shape.bound().unwrap_or_default() {
        (keyword, None) => format!("{path} is unbounded: give it a `{keyword}` of at most {largest}"),
        (keyword, Some(now)) => format!("lower the `{keyword}` of {path} from {now} to at most {largest}"),
    }
}

/// The largest bound that fits the budget, if each of `places` that has a looser one gets it.
fn largest_bound(subject: Subject<'_>, places: &[&Place<'_>]) -> Option<u64> {
    let fits = |bound: u64| {
        let tightened = |shape: Shape<'_>| bound_of(shape, &[]).map_or(bound, |own| own.min(bound));
        let assumed: Vec<_> = places.iter().map(|place| (place.shape, tightened(place.shape))).collect();
        subject.cost_assuming(&assumed) <= MAX_RULE_COST
    };
    let (mut fitting, mut too_large) = fits(1).then_some((1, HUGE))?;
    while too_large - fitting > 1 {
        let middle = u64::midpoint(fitting, too_large);
        if fits(middle) { fitting = middle } else { too_large = middle }
    }
    Some(fitting)
}

fn rewrite(culprit: &Expr) -> &'static str {
    let is_stringified = |expr: &Expr| matches!(&expr.kind, Kind::Call(call) if call.name == "string");
    let is_optional =
        |expr: &Expr| expr.ty.is(Generic::Optional) || matches!(expr.kind, Kind::Select(_, _, Selection::Optional));
    match &culprit.kind {
        _ if culprit.any(&is_stringified) => {
            "use the value without `string()`, and build a message with `'got %d'.format([self])`"
        }
        _ if culprit.ty.is(Generic::Optional) => {
            "write `has(self.a) == has(oldSelf.a) && (!has(self.a) || self.a == oldSelf.a)` for `self.?a == oldSelf.?a`"
        }
        _ if culprit.any(&is_optional) => "test the field with `has()` and then use it directly",
        Kind::Variable(_) | Kind::Select(..) | Kind::Loop(_) => {
            "the items of a computed list lose their bounds, so loop over the field itself, with the condition inside"
        }
        _ => "work on the field itself, or compare this with something of a known size",
    }
}
