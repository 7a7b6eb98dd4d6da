//! What a YAML scalar means to kubectl, which reads YAML 1.1 and sends JSON.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Number;

use super::Data;
use crate::number::integer_of;

/// Returns the value of a scalar. `tag` is the name of a `!!` tag, or empty for any other tag.
pub fn resolve(text: &str, is_plain: bool, tag: Option<&str>) -> Result<Data, String> {
    match tag {
        None if is_plain => plain(text),
        Some(tag @ ("null" | "bool" | "int" | "float")) => match (tag, plain(text)?) {
            ("null", data @ Data::Null) | ("bool", data @ Data::Bool(_)) | ("float", data @ Data::Number(_)) => {
                Ok(data)
            }
            ("int", data) if integer(&text.replace('_', "")).is_some() => Ok(data),
            _ => Err(format!("`{text}` is not a valid !!{tag}")),
        },
        Some("binary") => match BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")) {
            Ok(bytes) => Ok(Data::String(String::from_utf8_lossy(&bytes).into_owned())),
            Err(_) => Err("this !!binary value is not valid base64".into()),
        },
        _ => Ok(Data::String(text.into())),
    }
}

fn plain(text: &str) -> Result<Data, String> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Data::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Data::Bool(false),
        _ if is_not_finite(text) => return Err(format!("`{text}` is a number that JSON cannot hold")),
        _ => number(text).map_or_else(|| Data::String(text.into()), Data::Number),
    })
}

fn is_not_finite(text: &str) -> bool {
    matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
}

fn number(text: &str) -> Option<Number> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) || text.starts_with("._") {
        return None;
    }
    let digits = text.replace('_', "");
    integer(&digits).or_else(|| float(&digits))
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Number::from_i128(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// kubectl writes `1.0` as `1`, so a whole number reaches the server as an integer.
fn float(text: &str) -> Option<Number> {
    let float = Number::from_f64(text.parse().ok()?)?;
    Some(integer_of(float.as_f64()?).map_or(float, Number::from))
}
