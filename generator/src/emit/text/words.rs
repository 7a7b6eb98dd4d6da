//! Phrases that the reference docs and the provider's pages share. Every result is one line of Markdown.

use serde_json::Value;

use super::markdown::code;
use super::yaml;
use crate::model::{Constraints, Gate, Scalar};

/// A label and its text. A fact with empty text is left out of the page.
pub struct Fact(pub &'static str, pub String);

/// Returns a `**Label:** text` line for each fact that has text.
pub fn fact_lines(facts: impl IntoIterator<Item = Fact>) -> Vec<String> {
    facts
        .into_iter()
        .filter(|Fact(_, text)| !text.is_empty())
        .map(|Fact(label, text)| format!("**{label}:** {text}"))
        .collect()
}

/// Joins names as in "`a`, `b`, `c`".
pub fn code_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| code(name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Joins names as in "`a`, `b` and `c`".
pub fn and_list(names: &[String]) -> String {
    match names {
        [init @ .., last] if !init.is_empty() => format!("{} and {}", code_list(init), code(last)),
        _ => code_list(names),
    }
}

/// Formats a value as a code span, the way a manifest would spell it.
pub fn literal(value: &Value) -> String {
    let text = match value {
        // Spaces let a long value wrap in its table cell.
        Value::Array(_) | Value::Object(_) => format!("{value:#}").lines().map(str::trim).collect::<Vec<_>>().join(" "),
        Value::String(text) if yaml::to_string(value).trim_end() == text => text.clone(),
        _ => value.to_string(),
    };
    code(&text)
}

pub fn gate(gate: Option<&Gate>) -> Fact {
    Fact("Feature gate", code_list(gate.map(|gate| &gate.name)))
}

pub fn gate_note(gate: Option<&Gate>) -> String {
    gate.map(|gate| format!(" (feature gate {})", code(&gate.name))).unwrap_or_default()
}

/// Names a scalar type for a reader of manifests.
pub fn scalar(scalar: Scalar, constraints: &Constraints) -> &'static str {
    match scalar {
        _ if constraints.int_or_percent => "integer or percentage",
        Scalar::Boolean => "boolean",
        Scalar::Integer(_) => "integer",
        Scalar::Number(_) => "number",
        Scalar::String => "string",
        Scalar::Char => "character",
        Scalar::IntOrString | Scalar::AnyIntOrString => "integer or string",
        Scalar::Quantity => "quantity",
        Scalar::StringQuantity => "quantity, as a string",
        Scalar::Timestamp => "time (RFC 3339)",
        Scalar::Date => "date",
        Scalar::LocalDateTime => "date and time, without a zone",
        Scalar::TimeOfDay => "time of day",
        Scalar::Duration => "duration, such as `1h30m`",
        Scalar::Uuid => "UUID",
        Scalar::Url => "URL",
        Scalar::Ip => "IP address",
        Scalar::Ipv4 => "IPv4 address",
        Scalar::Ipv6 => "IPv6 address",
        Scalar::SocketAddress => "IP address and port",
        Scalar::Bytes => "Base64 string",
    }
}
