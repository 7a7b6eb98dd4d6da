//! Values written as Go writes them, so that messages are in the server's own words.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value;

/// The control characters that have an escape of one letter, as `\n` has.
const CONTROLS: [(char, char); 7] =
    [('a', '\x07'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'), ('r', '\r'), ('t', '\t'), ('v', '\x0b')];

/// Returns the control character that a backslash and `letter` stand for.
pub fn control_of(letter: char) -> Option<char> {
    CONTROLS.into_iter().find_map(|(known, control)| (known == letter).then_some(control))
}

/// Returns the letter after the backslash, if `character` has a short escape between double quotes.
pub fn short_escape(character: char) -> Option<char> {
    match character {
        '"' | '\\' => Some(character),
        _ => CONTROLS.into_iter().find_map(|(letter, control)| (control == character).then_some(letter)),
    }
}

/// Returns whether Go shows a character as itself.
pub fn is_printable(character: char) -> bool {
    // Rust escapes the same classes of characters, and also a combining mark at the start.
    character.is_ascii_graphic() || format!(" {character}").escape_debug().count() == 2
}

/// Formats a string as Go's `%q` does.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let _ = match u32::from(character) {
            _ if let Some(letter) = short_escape(character) => write!(quoted, "\\{letter}"),
            _ if is_printable(character) => write!(quoted, "{character}"),
            code @ ..0x80 => write!(quoted, "\\x{code:02x}"),
            code @ ..0x10000 => write!(quoted, "\\u{code:04x}"),
            code => write!(quoted, "\\U{code:08x}"),
        };
    }
    quoted + "\""
}

/// Formats a `float64` as Go's `%v` does.
pub fn float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// Formats a value as `encoding/json` does: keys are sorted, and HTML's special characters are escaped.
pub fn json(value: &Value) -> String {
    let escape = |text: String, character: char| text.replace(character, &format!("\\u{:04x}", u32::from(character)));
    match value {
        Value::String(_) => ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(value.to_string(), escape),
        Value::Number(number) => match number.as_f64().filter(|float| number.is_f64() && float.abs() < 1e21) {
            Some(float) => float.to_string(),
            None => number.to_string(),
        },
        Value::Array(items) => format!("[{}]", items.iter().map(json).collect::<Vec<_>>().join(",")),
        Value::Object(map) => {
            let sorted = BTreeMap::from_iter(map).into_iter();
            let entries: Vec<_> =
                sorted.map(|(key, value)| format!("{}:{}", json(&key.as_str().into()), json(value))).collect();
            format!("{{{}}}", entries.join(","))
        }
        _ => value.to_string(),
    }
}

/// Formats a string or a number as Go does, and any other value as JSON.
pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Number(number) if !number.is_i64() => number.as_f64().map(float).unwrap_or_default(),
        _ => json(value),
    }
}

/// Formats decoded JSON as Go's `%#v` does.
pub fn literal(decoded: &Value) -> String {
    let parts: Vec<String> = match decoded {
        Value::Null => return "interface {}(nil)".to_owned(),
        Value::Bool(_) | Value::Number(_) | Value::String(_) => return value(decoded),
        Value::Array(items) => items.iter().map(literal).collect(),
        Value::Object(map) => BTreeMap::from_iter(map)
            .into_iter()
            .map(|(key, value)| format!("{}:{}", quote(key), literal(value)))
            .collect(),
    };
    format!("{}{{{}}}", type_name(decoded), parts.join(", "))
}

/// Formats a `[]string` as Go's `%#v` does.
pub fn string_slice<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    format!("[]string{{{}}}", texts.map(quote).collect::<Vec<_>>().join(", "))
}

/// Formats decoded JSON as Go's `%v` does.
pub fn plain(decoded: &Value) -> String {
    match decoded {
        Value::Null => "<nil>".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(plain).collect::<Vec<_>>().join(" ")),
        Value::Object(map) => {
            let entries = BTreeMap::from_iter(map).into_iter().map(|(key, value)| format!("{key}:{}", plain(value)));
            format!("map[{}]", entries.collect::<Vec<_>>().join(" "))
        }
        Value::Bool(_) | Value::Number(_) => value(decoded),
    }
}

/// Names the type of decoded JSON as Go's `%T` does.
pub fn type_name(decoded: &Value) -> &'static str {
    match decoded {
        Value::Null => "<nil>",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_i64() => "int64",
        Value::Number(_) => "float64",
        Value::String(_) => "string",
        Value::Array(_) => "[]interface {}",
        Value::Object(_) => "map[string]interface {}",
    }
}
