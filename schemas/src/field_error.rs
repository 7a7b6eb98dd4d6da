//! Findings on objects, in the server's own words.

use std::fmt::Display;

use serde_json::Value;

use crate::finding_names::{
    INVALID_VALUE, REQUIRED_VALUE, TOO_LONG, TOO_MANY, UNKNOWN_FIELD, UNSUPPORTED_VALUE, WRONG_TYPE,
};
use crate::{Finding, Origin, go_text};

/// After one of these errors the server runs no CEL rule.
pub const BLOCKING: [&str; 5] = [REQUIRED_VALUE, UNSUPPORTED_VALUE, TOO_LONG, TOO_MANY, WRONG_TYPE];

/// Formats `<path>: <text>`.
pub fn at(path: &str, text: impl Display) -> String {
    format!("{}: {text}", if path.is_empty() { "<nil>" } else { path })
}

/// Puts the path in front of the message of a rule's failure.
pub fn with_path(finding: Finding) -> Finding {
    Finding { message: at(&finding.path, &finding.message), ..finding }
}

pub fn error(name: &'static str, path: &str, text: impl Display) -> Finding {
    Finding::error(name, Origin::default(), at(path, text)).at(path)
}

pub fn invalid(path: &str, value: impl Into<Value>, detail: impl Display) -> Finding {
    error(INVALID_VALUE, path, format_args!("Invalid value: {}: {detail}", go_text::value(&value.into())))
}

pub fn required(path: &str) -> Finding {
    error(REQUIRED_VALUE, path, "Required value")
}

pub fn too_long(path: &str, limit: i64) -> Finding {
    error(TOO_LONG, path, format_args!("Too long: may not be more than {limit} {}", counted(limit, "byte")))
}

pub fn too_many(path: &str, count: usize, limit: i64) -> Finding {
    error(TOO_MANY, path, format_args!("Too many: {count}: must have at most {limit} {}", counted(limit, "item")))
}

/// Makes the error that strict decoding gives for an unknown field.
pub fn unknown(path: &str, help: Option<String>) -> Finding {
    let finding = Finding::error(UNKNOWN_FIELD, Origin::default(), format!("unknown field {}", go_text::quote(path)));
    Finding { help, ..finding.at(path) }
}

fn counted(count: i64, noun: &str) -> String {
    if count == 1 { noun.to_owned() } else { format!("{noun}s") }
}
