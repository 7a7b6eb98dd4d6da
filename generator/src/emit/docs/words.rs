//! The vocabulary that the reference and the provider's pages share. Every result is Markdown of one line.

use serde_json::Value;

use crate::emit::markdown::code;
use crate::model::{Constraints, Gate, Scalar};

/// A label and what there is to say under it, which may be nothing.
pub struct Fact(pub &'static str, pub String);

/// A line for each fact that has something to say.
pub fn stated(facts: impl IntoIterator<Item = Fact>) -> Vec<String> {
    facts
        .into_iter()
        .filter(|fact| !fact.1.is_empty())
        .map(|Fact(label, text)| format!("**{label}:** {text}"))
        .collect()
}

pub fn codes(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| code(name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// `a`, `b` and `c`.
pub fn series(names: &[String]) -> String {
    match names {
        [init @ .., last] if !init.is_empty() => format!("{} and {}", codes(init), code(last)),
        _ => codes(names),
    }
}

/// A value as one would write it in a manifest.
pub fn literal(value: &Value) -> String {
    let text = match value {
        // Spaces let a long one wrap in its cell.
        Value::Array(_) | Value::Object(_) => format!("{value:#}").lines().map(str::trim).collect::<Vec<_>>().join(" "),
        Value::String(text) if crate::emit::yaml::to_string(value).trim_end() == text => text.clone(),
        _ => value.to_string(),
    };
    code(&text)
}

pub fn gate(gate: Option<&Gate>) -> Fact {
    Fact("Feature gate", codes(gate.map(|gate| &gate.name)))
}

pub fn gate_note(gate: Option<&Gate>) -> String {
    gate.map(|gate| format!(" (feature gate {})", code(&gate.name))).unwrap_or_default()
}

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
