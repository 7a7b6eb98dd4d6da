//! Validates the fields that the scale subresource refers to.

use serde_json::Value;

use crate::field_error::invalid;
use crate::{Finding, Scale, go_text};

pub fn spec(object: &Value, scale: &Scale) -> Option<Finding> {
    replicas(object, &scale.spec_replicas_path)
}

pub fn status(object: &Value, scale: &Scale) -> impl Iterator<Item = Finding> {
    let selector = scale.label_selector_path.as_ref().and_then(|path| {
        let message = lookup(object, path, "string", Value::is_string).err()?;
        Some(invalid(path, "", message).at(path.trim_start_matches('.')))
    });
    replicas(object, &scale.status_replicas_path).into_iter().chain(selector)
}

fn replicas(object: &Value, path: &str) -> Option<Finding> {
    let finding = match lookup(object, path, "int64", Value::is_i64).map(|value| value.and_then(Value::as_i64)) {
        Err(message) => invalid(path, 0, message),
        Ok(Some(count @ ..0)) => invalid(path, count, "should be a non-negative integer"),
        Ok(Some(count)) if count > i32::MAX.into() => {
            invalid(path, count, format_args!("should be less than or equal to {}", i32::MAX))
        }
        Ok(_) => return None,
    };
    Some(finding.at(path.trim_start_matches('.')))
}

/// Returns the value at a dotted path, if there is one. The error is the server's message on a wrong type along the
/// path.
fn lookup<'a>(
    object: &'a Value,
    path: &str,
    expected: &str,
    fits: fn(&Value) -> bool,
) -> Result<Option<&'a Value>, String> {
    let mismatch = |path: &str, value: &Value, expected: &str| {
        let (shown, ty) = (go_text::plain(value), go_text::type_name(value));
        format!("{path} accessor error: {shown} is of the type {ty}, expected {expected}")
    };
    let (mut value, mut walked) = (object, String::new());
    for name in path.split('.').skip(1) {
        walked = format!("{walked}.{name}");
        value = match (value, value.get(name)) {
            (_, Some(field)) => field,
            (Value::Null | Value::Object(_), None) => return Ok(None),
            _ => return Err(mismatch(&walked, value, "map[string]interface{}")),
        };
    }
    if fits(value) { Ok(Some(value)) } else { Err(mismatch(path, value, expected)) }
}
