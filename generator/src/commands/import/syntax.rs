//! Literals, and bracketed lists that break over lines when they are long.
//!
//! rustfmt leaves an attribute alone when it holds JSON or a long string, so attributes are laid out here.

use std::fmt::Display;

use serde_json::Value;

/// The default line width of rustfmt.
pub const WIDTH: usize = 100;

/// A piece of an attribute or of an expression.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Code {
    Text(String),
    Group { open: String, items: Vec<Code>, close: String },
}

impl Code {
    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }

    /// Returns `name(items)`.
    pub fn call(name: &str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::group(&format!("{name}("), items, ")")
    }

    pub fn group(open: &str, items: impl IntoIterator<Item = Self>, close: &str) -> Self {
        Self::Group { open: open.into(), items: items.into_iter().collect(), close: close.into() }
    }

    /// Returns a string literal, with one source line for each line of `text`.
    pub fn string(text: &str) -> Self {
        let needs_no_escape = |c: char| "\"\\'".contains(c) || c.escape_debug().len() == 1;
        if text.contains(['"', '\\']) && text.chars().all(needs_no_escape) {
            let after_quotes = text.split('"').skip(1);
            let hashes = after_quotes.map(|rest| rest.bytes().take_while(|byte| *byte == b'#').count() + 1).max();
            let fence = "#".repeat(hashes.unwrap_or(0));
            return Self::Text(format!("r{fence}\"{text}\"{fence}"));
        }
        let mut literal = String::new();
        for (index, line) in text.split_inclusive('\n').enumerate() {
            // A continued line loses the whitespace that it starts with.
            if index > 0 && !line.starts_with(char::is_whitespace) {
                literal += "\\\n    ";
            }
            let quoted = format!("{line:?}");
            literal += &quoted[1..quoted.len() - 1];
        }
        Self::Text(format!("\"{literal}\""))
    }

    /// Returns JSON as `serde_json::json!` and the markers take it.
    pub fn json(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::string(text),
            Value::Array(items) => Self::group("[", items.iter().map(Self::json), "]"),
            Value::Object(members) => {
                let member = |(key, value)| Self::json(value).after(&format!("{key:?}: "));
                Self::group("{", members.iter().map(member), "}")
            }
            Value::Number(number) => Self::number(number),
            Value::Null | Value::Bool(_) => Self::text(value),
        }
    }

    /// An integer with no suffix is an `i32` where nothing else gives it a type.
    pub fn number(number: &serde_json::Number) -> Self {
        let suffix = match number.as_i64() {
            Some(integer) if i32::try_from(integer).is_err() => "_i64",
            None if number.is_u64() => "_u64",
            _ => "",
        };
        Self::Text(format!("{number}{suffix}"))
    }

    /// Returns `name = self`.
    pub fn named(self, name: &str) -> Self {
        self.after(&format!("{name} = "))
    }

    pub fn after(mut self, prefix: &str) -> Self {
        let (Self::Text(start) | Self::Group { open: start, .. }) = &mut self;
        start.insert_str(0, prefix);
        self
    }

    pub fn before(mut self, suffix: &str) -> Self {
        let (Self::Text(end) | Self::Group { close: end, .. }) = &mut self;
        end.push_str(suffix);
        self
    }

    /// Returns the code as it is written from column `indent` on.
    pub fn layout(&self, indent: usize) -> String {
        let (flat, margin) = (self.flat(), " ".repeat(indent));
        match self {
            Self::Group { open, items, close } if indent + flat.len() >= WIDTH || flat.contains('\n') => {
                let lines: Vec<_> =
                    items.iter().map(|item| format!("{margin}    {}", item.layout(indent + 4))).collect();
                format!("{open}\n{}\n{margin}{close}", lines.join(",\n"))
            }
            _ => flat.replace('\n', &format!("\n{margin}")),
        }
    }

    /// Returns each word and setting that is no literal, prefixed with the names of the lists around it.
    pub fn leaves(&self) -> Vec<String> {
        match self {
            Self::Text(text) => Vec::from_iter(text.starts_with(char::is_alphabetic).then(|| text.clone())),
            Self::Group { open, items, .. } => {
                items.iter().flat_map(Self::leaves).map(|leaf| format!("{open}{leaf}")).collect()
            }
        }
    }

    fn flat(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Group { open, items, close } => {
                format!("{open}{}{close}", items.iter().map(Self::flat).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Returns `name = "text"`.
pub fn setting(name: &str, text: &str) -> Code {
    Code::string(text).named(name)
}

/// Returns `name = "text"`, if there is a text.
pub fn optional_setting(name: &str, text: &Option<String>) -> Option<Code> {
    text.as_deref().map(|text| setting(name, text))
}

/// Returns `name`, if it is on.
pub fn flag(name: &str, on: bool) -> Option<Code> {
    on.then(|| Code::text(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_read_back_from_its_literal() {
        let mut random = fastrand::Rng::with_seed(7);
        let alphabet = ['"', '#', '\\', '\n', '\r', ' ', '\t', '\'', 'a', 'é', '\u{200b}', '\u{202e}', '\u{301}', '\0'];
        for _ in 0..2000 {
            let text: String = (0..random.usize(..8)).filter_map(|_| random.choice(alphabet)).collect();
            let literal = Code::string(&text).layout(8);
            assert_eq!(syn::parse_str::<syn::LitStr>(&literal).unwrap().value(), text, "{literal}");
            assert!(!literal.contains(['\u{200b}', '\u{202e}', '\r']), "{literal}");
        }
    }
}
