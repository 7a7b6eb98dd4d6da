//! The operators, and `size`.

use super::{FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalError, EvalResult, Value};
use crate::release::changes::{ALWAYS, MIXED_NUMBERS};

const NUMBERS: [&str; 3] = ["int", "uint", "double"];

pub(super) fn declare(table: &mut FunctionTable) {
    table.add("?:(bool, A, A) -> A", false, CallCost::Choice, Run::Choice);
    table.add("[](list<A>, int) -> A", false, CallCost::Element, Run::Index { optional: false });
    table.add("[](map<A, B>, A) -> B", false, CallCost::Element, Run::Index { optional: false });
    table.function("in(A, list<A>) -> bool", CallCost::Member, |args| {
        args[1].list()?.contains(&args[0]).map(Value::Bool)
    });
    table.function("in(A, map<A, B>) -> bool", CallCost::Unit, |args| {
        Ok(args[1].map()?.get(&args[0])?.is_some().into())
    });
    table.function("!(bool) -> bool", CallCost::Unit, |args| Ok((!args[0].bool()?).into()));
    for sized in ["bytes", "list<A>", "map<A, B>", "string"] {
        table.function(&format!("size({sized}) -> int"), CallCost::Unit, size);
        table.method(&format!("{sized}.size() -> int"), CallCost::Unit, size);
    }
    declare_arithmetic(table);
    declare_comparisons(table);
}

fn declare_arithmetic(table: &mut FunctionTable) {
    table.function("+(bytes, bytes) -> bytes", CallCost::Concatenate, |args| {
        Ok(Value::Bytes([args[0].bytes()?, args[1].bytes()?].concat().into()))
    });
    table.function("+(list<A>, list<A>) -> list<A>", CallCost::Append, |args| {
        args[0].list()?.join(args[1].list()?).map(Value::List)
    });
    table.function("+(string, string) -> string", CallCost::Concatenate, |args| {
        Ok(Value::string([args[0].text()?, args[1].text()?].concat()))
    });
    for ty in ["int", "uint", "double", "duration"] {
        table.function(&format!("+({ty}, {ty}) -> {ty}"), CallCost::Unit, add);
        table.function(&format!("-({ty}, {ty}) -> {ty}"), CallCost::Unit, |args| {
            calculate(args, i128::checked_sub, |left, right| left - right)
        });
    }
    for ty in NUMBERS {
        table.function(&format!("*({ty}, {ty}) -> {ty}"), CallCost::Unit, |args| {
            calculate(args, i128::checked_mul, |left, right| left * right)
        });
        table.function(&format!("/({ty}, {ty}) -> {ty}"), CallCost::Unit, |args| divide(args, "division by zero"));
    }
    for ty in ["int", "uint"] {
        table.function(&format!("%({ty}, {ty}) -> {ty}"), CallCost::Unit, |args| {
            divide(args, "modulus by zero")?;
            calculate(args, i128::checked_rem, |left, right| left % right)
        });
    }
    table.function("-(double) -> double", CallCost::Unit, |args| Ok(Value::Double(-args[0].number()?)));
    table.function("-(int) -> int", CallCost::Unit, |args| signed(Some(-i128::from(*args[0].int()?))).map(Value::Int));
}

fn declare_comparisons(table: &mut FunctionTable) {
    table.function("==(A, A) -> bool", CallCost::Equal, |args| args[0].equals(&args[1]).map(Value::Bool));
    table.function("!=(A, A) -> bool", CallCost::Compare, |args| match args[0].equals(&args[1]) {
        Err(error) if error.is_fatal => Err(error),
        equal => Ok((!equal.unwrap_or(false)).into()),
    });
    let alike = ["bool", "string", "bytes", "timestamp", "duration"].map(|ty| (ty, ty));
    for (left, right) in NUMBERS.into_iter().flat_map(|left| NUMBERS.map(|right| (left, right))).chain(alike) {
        table.since = if left == right { ALWAYS } else { MIXED_NUMBERS };
        let cost = if matches!(left, "string" | "bytes") { CallCost::Compare } else { CallCost::Unit };
        let signature = |operator: &str| format!("{operator}({left}, {right}) -> bool");
        table.function(&signature("<"), cost, |args| Ok(args[0].compare(&args[1])?.is_lt().into()));
        table.function(&signature("<="), cost, |args| Ok(args[0].compare(&args[1])?.is_le().into()));
        table.function(&signature(">"), cost, |args| Ok(args[0].compare(&args[1])?.is_gt().into()));
        table.function(&signature(">="), cost, |args| Ok(args[0].compare(&args[1])?.is_ge().into()));
    }
}

fn size<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    args[0].size().map(|size| Value::Int(size as i64)).ok_or(EvalError::NO_OVERLOAD)
}

pub(super) fn add<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    calculate(args, i128::checked_add, |left, right| left + right)
}

fn divide<'a>(args: &[Value<'a>], by_zero: &'static str) -> EvalResult<'a> {
    if matches!(args[1], Value::Int(0) | Value::Uint(0)) {
        return Err(EvalError::new(by_zero));
    }
    calculate(args, i128::checked_div, |left, right| left / right)
}

fn calculate<'a>(
    args: &[Value<'a>],
    whole: fn(i128, i128) -> Option<i128>,
    real: fn(f64, f64) -> f64,
) -> EvalResult<'a> {
    match *args {
        [Value::Int(left), Value::Int(right)] => signed(whole(left.into(), right.into())).map(Value::Int),
        [Value::Duration(left), Value::Duration(right)] => {
            signed(whole(left.into(), right.into())).map(Value::Duration)
        }
        [Value::Uint(left), Value::Uint(right)] => unsigned(whole(left.into(), right.into())).map(Value::Uint),
        [Value::Double(left), Value::Double(right)] => Ok(Value::Double(real(left, right))),
        _ => Err(EvalError::NO_OVERLOAD),
    }
}

pub(super) fn signed(number: Option<i128>) -> Result<i64, EvalError> {
    number.and_then(|number| number.try_into().ok()).ok_or(EvalError::new("integer overflow"))
}

pub(super) fn unsigned(number: Option<i128>) -> Result<u64, EvalError> {
    number.and_then(|number| number.try_into().ok()).ok_or(EvalError::new("unsigned integer overflow"))
}
