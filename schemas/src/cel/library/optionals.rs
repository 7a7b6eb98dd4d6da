//! Optional values.

use super::{FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalError, EvalResult, Value};
use crate::release::changes::{OPTIONAL_LISTS, OPTIONALS};

pub(super) fn declare(table: &mut FunctionTable) {
    table.since = OPTIONALS;
    table.function("optional.of(A) -> optional<A>", CallCost::Unit, |args| Ok(Some(args[0].clone()).into()));
    table.function("optional.ofNonZeroValue(A) -> optional<A>", CallCost::Unit, |args| {
        Ok((!is_zero(&args[0])).then(|| args[0].clone()).into())
    });
    table.function("optional.none() -> optional<A>", CallCost::Unit, |_| Ok(None.into()));
    table.method("optional<A>.hasValue() -> bool", CallCost::Unit, |args| Ok(args[0].optional()?.is_some().into()));
    table.method("optional<A>.value() -> A", CallCost::Unit, |args| {
        args[0].optional()?.as_deref().cloned().ok_or(EvalError::new("optional.none() dereference"))
    });
    table.add("optional<A>.or(optional<A>) -> optional<A>", true, CallCost::Unit, Run::Fallback { unwraps: false });
    table.add("optional<A>.orValue(A) -> A", true, CallCost::Unit, Run::Fallback { unwraps: true });
    for (signature, optional) in [
        ("[?](list<A>, int) -> optional<A>", true),
        ("[?](optional<list<A>>, int) -> optional<A>", true),
        ("[?](map<A, B>, A) -> optional<B>", true),
        ("[?](optional<map<A, B>>, A) -> optional<B>", true),
        ("[](optional<list<A>>, int) -> optional<A>", false),
        ("[](optional<map<A, B>>, A) -> optional<B>", false),
    ] {
        table.add(signature, false, CallCost::Unit, Run::Index { optional });
    }

    table.since = OPTIONAL_LISTS;
    table.method("list<A>.first() -> optional<A>", CallCost::Unit, |args| {
        Ok(args[0].list()?.get(0).transpose()?.into())
    });
    table.method("list<A>.last() -> optional<A>", CallCost::Unit, |args| {
        Ok(args[0].list()?.iter().next_back().transpose()?.into())
    });
    table.function("optional.unwrap(list<optional<A>>) -> list<A>", CallCost::Unit, unwrap);
    table.method("list<optional<A>>.unwrapOpt() -> list<A>", CallCost::Unit, unwrap);
}

fn unwrap<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let mut present = Vec::new();
    for item in args[0].list()?.iter() {
        present.extend(item?.optional()?.as_deref().cloned());
    }
    Ok(present.into())
}

/// An object's own lists and maps never count as zero, even when they are empty.
fn is_zero(value: &Value<'_>) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Duration(0) => true,
        Value::String(_) | Value::Bytes(_) => value.size() == Some(0),
        Value::List(list) => list.len() == 0 && !list.has_schema(),
        Value::Map(map) => map.len() == 0 && !map.has_schema(),
        Value::Timestamp(time) => time.is_zero(),
        other => other.number().is_ok_and(|number| number == 0.0),
    }
}
