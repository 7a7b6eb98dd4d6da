//! Models the methods of `Option` and `Result`.

use super::MethodCall;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::interpreter::Interpreter;
use crate::input::rust::eval::value::{Pending, Value};

pub fn method(
    receiver: &Value,
    MethodCall { name, arguments, .. }: MethodCall<'_>,
    interpreter: &dyn Interpreter,
) -> Evaluated<Option<Value>> {
    let inner = if let Value::Some(inner) | Value::Ok(inner) = receiver { Some((**inner).clone()) } else { None };
    let rewrap = |value: Value| if let Value::Ok(_) = receiver { Value::ok(value) } else { Value::Some(value.into()) };
    Ok(Some(match (name, inner, arguments) {
        ("is_some" | "is_ok", inner, []) => Value::Bool(inner.is_some()),
        ("is_none" | "is_err" | "is_null", inner, []) => Value::Bool(inner.is_none()),
        ("unwrap" | "expect", None, _) => return Err(cannot("this, because it panics")),
        (_, Some(inner), _) if ["unwrap", "expect", "get_or_insert"].iter().any(|start| name.starts_with(start)) => {
            inner
        }
        ("unwrap_or" | "or", None, [fallback]) | ("map_or", None, [fallback, _]) => fallback.clone(),
        ("unwrap_or_else" | "or_else" | "get_or_init", None, [make]) | ("map_or_else", None, [make, _]) => {
            interpreter.call(make, vec![Value::Err])?
        }
        ("unwrap_or_default", None, []) => Value::pending(Pending::Default),
        ("map", Some(inner), [function]) => rewrap(interpreter.call(function, vec![inner])?),
        ("and_then" | "is_some_and" | "is_none_or" | "map_or" | "map_or_else", Some(inner), [.., function]) => {
            interpreter.call(function, vec![inner])?
        }
        ("is_some_and" | "is_none_or", None, _) => Value::Bool(name == "is_none_or"),
        ("map" | "and_then" | "map_err" | "or" | "or_else", _, [_]) => receiver.clone(),
        ("ok", inner, []) => Value::option(inner),
        ("ok_or" | "ok_or_else", inner, [_]) => inner.map_or(Value::Err, Value::ok),
        ("iter" | "into_iter", inner, []) => Value::list(inner.into_iter().collect()),
        _ => return Ok(None),
    }))
}
