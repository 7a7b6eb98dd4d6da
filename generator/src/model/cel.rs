//! Users' names and text inside the CEL rules that we write.

use crdsmith_schemas::cel::escape;

/// `object.name`. A name that CEL cannot reach becomes an index, which the rule's check refuses on an object.
pub fn select(object: &str, name: &str) -> String {
    escape(name).map_or_else(|| format!("{object}[{}]", string(name)), |name| format!("{object}.{name}"))
}

pub fn has(object: &str, name: &str) -> String {
    format!("has({})", select(object, name))
}

/// A string literal.
pub fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '\'' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("'{}'", text.chars().map(escape).collect::<String>())
}
