//! Operators and casts.

use std::cmp::Ordering;

use syn::{BinOp, UnOp};

use super::{Evaluation, Flow, Frame, Outcome, Value, cannot};
use crate::input::rust::types::Ty;
use crate::model::{Integer, Scalar};

impl Evaluation<'_> {
    pub(super) fn unary(&mut self, unary: &syn::ExprUnary, frame: &mut Frame) -> Flow {
        Ok(match (unary.op, self.expr(&unary.expr, frame)?) {
            (UnOp::Deref(_), value) => value,
            (UnOp::Not(_), Value::Bool(flag)) => Value::Bool(!flag),
            (UnOp::Neg(_), Value::Int(integer)) => Value::Int(integer.wrapping_neg()),
            (UnOp::Neg(_), Value::Float(float)) => Value::Float(-float),
            (_, value) => return Err(cannot(format_args!("this operator on {}", value.noun())).into()),
        })
    }

    pub(super) fn binary(&mut self, binary: &syn::ExprBinary, frame: &mut Frame) -> Flow {
        let left = self.expr(&binary.left, frame)?;
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            let is_decided = left.boolean()? == matches!(binary.op, BinOp::Or(_));
            return if is_decided { Ok(left) } else { self.expr(&binary.right, frame) };
        }
        let right = self.expr(&binary.right, frame)?;
        let operator = quote::ToTokens::to_token_stream(&binary.op).to_string();
        Ok(Value::Bool(match operator.as_str() {
            "==" => self.equal(&left, &right)?,
            "!=" => !self.equal(&left, &right)?,
            "<" => compare(&left, &right)?.is_lt(),
            "<=" => compare(&left, &right)?.is_le(),
            ">" => compare(&left, &right)?.is_gt(),
            ">=" => compare(&left, &right)?.is_ge(),
            _ => {
                let result = self.arithmetic(operator.trim_end_matches('='), &left, &right)?;
                return if operator.ends_with('=') { self.assign(&binary.left, result, frame) } else { Ok(result) };
            }
        }))
    }

    fn arithmetic(&mut self, operator: &str, left: &Value, right: &Value) -> Outcome {
        let result = match (left.plain(), operator, right.plain()) {
            (Value::Int(left), _, Value::Int(right)) => on_integers(operator, *left, *right).map(Value::Int),
            (Value::Float(left), _, Value::Float(right)) => on_floats(operator, *left, *right).map(Value::Float),
            (Value::Duration(left), "+", Value::Duration(right)) => left.checked_add(*right).map(Value::Duration),
            (Value::Duration(duration), "*", Value::Int(factor))
            | (Value::Int(factor), "*", Value::Duration(duration)) => {
                u32::try_from(*factor).ok().and_then(|factor| duration.checked_mul(factor)).map(Value::Duration)
            }
            (Value::Text(left), "+", Value::Text(right)) => {
                Some(self.new_text(format!("{}{}", left.borrow(), right.borrow()))?)
            }
            _ => return Err(cannot(format_args!("`{operator}` on {} and {}", left.noun(), right.noun()))),
        };
        result.ok_or_else(|| cannot(format_args!("this `{operator}`: it overflows or divides by zero")))
    }

    pub(super) fn cast(&mut self, cast: &syn::ExprCast, frame: &mut Frame) -> Flow {
        let value = match self.expr(&cast.expr, frame)? {
            Value::Record(record) => Value::Int(self.discriminant(&record.ty, record.variant)?),
            Value::Bool(flag) => Value::Int(flag.into()),
            value => value,
        };
        Ok(match (value, self.types.resolve(&cast.ty, &frame.scope)) {
            (Value::Int(integer), Ty::Scalar(Scalar::Number(_))) => Value::Float(integer as f64),
            (Value::Int(integer), Ty::Scalar(Scalar::Integer(target))) => {
                let (least, most) = bounds(target);
                Value::Int(integer.wrapping_sub(least).rem_euclid(most - least + 1) + least)
            }
            (Value::Float(float), Ty::Scalar(Scalar::Integer(target))) => {
                let (least, most) = bounds(target);
                Value::Int((float as i128).clamp(least, most))
            }
            (value @ (Value::Float(_) | Value::List(_)), _) => value,
            _ => return Err(cannot("this cast").into()),
        })
    }

    /// The number of a variant: its own, or one more than that of the variant before.
    pub fn discriminant(&mut self, ty: &Ty, variant: usize) -> Outcome<i128> {
        let (adt, scope) = self.types.open(ty)?;
        let mut earlier = adt.variants[..=variant].iter().rev().enumerate();
        match earlier.find_map(|(distance, variant)| Some((distance, variant.discriminant.as_ref()?))) {
            Some((distance, expr)) => Ok(self.integer(expr, &scope)?.saturating_add(distance as i128)),
            None => Ok(variant as i128),
        }
    }
}

/// The least and the greatest value.
pub(super) fn bounds(integer: Integer) -> (i128, i128) {
    match integer {
        Integer::Sized { bits, signed: false, non_zero } => (non_zero.into(), (1 << bits) - 1),
        Integer::Sized { bits, .. } => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        Integer::Unsized => (i64::MIN.into(), i64::MAX.into()),
    }
}

pub(super) fn compare(left: &Value, right: &Value) -> Outcome<Ordering> {
    let ordering = match (left.plain(), right.plain()) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(right),
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        (Value::Duration(left), Value::Duration(right)) => Some(left.cmp(right)),
        _ => None,
    };
    ordering.ok_or_else(|| cannot(format_args!("the order of {} and {}", left.noun(), right.noun())))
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
