//! Which JSON values Go decodes into the scalar types of Kubernetes.

use serde_json::Value;

use crate::core_types::CoreShape;
use crate::{cel, go_time};

/// Returns what a value of `shape` must be, if `value` is not that. The parts of a list, map or object are not checked.
pub(super) fn misfit(value: &Value, shape: &CoreShape) -> Option<&'static str> {
    let is_int32 = || value.as_i64().is_some_and(|number| i32::try_from(number).is_ok());
    let (fits, requirement) = match shape {
        CoreShape::Json => return None,
        CoreShape::Boolean => (value.is_boolean(), "must be a boolean"),
        CoreShape::Int32 => (is_int32(), "must be an integer of 32 bits"),
        CoreShape::Int64 => (value.is_i64(), "must be an integer of 64 bits"),
        CoreShape::Number => (value.is_number(), "must be a number"),
        CoreShape::String => (value.is_string(), "must be a string"),
        CoreShape::IntOrString => (value.is_string() || is_int32(), "must be a string, or an integer of 32 bits"),
        CoreShape::Bytes => (is_bytes(value), "must be a string in base64"),
        CoreShape::Time => (value.as_str().and_then(go_time::date_time).is_some(), "must be a time as in RFC 3339"),
        CoreShape::Quantity => match value {
            Value::String(text) => return cel::quantity_error(text.trim_matches(' ')),
            _ => (value.is_number(), "must be a quantity, such as 500m or 2Gi"),
        },
        CoreShape::List(_) => (value.is_array(), "must be a list"),
        CoreShape::Map(_) | CoreShape::Object(_) => (value.is_object(), "must be a map"),
    };
    (!fits).then_some(requirement)
}

/// Go skips line breaks in base64, and also takes a list of numbers.
fn is_bytes(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            let joined = text.replace(['\r', '\n'], "");
            joined.is_empty() || crate::formats::is_base64(&joined)
        }
        Value::Array(items) => items.iter().all(|item| item.is_null() || item.as_u64().is_some_and(|byte| byte < 256)),
        _ => false,
    }
}
