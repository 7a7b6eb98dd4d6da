//! Findings on objects, in the server's own words.

use std::fmt::Display;

use serde_json::Value;

use crate::finding_names::{
    INVALID_VALUE, REQUIRED_VALUE, TOO_LONG, TOO_MANY, UNKNOWN_FIELD, UNSUPPORTED_VALUE, WRONG_TYPE,
};
use crate::release::changes::{JSON_VALUES, MORE_THAN_BYTES, TIDY_DETAILS};
use crate::{Finding, Origin, Release, go_text};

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

/// Formats any JSON value as an error shows it.
pub fn shown(value: &Value, release: Release) -> String {
    match value {
        _ if release >= JSON_VALUES => go_text::value(value),
        Value::Null => go_text::quote("null"),
        _ => go_text::literal(value),
    }
}

pub fn error(name: &'static str, path: &str, text: impl Display) -> Finding {
    Finding::error(name, Origin::default(), at(path, text)).at(path)
}

/// Makes the error for a string or a number, which all releases show alike.
pub fn invalid(path: &str, scalar: impl Into<Value>, detail: impl Display) -> Finding {
    invalid_shown(path, &go_text::value(&scalar.into()), detail)
}

/// Makes the error for a value that is already formatted.
pub fn invalid_shown(path: &str, shown: &str, detail: impl Display) -> Finding {
    error(INVALID_VALUE, path, format_args!("Invalid value: {shown}: {detail}"))
}

pub fn required(path: &str) -> Finding {
    error(REQUIRED_VALUE, path, "Required value")
}

pub fn required_because(path: &str, detail: &str) -> Finding {
    error(REQUIRED_VALUE, path, format_args!("Required value: {detail}"))
}

/// Makes the error for a string that is longer than its `maxLength`.
pub fn too_long(path: &str, limit: i64, release: Release) -> Finding {
    if release < MORE_THAN_BYTES {
        return error(TOO_LONG, path, format_args!("Too long: may not be longer than {limit}"));
    }
    too_many_bytes(path, limit, release)
}

pub fn too_many_bytes(path: &str, limit: i64, release: Release) -> Finding {
    let bound = if release >= MORE_THAN_BYTES { "may not be more than" } else { "must have at most" };
    error(TOO_LONG, path, format_args!("Too long: {bound} {}", counted(limit, "byte", release)))
}

pub fn too_short(path: &str, limit: i64, release: Release) -> Finding {
    error(INVALID_VALUE, path, format_args!("Too short: must be at least {}", counted(limit, "character", release)))
}

pub fn too_many(path: &str, count: usize, limit: i64, release: Release) -> Finding {
    error(TOO_MANY, path, format_args!("Too many: {count}: must have at most {}", counted(limit, "item", release)))
}

pub fn too_few(path: &str, count: usize, limit: i64, release: Release) -> Finding {
    error(INVALID_VALUE, path, format_args!("Too few: {count}: must have at least {}", counted(limit, "item", release)))
}

/// Makes the error that strict decoding gives for an unknown field.
pub fn unknown(path: &str, help: Option<String>) -> Finding {
    let finding = Finding::error(UNKNOWN_FIELD, Origin::default(), format!("unknown field {}", go_text::quote(path)));
    Finding { help, ..finding.at(path) }
}

fn counted(count: i64, noun: &str, release: Release) -> String {
    format!("{count} {noun}{}", if count == 1 && release >= TIDY_DETAILS { "" } else { "s" })
}
