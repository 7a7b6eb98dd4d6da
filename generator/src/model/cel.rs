//! Users' names and text inside the CEL rules that we write.

/// `object.name`. A name that CEL cannot reach is left as it is, for the rule's check to refuse.
pub fn select(object: &str, name: &str) -> String {
    format!("{object}.{}", escape(name).as_deref().unwrap_or(name))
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

pub fn escape(name: &str) -> Option<String> {
    Some(name.into()) // SKELETON
}
