//! Models the methods of maps and of their entries.

use super::{MethodCall, schemas};
use crate::input::rust::eval::converter::Converter;
use crate::input::rust::eval::derived_schema;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::interpreter::Interpreter;
use crate::input::rust::eval::iteration::{self, extend_map};
use crate::input::rust::eval::value::{Equality, MapValue, Value};

pub fn method(map: &MapValue, call: MethodCall<'_>, converter: &Converter<'_>) -> Evaluated<Option<Value>> {
    let items = || iteration::items(&Value::Map(map.clone()), converter.budget());
    Ok(Some(match (call.name, call.arguments) {
        ("insert", [key, value]) => Value::option(map.insert(key.clone(), value.clone(), converter)?),
        ("get" | "get_mut", [key]) => Value::option(derived_schema::get(map, key, converter)?),
        ("contains_key", [key]) => Value::Bool(derived_schema::get(map, key, converter)?.is_some()),
        ("remove" | "shift_remove" | "swap_remove", [key]) => {
            Value::option(derived_schema::remove(map, key, converter)?)
        }
        ("entry", [key]) => Value::MapEntry(map.clone(), key.clone().into()),
        ("extend" | "append", [source]) => extend_map(map, source, converter).map(|()| Value::Null)?,
        ("len", []) => Value::Int(items()?.len() as i128),
        ("is_empty", []) => Value::Bool(items()?.is_empty()),
        ("iter" | "iter_mut" | "into_iter", []) => Value::list(items()?),
        ("keys" | "into_keys" | "values" | "values_mut" | "into_values", []) => {
            // This charges for the iteration, and refuses a derived schema.
            items()?;
            let part = |(key, value)| if call.name.ends_with("keys") { key } else { value };
            Value::list(map.pairs().into_iter().map(part).collect())
        }
        _ => return schemas::method(map, call, converter),
    }))
}

/// Calls a method of the result of `map.entry(key)`.
pub fn entry_method(
    map: &MapValue,
    key: &Value,
    call: MethodCall<'_>,
    interpreter: &dyn Interpreter,
    equality: &dyn Equality,
) -> Evaluated<Option<Value>> {
    let inserted = match (call.name, derived_schema::get(map, key, equality)?, call.arguments) {
        ("and_modify", present, [change]) => {
            if let Some(value) = present {
                interpreter.call(change, vec![value])?;
            }
            return Ok(Some(Value::MapEntry(map.clone(), key.clone().into())));
        }
        ("or_insert" | "or_insert_with" | "or_default", Some(present), _) => return Ok(Some(present)),
        ("or_insert", None, [value]) => value.clone(),
        ("or_insert_with", None, [make]) => interpreter.call(make, Vec::new())?,
        _ => return Ok(None),
    };
    map.insert(key.clone(), inserted.clone(), equality)?;
    Ok(Some(inserted))
}
