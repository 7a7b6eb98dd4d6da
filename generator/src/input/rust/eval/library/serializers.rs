//! Lists the functions of serde's `Serializer`, whose output is JSON.
//!
//! A `Compound` is the state of a list or an object that is being written: the serializer, and the JSON so far.

use super::Call;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::runtime::Purpose;
use crate::input::rust::eval::value::{Order, Table, Value};

functions! { |call|
    "Serializer" {
        "is_human_readable" "fn(&Self) -> bool" => true;
        "serialize_none serialize_unit" "fn(Self) -> Result<Json, Error>" => Value::ok(Value::Null);
        "serialize_bool" "fn(Self, bool) -> Result<Json, Error>" => written(call)?;
        "serialize_char" "fn(Self, char) -> Result<Json, Error>" => written(call)?;
        "serialize_str" "fn(Self, &str) -> Result<Json, Error>" => written(call)?;
        "serialize_bytes" "fn(Self, &[u8]) -> Result<Json, Error>" => written(call)?;
        "serialize_i8" "fn(Self, i8) -> Result<Json, Error>" => written(call)?;
        "serialize_i16" "fn(Self, i16) -> Result<Json, Error>" => written(call)?;
        "serialize_i32" "fn(Self, i32) -> Result<Json, Error>" => written(call)?;
        "serialize_i64" "fn(Self, i64) -> Result<Json, Error>" => written(call)?;
        "serialize_u8" "fn(Self, u8) -> Result<Json, Error>" => written(call)?;
        "serialize_u16" "fn(Self, u16) -> Result<Json, Error>" => written(call)?;
        "serialize_u32" "fn(Self, u32) -> Result<Json, Error>" => written(call)?;
        "serialize_u64" "fn(Self, u64) -> Result<Json, Error>" => written(call)?;
        "serialize_f32" "fn(Self, f32) -> Result<Json, Error>" => written(call)?;
        "serialize_f64" "fn(Self, f64) -> Result<Json, Error>" => written(call)?;
        "serialize_some" "fn(Self, &S) -> Result<Json, Error>" => written(call)?;
        "serialize_newtype_struct" "fn(Self, &str, &S) -> Result<Json, Error>" => written(call)?;
        "serialize_unit_variant" "fn(Self, &str, u32, &str) -> Result<Json, Error>" => written(call)?;
        "collect_str" "fn(Self, &S) -> Result<Json, Error>" => Value::ok(call.display(&call[1], &call.parameters[1])?);
        "collect_seq" "fn(Self, C) -> Result<Json, Error> where Item<C, I>" =>
            Value::ok(json(call, &call[0], &call.items_at(1)?.into())?);
        "serialize_seq" "fn(Self, Option<usize>) -> Result<Compound, Error>" => start(call, Vec::new().into());
        "serialize_tuple" "fn(Self, usize) -> Result<Compound, Error>" => start(call, Vec::new().into());
        "serialize_map" "fn(Self, Option<usize>) -> Result<Compound, Error>" =>
            start(call, Table::new(Order::Json).into());
        "serialize_struct" "fn(Self, &str, usize) -> Result<Compound, Error>" =>
            start(call, Table::new(Order::Json).into());
    }
    "Compound" {
        "serialize_element" "fn(&mut Self, &S) -> Result<(), Error>" => {
            let element = json(call, &call[0].referent()?.child(0)?, &call[1])?;
            Value::ok(call.update(&call.place()?.child(1), |list| list.items_mut().map(|items| items.push(element)))?)
        };
        "serialize_field serialize_entry" "fn(&mut Self, &N, &S) -> Result<(), Error>" => {
            let serializer = call[0].referent()?.child(0)?;
            let (key, value) = (json(call, &serializer, &call[1])?, json(call, &serializer, &call[2])?);
            let key = key.integer().map_or(key, |integer| integer.value.to_string().into());
            call.update(&call.place()?.child(1), |object| call.insert(object.table_mut()?, key, value))?;
            Value::ok(())
        };
        "end" "fn(Self) -> Result<Json, Error>" => Value::ok(call[0].child(1)?);
    }
}

fn json(call: &Call<'_>, serializer: &Value, value: &Value) -> Evaluated<Value> {
    Ok(Value::of_json(&call.serialize(value, Purpose::of_serializer(serializer)?)?))
}

/// Writes the last argument.
fn written(call: &Call<'_>) -> Evaluated<Value> {
    json(call, &call[0], &call[call.arguments.len() - 1]).map(Value::ok)
}

fn start(call: &Call<'_>, empty: Value) -> Value {
    Value::ok(Value::pair(call.value(0), empty))
}
