//! How a rule spells the name of a field.

use std::borrow::Cow;

const RESERVED: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

/// The underscores come first, as the others bring more of them.
const ESCAPES: [(&str, &str); 4] = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

pub(super) fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

/// Returns the name by which a rule selects the property `name`; `None` if no rule can select it.
pub fn escape(name: &str) -> Option<String> {
    if is_reserved(name) {
        return Some(format!("__{name}__"));
    }
    let reachable = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|next| next.is_ascii_alphanumeric() || "_.-/".contains(next));
    reachable.then(|| ESCAPES.iter().fold(name.to_owned(), |name, (plain, escaped)| name.replace(plain, escaped)))
}

/// Returns the property that a rule means by `field`.
pub fn unescape(field: &str) -> Option<Cow<'_, str>> {
    if !field.contains("__") {
        return Some(field.into());
    }
    if let Some(word) =
        field.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).filter(|word| is_reserved(word))
    {
        return Some(word.into());
    }
    let (mut name, mut rest) = (String::new(), field);
    while let Some(next) = rest.chars().next() {
        let same = &rest[..next.len_utf8()];
        let (plain, escaped) =
            ESCAPES.into_iter().find(|(_, escaped)| rest.starts_with(escaped)).unwrap_or((same, same));
        name.push_str(plain);
        rest = &rest[escaped.len()..];
    }
    (escape(&name)? == field).then_some(name.into())
}
