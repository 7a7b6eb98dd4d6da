//! The actual cost of a call, given the values of its arguments.

use crate::cel::call_cost::{CallCost, LIST_COST, pairwise_factor, pattern_cost, scaled, scan};
use crate::cel::syntax::Call;
use crate::cel::value::{EvalResult, Value};
use crate::release::{Server, changes};

pub(super) fn cost(call: &Call, args: &[Value<'_>], result: &EvalResult<'_>, server: &Server) -> u64 {
    let cost = call.overloads[0].cost.on(server);
    // The server looks most costs up by overload, so it finds them only if the checker chose exactly one.
    if call.overloads.len() > 1 && !matches!(cost, CallCost::Traverse | CallCost::Contain { .. }) {
        return 1;
    }
    let arg = |index: usize| size(&args[index]);
    let result_size = || result.as_ref().map_or(1, size);
    let allocating = |items: u64| items.saturating_add(1 + LIST_COST);
    match cost {
        CallCost::Unit
        | CallCost::Since(..)
        | CallCost::UrlPart(_)
        | CallCost::Dyn
        | CallCost::Choice
        | CallCost::Element
        | CallCost::Append => 1,
        CallCost::Equal
            if matches!(args[0], Value::Ip(_) | Value::Cidr(_)) && server.has(changes::LIBRARY_EQUALITY_COST) =>
        {
            1
        }
        CallCost::Equal | CallCost::Compare => scan(arg(0).min(arg(1))),
        CallCost::Concatenate => scan(arg(0) + arg(1)),
        CallCost::Member if is_hashed(call, &args[1]) => 0,
        CallCost::Member => arg(1),
        CallCost::Match | CallCost::Find => pattern_cost(arg(0), arg(1)),
        CallCost::Search => scan(arg(0)) * scan(arg(1)),
        CallCost::Affix if scan(arg(0)) != scan(arg(1)) && server.has(changes::AFFIX_COST) => scan(arg(1)),
        CallCost::Scan
        | CallCost::Url
        | CallCost::Rewrite
        | CallCost::Affix
        | CallCost::Encode
        | CallCost::Decode
        | CallCost::Quote => scan(arg(0)),
        CallCost::ScanTwice | CallCost::Replace | CallCost::Split => scan(2 * arg(0)),
        CallCost::Join => scan(2 * result_size()),
        CallCost::Traverse | CallCost::Includes => traversal(&args[0]),
        CallCost::Sets(passes) => 1 + passes * arg(0) * arg(1),
        CallCost::Contain { network } => {
            let parsing = if call.overloads.len() == 1 && args[1].text().is_ok() { scan(arg(1)) } else { 0 };
            scan(2 * arg(0)) + parsing + if network { scan(arg(0)) + 1 } else { 0 }
        }
        CallCost::Validate => args[0].format().map_or(1, |format| pattern_cost(arg(1), format.pattern_size)),
        CallCost::Slice | CallCost::Range | CallCost::Reverse => allocating(result_size()),
        CallCost::Flatten => {
            let depth = args.get(1).and_then(|depth| depth.number().ok()).unwrap_or(1.0);
            allocating(scaled(arg(0), depth))
        }
        CallCost::Distinct | CallCost::Sort => pairwise(&args[0]),
    }
}

/// Returns the cost of comparing each item of a list with each.
pub(super) fn pairwise(list: &Value<'_>) -> u64 {
    let first = list.list().ok().and_then(|list| list.get(0));
    let of_text = matches!(first, Some(Ok(Value::String(_) | Value::Bytes(_))));
    (size(list).pow(2) as f64 * pairwise_factor(of_text)) as u64 + 1 + LIST_COST
}

fn size(value: &Value<'_>) -> u64 {
    match value {
        Value::Optional(Some(inside)) => size(inside),
        _ => value.size().map_or(1, |size| size as u64),
    }
}

/// The server turns a constant list of simple values into a set, and searches that for free.
fn is_hashed(call: &Call, list: &Value<'_>) -> bool {
    let is_simple = |item: Value<'_>| item.number().is_ok() || item.text().is_ok() || item.bool().is_ok();
    call.args[1].constant && list.list().is_ok_and(|list| list.iter().flatten().all(is_simple))
}

fn traversal(value: &Value<'_>) -> u64 {
    let inner = |value: EvalResult<'_>| value.as_ref().map_or(1, traversal);
    match value {
        Value::String(text) => text.len() as u64 / 10,
        Value::Bytes(bytes) => bytes.len() as u64 / 10,
        Value::List(list) => list.iter().map(inner).sum(),
        Value::Map(map) => map.entries().map(|(key, value)| traversal(&key) + inner(value)).sum(),
        _ => 1,
    }
}
