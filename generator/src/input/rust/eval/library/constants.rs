//! Lists the associated constants and unit variants of library types.

use std::time::Duration;

use super::schemas;
use crate::input::rust::eval::converter::EPOCH;
use crate::input::rust::eval::operators::bounds;
use crate::input::rust::eval::value::Value;
use crate::input::rust::types::Ty;
use crate::model::{Float, Scalar};

/// Returns the value of `owner::name`, if it is a known constant.
pub fn constant(owner: &Ty, name: &str) -> Option<Value> {
    Some(match (owner, name) {
        (Ty::Option(_), "None") | (Ty::AnyValue, "Null") => Value::Null,
        (Ty::Scalar(Scalar::Integer(integer)), "MIN") => Value::Int(bounds(*integer).0),
        (Ty::Scalar(Scalar::Integer(integer)), "MAX") => Value::Int(bounds(*integer).1),
        (Ty::Scalar(Scalar::Number(float)), "MIN" | "MAX") => {
            let max = if *float == Float::Single { f32::MAX.into() } else { f64::MAX };
            Value::Float(if name == "MAX" { max } else { -max })
        }
        (Ty::Scalar(Scalar::Ipv4), "LOCALHOST") => Value::text("127.0.0.1"),
        (Ty::Scalar(Scalar::Ipv4), "UNSPECIFIED") => Value::text("0.0.0.0"),
        (Ty::Scalar(Scalar::Ipv6), "LOCALHOST") => Value::text("::1"),
        (Ty::Scalar(Scalar::Ipv6), "UNSPECIFIED") => Value::text("::"),
        (Ty::Scalar(Scalar::Timestamp), "UNIX_EPOCH") => Value::text(EPOCH),
        _ => match (owner.library_name()?, name) {
            (("std", "Duration"), "ZERO") => Value::Duration(Duration::ZERO),
            (library, name) => schemas::constant(library, name)?,
        },
    })
}
