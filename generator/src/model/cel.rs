//! Writes field names and strings in generated CEL rules.

use crdsmith_schemas::cel::escape;

/// Returns `object.name`. A name that CEL cannot select becomes an index, which fails the rule's check on an object.
pub fn select(object: &str, name: &str) -> String {
    escape(name).map_or_else(|| format!("{object}[{}]", string(name)), |name| format!("{object}.{name}"))
}

/// Returns `has(object.name)`.
pub fn has(object: &str, name: &str) -> String {
    format!("has({})", select(object, name))
}

/// Returns `text` as a string literal.
pub fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '\'' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("'{}'", text.chars().map(escape).collect::<String>())
}
