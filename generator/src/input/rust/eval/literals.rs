//! Builds the values of literals, ranges and `[item; count]`.

use syn::Lit;

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use super::value::Value;
use crate::input::rust::limits::MAX_STEPS;

pub fn literal(literal: &Lit, budget: &StepBudget<'_>) -> Evaluated<Value> {
    let number = |_| cannot("a number of this size");
    match literal {
        Lit::Str(text) => Value::charged_text(text.value(), budget),
        Lit::Char(character) => Ok(Value::text(character.value())),
        Lit::Bool(flag) => Ok(Value::Bool(flag.value)),
        Lit::Byte(byte) => Ok(Value::Int(byte.value().into())),
        Lit::ByteStr(bytes) => Ok(Value::list(bytes.value().into_iter().map(|byte| Value::Int(byte.into())).collect())),
        Lit::Int(float) if float.suffix().starts_with('f') => float.base10_parse().map(Value::Float).map_err(number),
        Lit::Int(integer) => integer.base10_parse().map(Value::Int).map_err(number),
        Lit::Float(float) => float.base10_parse().map(Value::Float).map_err(number),
        _ => Err(cannot("this kind of literal")),
    }
}

pub fn repeat(item: &Value, count: i128, budget: &StepBudget<'_>) -> Evaluated<Value> {
    Ok(Value::list((0..count).map(|_| item.deep_copy(budget)).collect::<Evaluated<_>>()?))
}

pub fn range(start: i128, end: i128, limits: &syn::RangeLimits, budget: &StepBudget<'_>) -> Evaluated<Value> {
    let is_closed = matches!(limits, syn::RangeLimits::Closed(_));
    let numbers: Vec<_> = (start..=end).filter(|&at| is_closed || at < end).take(MAX_STEPS).map(Value::Int).collect();
    budget.charge(numbers.len())?;
    Ok(Value::list(numbers))
}
