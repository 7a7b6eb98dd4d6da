//! Applies operators and casts to values.

use std::cmp::Ordering;

use syn::UnOp;

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use super::interpreter::Interpreter;
use super::value::{Equality, Value};
use crate::input::rust::types::{Ty, Types};
use crate::model::{Integer, Scalar};

pub fn unary(operator: UnOp, operand: Value) -> Evaluated<Value> {
    Ok(match (operator, operand) {
        (UnOp::Deref(_), value) => value,
        (UnOp::Not(_), Value::Bool(flag)) => Value::Bool(!flag),
        (UnOp::Neg(_), Value::Int(integer)) => Value::Int(integer.wrapping_neg()),
        (UnOp::Neg(_), Value::Float(float)) => Value::Float(-float),
        (_, value) => return Err(cannot(format_args!("this operator on {}", value.describe()))),
    })
}

/// Applies a comparison, such as `<=`; `None` for any other operator.
pub fn comparison(operator: &str, left: &Value, right: &Value, equality: &dyn Equality) -> Evaluated<Option<bool>> {
    Ok(Some(match operator {
        "==" => equality.equal(left, right)?,
        "!=" => !equality.equal(left, right)?,
        "<" => compare(left, right)?.is_lt(),
        "<=" => compare(left, right)?.is_le(),
        ">" => compare(left, right)?.is_gt(),
        ">=" => compare(left, right)?.is_ge(),
        _ => return Ok(None),
    }))
}

pub fn arithmetic(operator: &str, left: &Value, right: &Value, budget: &StepBudget<'_>) -> Evaluated<Value> {
    let result = match (left.without_into(), operator, right.without_into()) {
        (Value::Int(left), _, Value::Int(right)) => on_integers(operator, *left, *right).map(Value::Int),
        (Value::Float(left), _, Value::Float(right)) => on_floats(operator, *left, *right).map(Value::Float),
        (Value::Duration(left), "+", Value::Duration(right)) => left.checked_add(*right).map(Value::Duration),
        (Value::Duration(duration), "*", Value::Int(factor)) | (Value::Int(factor), "*", Value::Duration(duration)) => {
            u32::try_from(*factor).ok().and_then(|factor| duration.checked_mul(factor)).map(Value::Duration)
        }
        (Value::Text(left), "+", Value::Text(right)) => {
            Some(Value::charged_text(format!("{}{}", left.borrow(), right.borrow()), budget)?)
        }
        _ => return Err(cannot(format_args!("`{operator}` on {} and {}", left.describe(), right.describe()))),
    };
    result.ok_or_else(|| cannot(format_args!("this `{operator}`: it overflows or divides by zero")))
}

/// Applies `as`. The caller replaces a variant of an enum with its [`discriminant`] first.
pub fn cast(value: Value, target: &Ty) -> Evaluated<Value> {
    let value = if let Value::Bool(flag) = value { Value::Int(flag.into()) } else { value };
    Ok(match (value, target) {
        (Value::Int(integer), Ty::Scalar(Scalar::Number(_))) => Value::Float(integer as f64),
        (Value::Int(integer), Ty::Scalar(Scalar::Integer(target))) => {
            let (min, max) = bounds(*target);
            Value::Int(integer.wrapping_sub(min).rem_euclid(max - min + 1) + min)
        }
        (Value::Float(float), Ty::Scalar(Scalar::Integer(target))) => {
            let (min, max) = bounds(*target);
            Value::Int((float as i128).clamp(min, max))
        }
        (value @ (Value::Float(_) | Value::List(_)), _) => value,
        _ => return Err(cannot("this cast")),
    })
}

/// Returns the discriminant of a variant: the one that is written, or one more than that of the variant before.
pub fn discriminant(ty: &Ty, variant: usize, types: &Types<'_>, interpreter: &dyn Interpreter) -> Evaluated<i128> {
    let (adt, scope) = types.definition(ty)?;
    let mut earlier = adt.variants[..=variant].iter().rev().enumerate();
    match earlier.find_map(|(distance, variant)| Some((distance, variant.discriminant.as_ref()?))) {
        Some((distance, expr)) => Ok(interpreter.integer(expr, &scope)?.saturating_add(distance as i128)),
        None => Ok(variant as i128),
    }
}

/// Returns the smallest and the largest value of an integer type.
pub fn bounds(integer: Integer) -> (i128, i128) {
    match integer {
        Integer::Sized { bits, signed: false, non_zero } => (non_zero.into(), (1 << bits) - 1),
        Integer::Sized { bits, .. } => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        Integer::Unsized => (i64::MIN.into(), i64::MAX.into()),
    }
}

pub fn compare(left: &Value, right: &Value) -> Evaluated<Ordering> {
    let ordering = match (left.without_into(), right.without_into()) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(right),
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        (Value::Duration(left), Value::Duration(right)) => Some(left.cmp(right)),
        _ => None,
    };
    ordering.ok_or_else(|| cannot(format_args!("the order of {} and {}", left.describe(), right.describe())))
}

fn on_integers(operator: &str, left: i128, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        _ => Some(left ^ right),
    }
}

fn on_floats(operator: &str, left: f64, right: f64) -> Option<f64> {
    match operator {
        "+" => Some(left + right),
        "-" => Some(left - right),
        "*" => Some(left * right),
        "/" => Some(left / right),
        "%" => Some(left % right),
        _ => None,
    }
}
