//! Compares values as a derived `PartialEq` does.

use std::cell::RefCell;

use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::value::{Equality, MapValue, Pending, Value};
use crate::input::rust::types::Ty;
use crate::model::declared::Sequence;
use crate::model::{Float, Integer, Scalar};

/// Compares two values. `parts` compares what is inside them, and `with_type` resolves a pending value.
pub fn equal(
    left: &Value,
    right: &Value,
    parts: &dyn Equality,
    with_type: impl Fn(Value, &Ty) -> Evaluated<Value>,
) -> Evaluated<bool> {
    Ok(match (left.without_into(), right.without_into()) {
        (Value::Pending(left), Value::Pending(right)) => match (&**left, &**right) {
            (Pending::Default, Pending::Default) => true,
            _ => return Err(cannot("a comparison of values of unknown type")),
        },
        (pending @ Value::Pending(_), known) | (known, pending @ Value::Pending(_)) => {
            parts.equal(&with_type(pending.clone(), &type_of(known)?)?, known)?
        }
        (Value::Null, Value::Null) => true,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Int(left), Value::Int(right)) => left == right,
        (Value::Float(left), Value::Float(right)) => left == right,
        (Value::Text(left), Value::Text(right)) => left == right,
        (Value::Duration(left), Value::Duration(right)) => left == right,
        (Value::Some(left), Value::Some(right)) | (Value::Ok(left), Value::Ok(right)) => parts.equal(left, right)?,
        (Value::List(left), Value::List(right)) => all_equal(left, right, parts)?,
        (Value::Record(left), Value::Record(right)) => {
            left.variant == right.variant && all_equal(&left.fields, &right.fields, parts)?
        }
        (Value::Map(left), Value::Map(right)) => equal_maps(left, right, parts)?,
        _ => false,
    })
}

/// Returns the type that a pending value gets when it is compared with `known`.
fn type_of(known: &Value) -> Evaluated<Ty> {
    Ok(match known {
        Value::Record(record) => record.ty.clone(),
        Value::Bool(_) => Ty::Scalar(Scalar::Boolean),
        Value::Int(_) => Ty::Scalar(Scalar::Integer(Integer::Unsized)),
        Value::Float(_) => Ty::Scalar(Scalar::Number(Float::Double)),
        Value::Text(_) => Ty::Scalar(Scalar::String),
        Value::Null | Value::Some(_) => Ty::Option(Ty::Unknown.into()),
        Value::List(_) => Ty::Sequence(Sequence::Vec, Ty::Unknown.into()),
        Value::Map(_) => Ty::AnyObject,
        other => return Err(cannot(format_args!("a comparison with {}", other.describe()))),
    })
}

fn all_equal(left: &RefCell<Vec<Value>>, right: &RefCell<Vec<Value>>, parts: &dyn Equality) -> Evaluated<bool> {
    let (left, right) = (left.borrow().clone(), right.borrow().clone());
    let same_length = left.len() == right.len();
    left.iter().zip(&right).try_fold(same_length, |same, (left, right)| Ok(same && parts.equal(left, right)?))
}

fn equal_maps(left: &MapValue, right: &MapValue, parts: &dyn Equality) -> Evaluated<bool> {
    let pairs = left.pairs();
    let same_length = pairs.len() == right.len();
    pairs.iter().try_fold(same_length, |same, (key, value)| match right.get(key, parts)? {
        Some(other) if same => parts.equal(value, &other),
        _ => Ok(false),
    })
}
