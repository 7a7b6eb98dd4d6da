//! Functions of quantities.

use std::cmp::Ordering;

use super::FunctionTable;
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalError, EvalResult, Quantity, Value};
use crate::release::changes::{QUANTITIES, QUANTITY_COST};

const PARSING: CallCost = CallCost::Since(QUANTITY_COST, &CallCost::Scan);

pub(super) fn declare(table: &mut FunctionTable) {
    table.since = QUANTITIES;
    table.function("quantity(string) -> Quantity", PARSING, |args| {
        Ok(Value::Quantity(Quantity::parse(args[0].text()?).map_err(EvalError::new)?.into()))
    });
    table.function("isQuantity(string) -> bool", PARSING, |args| Ok(Quantity::parse(args[0].text()?).is_ok().into()));
    table.function("sign(Quantity) -> int", CallCost::Unit, |args| Ok(Value::Int(args[0].quantity()?.sign())));
    table.method("Quantity.isGreaterThan(Quantity) -> bool", CallCost::Unit, |args| Ok(compare(args)?.is_gt().into()));
    table.method("Quantity.isLessThan(Quantity) -> bool", CallCost::Unit, |args| Ok(compare(args)?.is_lt().into()));
    table.method("Quantity.compareTo(Quantity) -> int", CallCost::Unit, |args| Ok(Value::Int(compare(args)? as i64)));
    table.method("Quantity.isInteger() -> bool", CallCost::Unit, |args| {
        Ok(args[0].quantity()?.integer().is_some().into())
    });
    table.method("Quantity.asInteger() -> int", CallCost::Unit, |args| {
        args[0].quantity()?.integer().map(Value::Int).ok_or(EvalError::new("cannot convert value to integer"))
    });
    table.method("Quantity.asApproximateFloat() -> double", CallCost::Unit, |args| {
        Ok(Value::Double(args[0].quantity()?.approximate_float()))
    });
    for ty in ["Quantity", "int"] {
        table.method(&format!("Quantity.add({ty}) -> Quantity"), CallCost::Unit, |args| sum(args, 1));
        table.method(&format!("Quantity.sub({ty}) -> Quantity"), CallCost::Unit, |args| sum(args, -1));
    }
}

fn compare(args: &[Value<'_>]) -> Result<Ordering, EvalError> {
    Ok(args[0].quantity()?.compare(args[1].quantity()?))
}

fn sum<'a>(args: &[Value<'a>], sign: i128) -> EvalResult<'a> {
    let right = if let Value::Int(whole) = args[1] { Quantity::from(whole) } else { *args[1].quantity()? };
    Ok(Value::Quantity(args[0].quantity()?.plus(right, sign).into()))
}
