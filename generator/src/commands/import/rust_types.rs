//! What a type of the model needs of its Rust type.

use serde_json::Value;

use super::items::{INT_OR_STRING, QUANTITY, RustType, TIME};
use crate::model::{Scalar, Shape, Type};

/// Returns the Rust type of a scalar, and the format that this type implies.
pub fn scalar_type(ty: &Type) -> (RustType, Option<&'static str>) {
    let constraints = &ty.constraints;
    let format = constraints.format.as_deref();
    let bounds = [&constraints.minimum, &constraints.maximum]
        .into_iter()
        .flatten()
        .map(|bound| Value::from(bound.value.clone()));
    let mut numbers = bounds.chain(constraints.values.iter().flatten().cloned());
    let fits_i32 = numbers.all(|number| number.as_i64().is_some_and(|number| i32::try_from(number).is_ok()));
    match ty.shape {
        Shape::Scalar(Scalar::Boolean) => (RustType::Primitive("bool"), None),
        Shape::Scalar(Scalar::Integer(_)) if format == Some("int32") && fits_i32 => {
            (RustType::Primitive("i32"), Some("int32"))
        }
        Shape::Scalar(Scalar::Integer(_)) => (RustType::Primitive("i64"), Some("int64")),
        Shape::Scalar(Scalar::Number(_)) => (RustType::Primitive("f64"), Some("double")),
        Shape::Scalar(Scalar::IntOrString) => (RustType::library(INT_OR_STRING), None),
        Shape::Scalar(Scalar::Quantity) => (RustType::library(QUANTITY), None),
        Shape::Scalar(Scalar::Timestamp) => (RustType::library(TIME), Some("date-time")),
        _ => (RustType::String, None),
    }
}

/// Returns whether the server keeps properties of this object that the schema does not name.
pub fn keeps_unknown(ty: &Type) -> bool {
    let constraints = &ty.constraints;
    let allows_more = constraints.junctors.iter().any(|raw| raw.additional_properties.is_some());
    constraints.preserve_unknown_fields
        || constraints.embedded_resource
        || allows_more
        || matches!(ty.shape, Shape::AnyObject)
}
