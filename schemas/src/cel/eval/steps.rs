//! The work that a call counts against our budget. The server's cost does not bound that work: `size()` of a long
//! string and `==` on two large objects cost almost nothing.

use crate::cel::call_cost::CallCost;
use crate::cel::limits::MAX_COST;
use crate::cel::syntax::Call;
use crate::cel::value::Value;

const STEPS_PER_VALUE: usize = 5;

/// Returns the steps for reading the arguments.
pub(super) fn before(call: &Call, args: &[Value<'_>]) -> usize {
    let length = |index: usize| args.get(index).and_then(|arg| arg.list().ok()).map_or(1, |list| list.len());
    let last = args.len().saturating_sub(1);
    match call.overloads[0].cost {
        CallCost::Equal
        | CallCost::Compare
        | CallCost::Traverse
        | CallCost::Member
        | CallCost::Scan
        | CallCost::Join
        | CallCost::Flatten => args.iter().map(deep).sum(),
        // More pairs than this are refused before they are compared.
        CallCost::Sets(_) | CallCost::Distinct if (length(0) * length(last)) as u64 <= MAX_COST => {
            length(0) * deep(&args[last])
        }
        CallCost::Slice => length(0),
        _ => args.iter().map(shallow).sum(),
    }
}

/// Returns the steps for building a result, which a loop may keep.
pub(super) fn of_result(result: &Value<'_>) -> usize {
    match result {
        Value::String(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        other => other.weight() / 8,
    }
}

fn shallow(value: &Value<'_>) -> usize {
    match value {
        Value::String(text) => STEPS_PER_VALUE + text.len() / 4,
        Value::Bytes(bytes) => STEPS_PER_VALUE + bytes.len() / 4,
        _ => STEPS_PER_VALUE,
    }
}

fn deep(value: &Value<'_>) -> usize {
    let inside = match value {
        Value::List(list) => list.without_schema().iter().flatten().map(|item| deep(&item)).sum(),
        Value::Map(map) => {
            map.without_schema().entries().map(|(key, value)| shallow(&key) + value.as_ref().map_or(0, deep)).sum()
        }
        Value::Optional(Some(inside)) => deep(inside),
        Value::Untyped(json) => crate::json_size(json),
        _ => 0,
    };
    shallow(value) + inside
}
