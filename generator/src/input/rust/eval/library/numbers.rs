//! Models the methods of numbers, booleans and durations.

use super::MethodCall;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::operators::compare;
use crate::input::rust::eval::value::Value;

pub fn method(receiver: &Value, MethodCall { name, arguments, .. }: MethodCall<'_>) -> Evaluated<Option<Value>> {
    let overflow = || cannot(format_args!("this `{name}`: it overflows"));
    Ok(Some(match (receiver, name, arguments) {
        (Value::Bool(flag), "not", []) => Value::Bool(!flag),
        (Value::Bool(flag), "then_some", [value]) => Value::option(flag.then(|| value.clone())),
        (Value::Int(base), "pow", [exponent]) => {
            let exponent = u32::try_from(exponent.integer()?).ok();
            Value::Int(exponent.and_then(|exponent| base.checked_pow(exponent)).ok_or_else(overflow)?)
        }
        (Value::Int(integer), "abs", []) => Value::Int(integer.checked_abs().ok_or_else(overflow)?),
        (Value::Int(integer), "is_zero", []) => Value::Bool(*integer == 0),
        (Value::Int(_) | Value::Float(_), "min" | "max", [other]) => {
            if compare(receiver, other)?.is_le() == (name == "min") { receiver.clone() } else { other.clone() }
        }
        (Value::Duration(duration), "as_secs", []) => Value::Int(duration.as_secs().into()),
        (Value::Duration(duration), "as_secs_f64" | "as_secs_f32", []) => Value::Float(duration.as_secs_f64()),
        (Value::Duration(duration), "as_millis", []) => Value::Int(duration.as_millis().cast_signed()),
        (Value::Duration(duration), "is_zero", []) => Value::Bool(duration.is_zero()),
        _ => return Ok(None),
    }))
}
