//! Checks numbers. The server keeps bounds as floats, and truncates them to check an integer.

use std::cmp::Ordering;

use serde_json::{Number, Value};

use crate::{Keyword, Schema, go_text};

/// Converts a float as Go does on amd64, where one that does not fit becomes the smallest integer.
pub fn truncate(float: f64) -> i64 {
    if float >= -(i64::MIN as f64) { i64::MIN } else { float as i64 }
}

/// Returns whether a float counts as an integer: it is exact in JSON, and whole but for a rounding error.
pub fn is_whole(float: f64) -> bool {
    const LARGEST_EXACT: f64 = ((1_u64 << 53) - 1) as f64;
    let whole = float.trunc();
    float.abs() <= LARGEST_EXACT && (float == whole || (whole > 0.0 && (float - whole) / (float + whole) < 1e-9))
}

/// A bound or a factor, in the type of the number that it is applied to.
enum Operands {
    Integers(i64, i64),
    Floats(f64, f64),
}

impl Operands {
    fn new(value: &Number, bound: &Number) -> Self {
        let bound = bound.as_f64().unwrap_or_default();
        match value.as_i64() {
            Some(integer) => Self::Integers(integer, truncate(bound)),
            None => Self::Floats(value.as_f64().unwrap_or_default(), bound),
        }
    }

    fn order(&self) -> Ordering {
        match *self {
            Self::Integers(value, bound) => value.cmp(&bound),
            Self::Floats(value, bound) => value.partial_cmp(&bound).unwrap_or(Ordering::Equal),
        }
    }

    fn bound(&self) -> Value {
        match *self {
            Self::Integers(_, bound) => bound.into(),
            Self::Floats(_, bound) => bound.into(),
        }
    }

    fn is_multiple(&self) -> bool {
        match *self {
            Self::Integers(value, factor) => value % factor == 0,
            Self::Floats(value, factor) => is_whole(if factor < 1.0 { factor.recip() * value } else { value / factor }),
        }
    }
}

pub enum NumberViolation {
    /// The value fails this keyword. The string completes the server's "should be".
    Constraint(Keyword, String),
    FactorNotPositive(Value),
}

pub fn violations(value: &Number, schema: &Schema) -> impl Iterator<Item = NumberViolation> {
    let factor = schema.multiple_of.as_ref().and_then(|factor| {
        let operands = Operands::new(value, factor);
        if operands.bound().as_f64() <= Some(0.0) {
            return Some(NumberViolation::FactorNotPositive(operands.bound()));
        }
        (!operands.is_multiple()).then(|| {
            NumberViolation::Constraint(
                Keyword::MultipleOf,
                format!("a multiple of {}", go_text::value(&operands.bound())),
            )
        })
    });
    let bound = |keyword, bound: &Option<Number>, is_exclusive: bool, beyond: Ordering, relation: &str| {
        let operands = Operands::new(value, bound.as_ref()?);
        let or_equal = if is_exclusive { "" } else { " or equal to" };
        (operands.order() == beyond || (is_exclusive && operands.order().is_eq())).then(|| {
            NumberViolation::Constraint(keyword, format!("{relation}{or_equal} {}", go_text::value(&operands.bound())))
        })
    };
    let minimum = bound(Keyword::Minimum, &schema.minimum, schema.exclusive_minimum, Ordering::Less, "greater than");
    let maximum = bound(Keyword::Maximum, &schema.maximum, schema.exclusive_maximum, Ordering::Greater, "less than");
    [factor, minimum, maximum].into_iter().flatten()
}

/// Returns whether `value` is the enum's `member` once Go has converted it to the member's type.
pub fn converts_to(value: &Number, member: &Value) -> bool {
    let float = value.as_f64().unwrap_or_default();
    match member {
        Value::Number(member) if member.is_i64() => member.as_i64() == Some(value.as_i64().unwrap_or(truncate(float))),
        Value::Number(member) => member.as_f64() == Some(float),
        Value::String(member) => value.as_i64().is_some_and(|code| {
            let character = u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            member.chars().eq([character])
        }),
        _ => false,
    }
}
