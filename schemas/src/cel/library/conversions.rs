//! The functions that are named after a type.

use super::operators::{signed, unsigned};
use super::{Function, FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::types::Type;
use crate::cel::value::{EvalError, EvalResult, Timestamp, Value};
use crate::go_time::{self, SECOND};
use crate::release::changes::OPTIONAL_TYPE_NAME;

pub(super) fn declare(table: &mut FunctionTable) {
    let conversions: [(&str, &[&str], Function); 8] = [
        ("bool", &["bool", "string"], to_bool),
        ("bytes", &["bytes", "string"], to_bytes),
        ("double", &["double", "int", "string", "uint"], to_double),
        ("duration", &["duration", "int", "string"], to_duration),
        ("int", &["int", "double", "duration", "string", "timestamp", "uint"], to_int),
        ("string", &["string", "bool", "bytes", "double", "duration", "int", "timestamp", "uint"], to_string),
        ("timestamp", &["timestamp", "int", "string"], to_timestamp),
        ("uint", &["uint", "double", "int", "string"], to_uint),
    ];
    for (target, sources, convert) in conversions {
        for source in sources {
            let cost = match (*source, target) {
                ("string", "bytes") => CallCost::Encode,
                ("bytes", "string") => CallCost::Decode,
                _ => CallCost::Unit,
            };
            table.function(&format!("{target}({source}) -> {target}"), cost, convert);
        }
    }
    table.function("dyn(A) -> dyn", CallCost::Dyn, |args| Ok(args[0].clone()));
    let type_of = Run::ByRelease(|args, server| match args[0] {
        Value::Optional(_) if server.release < OPTIONAL_TYPE_NAME => Ok(Value::Type("optional")),
        _ => Ok(Value::Type(args[0].type_name())),
    });
    table.add("type(A) -> type<A>", false, CallCost::Unit, type_of);
}

fn refusal(value: &Value<'_>, target: &Type) -> EvalError {
    EvalError::new(format!("type conversion error from '{}' to '{}'", value.type_name(), target.runtime_name()))
}

/// Converts a string with `parse`, and passes on a value that already has the type `target`.
fn parsed<'a>(value: &Value<'a>, target: &Type, parse: impl Fn(&str) -> Option<Value<'a>>) -> EvalResult<'a> {
    let converted = if value.fits(target) { Some(value.clone()) } else { value.text().ok().and_then(parse) };
    converted.ok_or_else(|| refusal(value, target))
}

fn to_bool<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    parsed(&args[0], &Type::Bool, |text| match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true.into()),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false.into()),
        _ => None,
    })
}

fn to_bytes<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    parsed(&args[0], &Type::Bytes, |text| Some(Value::Bytes(text.as_bytes().into())))
}

fn to_double<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let parse = |text: &str| parse_double(text).map(Value::Double);
    args[0].number().map(Value::Double).or_else(|_| parsed(&args[0], &Type::Double, parse))
}

/// Unlike Rust, Go allows an underscore between digits, and refuses an overflow and a signed NaN.
fn parse_double(text: &str) -> Option<f64> {
    let is_digit = |next: char| next.is_ascii_digit();
    let separates = |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    let number: f64 = text.match_indices('_').all(separates).then(|| text.replace('_', ""))?.parse().ok()?;
    let is_refused =
        if number.is_nan() { text.starts_with(['+', '-']) } else { number.is_infinite() && text.contains(is_digit) };
    (!is_refused).then_some(number)
}

fn to_duration<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    parsed(&args[0], &Type::Duration, |text| go_time::duration(text).map(Value::Duration))
}

fn to_int<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let number = match args[0] {
        Value::Uint(number) => Some(number.into()),
        Value::Double(number) => (number > i64::MIN as f64).then_some(number as i128),
        Value::Duration(nanoseconds) => Some(nanoseconds.into()),
        Value::Timestamp(time) => Some(time.nanoseconds().div_euclid(SECOND.into())),
        _ => return parsed(&args[0], &Type::Int, |text| text.parse().ok().map(Value::Int)),
    };
    signed(number).map(Value::Int)
}

fn to_uint<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let parse = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+')).map(Value::Uint);
    match args[0] {
        Value::Int(number) => unsigned(Some(number.into())).map(Value::Uint),
        Value::Double(number) => unsigned((number >= 0.0).then_some(number as i128)).map(Value::Uint),
        _ => parsed(&args[0], &Type::Uint, parse),
    }
}

fn to_timestamp<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let parse = |text: &str| Some(Value::Timestamp(go_time::date_time(text)?.into()));
    match &args[0] {
        Value::Int(seconds) => Timestamp::EPOCH.plus(i128::from(*seconds) * i128::from(SECOND)),
        other => parsed(other, &Type::Timestamp, parse)?.timestamp()?.plus(0),
    }
}

fn to_string<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    text_of(&args[0]).map(Value::string)
}

pub(super) fn text_of(value: &Value<'_>) -> Result<String, EvalError> {
    Ok(match value {
        Value::Bool(_) | Value::Int(_) | Value::Uint(_) | Value::Double(_) | Value::String(_) => value.to_string(),
        Value::Bytes(bytes) => String::from_utf8(bytes.to_vec())
            .map_err(|_| EvalError::new("invalid UTF-8 in bytes, cannot convert to string"))?,
        Value::Duration(total) => format!("{}s", (total / SECOND) as f64 + (total % SECOND) as f64 / 1e9),
        Value::Timestamp(time) => time.to_string(),
        Value::Type(name) => (*name).to_owned(),
        other => return Err(refusal(other, &Type::String)),
    })
}
