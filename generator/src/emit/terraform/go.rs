//! Go's literals and identifiers.

use std::fmt::Write;

use heck::ToUpperCamelCase;
use serde_json::Value;

use crate::model::words::terraform_case;

/// A string literal of one line.
pub fn string(text: &str) -> String {
    let reads_better_raw = text.contains(['"', '\\']) && text.chars().all(|char| is_plain(char) && char != '`');
    if reads_better_raw { format!("`{text}`") } else { quoted(text) }
}

/// Go refuses a byte order mark in a source file.
fn is_plain(char: char) -> bool {
    !char.is_control() && char != '\u{feff}'
}

/// A literal in double quotes. HCL has the same escapes.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for char in text.chars() {
        match char {
            '"' | '\\' => literal.extend(['\\', char]),
            '\n' => literal.push_str("\\n"),
            _ if is_plain(char) => literal.push(char),
            _ => write!(literal, "\\u{:04x}", u32::from(char)).expect("a string grows"),
        }
    }
    literal + "\""
}

/// String literals with commas between them.
pub fn strings(texts: &[impl AsRef<str>]) -> String {
    texts.iter().map(|text| string(text.as_ref())).collect::<Vec<_>>().join(", ")
}

/// A composite literal without its type, of the parts that are there.
pub fn braced(parts: impl IntoIterator<Item = Option<String>>) -> String {
    format!("{{{}}}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// `None` for what has no constant of a type that the runtime reads.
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

/// An exported identifier, as close to `name` as Go allows.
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
