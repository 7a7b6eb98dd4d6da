//! Go's literals and identifiers.

use std::fmt::Write;

use heck::ToUpperCamelCase;
use serde_json::Value;

use crate::model::words::terraform_case;

/// Returns a string literal on one line, raw if that saves escapes.
pub fn string(text: &str) -> String {
    let reads_better_raw = text.contains(['"', '\\']) && text.chars().all(|char| is_printable(char) && char != '`');
    if reads_better_raw { format!("`{text}`") } else { quoted(text) }
}

/// Returns whether a character can appear unescaped. Go rejects a byte order mark in a source file.
fn is_printable(char: char) -> bool {
    !char.is_control() && char != '\u{feff}'
}

/// Returns a literal in double quotes. HCL has the same escapes.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for char in text.chars() {
        match char {
            '"' | '\\' => literal.extend(['\\', char]),
            '\n' => literal.push_str("\\n"),
            _ if is_printable(char) => literal.push(char),
            _ => write!(literal, "\\u{:04x}", u32::from(char)).expect("writing to a string cannot fail"),
        }
    }
    literal + "\""
}

/// Joins string literals with commas.
pub fn strings(texts: &[impl AsRef<str>]) -> String {
    texts.iter().map(|text| string(text.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Returns a composite literal without its type, from the parts that are `Some`.
pub fn braced(parts: impl IntoIterator<Item = Option<String>>) -> String {
    format!("{{{}}}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// Returns a value as a Go constant; `None` if no constant of a type that the runtime reads can hold it.
pub fn constant(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(string(text)),
        Value::Number(number) if number.as_i64().is_some_and(|whole| i32::try_from(whole).is_err()) => {
            Some(format!("int64({number})"))
        }
        Value::Number(number) => (number.is_i64() || number.is_f64()).then(|| number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Returns an exported identifier that is as close to `name` as Go allows.
pub fn exported(name: &str) -> String {
    let fits = name.starts_with(|first: char| first.is_ascii_uppercase());
    if fits && name.chars().all(|char| char.is_ascii_alphanumeric()) {
        return name.to_owned();
    }
    terraform_case(name).to_upper_camel_case()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(string(r#"^\d+"$"#), r#"`^\d+"$`"#);
        assert_eq!(string("`a` \"b\" \\ */\n\t\u{feff}é"), r#""`a` \"b\" \\ */\n\u0009\ufeffé""#);
    }
}
