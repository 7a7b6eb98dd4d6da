//! An object's data as values.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value as Json;

use super::{Fault, List, Map, Outcome, Value};
use crate::cel::library::Timestamp;
use crate::cel::shape::{Form, Shape};
use crate::{go_text, go_time};

/// The server validates `format: byte` with the standard alphabet, but decodes it for rules with the one for URLs.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// `json` as a value of the type that `shape` gives it. Without a shape it is plain JSON.
pub(in crate::cel) fn read<'a>(json: &'a Json, shape: Option<Shape<'a>>) -> Outcome<'a> {
    let form = shape.map(Shape::form);
    Ok(match (json, form) {
        (Json::Null, _) if shape.is_none_or(|shape| shape.schema.nullable) => Value::Null,
        (Json::Null, _) => return Err(Fault::new("invalid data, got null for schema with nullable=false")),
        (_, Some(Form::Untyped)) => Value::Untyped(json),
        (Json::Bool(truth), None | Some(Form::Bool)) => Value::Bool(*truth),
        (Json::Number(number), None | Some(Form::Int | Form::IntOrString)) if let Some(whole) = number.as_i64() => {
            Value::Int(whole)
        }
        (Json::Number(number), None | Some(Form::Double)) => Value::Double(number.as_f64().unwrap_or_default()),
        (Json::String(text), None | Some(Form::String | Form::IntOrString)) => text.as_str().into(),
        (Json::String(text), Some(form @ (Form::Bytes | Form::Duration | Form::Date | Form::DateTime))) => {
            formatted(text, form)?
        }
        (Json::Array(items), None | Some(Form::List(_))) => Value::List(List::data(items, shape)),
        (Json::Object(entries), None | Some(Form::Map(_) | Form::Object)) => Value::Map(Map::Data(entries, shape)),
        _ => return Err(mismatch(json, form)),
    })
}

fn formatted<'a>(text: &str, form: Form<'_>) -> Outcome<'a> {
    let timestamp = |time: Option<go_time::Time>| time.map(Timestamp::from).map(Value::Timestamp);
    let (what, value) = match form {
        Form::Duration => ("duration", go_time::loose_duration(text).map(Value::Duration)),
        Form::Date => ("date", timestamp(go_time::date(text))),
        Form::DateTime => ("date-time", timestamp(go_time::loose_date_time(text))),
        _ => {
            let bytes = BASE64.decode(text.replace(['\r', '\n'], "")).ok();
            ("byte", bytes.map(|bytes| Value::Bytes(bytes.into())))
        }
    };
    let noun = if matches!(form, Form::Duration) { "" } else { " formatted string" };
    value.ok_or_else(|| Fault::new(format!("Invalid {what}{noun} {text}: unable to parse {text} as {what}")))
}

fn mismatch(json: &Json, form: Option<Form<'_>>) -> Fault {
    let found = go_text::type_name(json);
    let expected = match form {
        Some(Form::IntOrString) => "XIntOrString value to be either a string or integer".into(),
        Some(Form::Map(_) | Form::Object) => "a map for the provided schema with type=object".into(),
        Some(Form::List(_)) => "an array for the provided schema with type=array".into(),
        Some(Form::Bool) => format!("bool, got {found}"),
        Some(Form::Int) => format!("int, got {found}"),
        Some(Form::Double) => format!("float, got {found}"),
        _ => format!("string, got {found}"),
    };
    Fault::new(format!("invalid data, expected {expected}"))
}
