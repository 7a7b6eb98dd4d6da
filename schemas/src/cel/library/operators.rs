//! The operators, and `size`.

use super::{ALWAYS, MIXED_NUMBERS, Price, Run, Table};
use crate::cel::eval::{Fault, Outcome, Value};

const NUMBERS: [&str; 3] = ["int", "uint", "double"];

pub(super) fn declare(table: &mut Table) {
    table.add("?:(bool, A, A) -> A", false, Price::Choice, Run::Choice);
    table.add("[](list<A>, int) -> A", false, Price::Element, Run::Index { optional: false });
    table.add("[](map<A, B>, A) -> B", false, Price::Element, Run::Index { optional: false });
    table.function("in(A, list<A>) -> bool", Price::Member, |args| args[1].list()?.contains(&args[0]).map(Value::Bool));
    table.function("in(A, map<A, B>) -> bool", Price::Unit, |args| Ok(args[1].map()?.get(&args[0])?.is_some().into()));
    table.function("!(bool) -> bool", Price::Unit, |args| Ok((!args[0].bool()?).into()));
    for sized in ["bytes", "list<A>", "map<A, B>", "string"] {
        table.function(&format!("size({sized}) -> int"), Price::Unit, size);
        table.method(&format!("{sized}.size() -> int"), Price::Unit, size);
    }
    declare_arithmetic(table);
    declare_comparisons(table);
}

fn declare_arithmetic(table: &mut Table) {
    table.function("+(bytes, bytes) -> bytes", Price::Concatenate, |args| {
        Ok(Value::Bytes([args[0].bytes()?, args[1].bytes()?].concat().into()))
    });
    table.function("+(list<A>, list<A>) -> list<A>", Price::Append, |args| {
        args[0].list()?.join(args[1].list()?).map(Value::List)
    });
    table.function("+(string, string) -> string", Price::Concatenate, |args| {
        Ok(Value::string([args[0].text()?, args[1].text()?].concat()))
    });
    for ty in ["int", "uint", "double", "duration"] {
        table.function(&format!("+({ty}, {ty}) -> {ty}"), Price::Unit, add);
        table.function(&format!("-({ty}, {ty}) -> {ty}"), Price::Unit, |args| {
            calculate(args, i128::checked_sub, |left, right| left - right)
        });
    }
    for ty in NUMBERS {
        table.function(&format!("*({ty}, {ty}) -> {ty}"), Price::Unit, |args| {
            calculate(args, i128::checked_mul, |left, right| left * right)
        });
        table.function(&format!("/({ty}, {ty}) -> {ty}"), Price::Unit, |args| divide(args, "division by zero"));
    }
    for ty in ["int", "uint"] {
        table.function(&format!("%({ty}, {ty}) -> {ty}"), Price::Unit, |args| {
            divide(args, "modulus by zero")?;
            calculate(args, i128::checked_rem, |left, right| left % right)
        });
    }
    table.function("-(double) -> double", Price::Unit, |args| Ok(Value::Double(-args[0].number()?)));
    table.function("-(int) -> int", Price::Unit, |args| signed(Some(-i128::from(*args[0].int()?))).map(Value::Int));
}

fn declare_comparisons(table: &mut Table) {
    table.function("==(A, A) -> bool", Price::Equal, |args| args[0].equals(&args[1]).map(Value::Bool));
    table.function("!=(A, A) -> bool", Price::Compare, |args| match args[0].equals(&args[1]) {
        Err(fault) if fault.is_fatal => Err(fault),
        equal => Ok((!equal.unwrap_or(false)).into()),
    });
    let alike = ["bool", "string", "bytes", "timestamp", "duration"].map(|ty| (ty, ty));
    for (left, right) in NUMBERS.into_iter().flat_map(|left| NUMBERS.map(|right| (left, right))).chain(alike) {
        table.since = if left == right { ALWAYS } else { MIXED_NUMBERS };
        let price = if matches!(left, "string" | "bytes") { Price::Compare } else { Price::Unit };
        let signature = |operator: &str| format!("{operator}({left}, {right}) -> bool");
        table.function(&signature("<"), price, |args| Ok(args[0].compare(&args[1])?.is_lt().into()));
        table.function(&signature("<="), price, |args| Ok(args[0].compare(&args[1])?.is_le().into()));
        table.function(&signature(">"), price, |args| Ok(args[0].compare(&args[1])?.is_gt().into()));
        table.function(&signature(">="), price, |args| Ok(args[0].compare(&args[1])?.is_ge().into()));
    }
}

fn size<'a>(args: &[Value<'a>]) -> Outcome<'a> {
    args[0].size().map(|size| Value::Int(size as i64)).ok_or(Fault::NO_OVERLOAD)
}

pub(super) fn add<'a>(args: &[Value<'a>]) -> Outcome<'a> {
    calculate(args, i128::checked_add, |left, right| left + right)
}

fn divide<'a>(args: &[Value<'a>], by_zero: &'static str) -> Outcome<'a> {
    if matches!(args[1], Value::Int(0) | Value::Uint(0)) {
        return Err(Fault::new(by_zero));
    }
    calculate(args, i128::checked_div, |left, right| left / right)
}

fn calculate<'a>(args: &[Value<'a>], whole: fn(i128, i128) -> Option<i128>, real: fn(f64, f64) -> f64) -> Outcome<'a> {
    match *args {
        [Value::Int(left), Value::Int(right)] => signed(whole(left.into(), right.into())).map(Value::Int),
        [Value::Duration(left), Value::Duration(right)] => {
            signed(whole(left.into(), right.into())).map(Value::Duration)
        }
        [Value::Uint(left), Value::Uint(right)] => unsigned(whole(left.into(), right.into())).map(Value::Uint),
        [Value::Double(left), Value::Double(right)] => Ok(Value::Double(real(left, right))),
        _ => Err(Fault::NO_OVERLOAD),
    }
}

pub(super) fn signed(number: Option<i128>) -> Result<i64, Fault> {
    number.and_then(|number| number.try_into().ok()).ok_or(Fault::new("integer overflow"))
}

pub(super) fn unsigned(number: Option<i128>) -> Result<u64, Fault> {
    number.and_then(|number| number.try_into().ok()).ok_or(Fault::new("unsigned integer overflow"))
}
