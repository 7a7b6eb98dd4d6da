//! Checks numbers. The server keeps bounds as floats, and truncates them to check an integer.

use std::cmp::Ordering;
use std::fmt;

use serde_json::{Number, Value};

use crate::release::{Server, changes};
use crate::{JsonType, Keyword, Schema, go_text};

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

/// The range of numbers that a node's type and format stand for.
#[derive(Clone, Copy)]
pub struct NumberType<'s> {
    ty: JsonType,
    pub format: Option<&'s str>,
}

impl<'s> NumberType<'s> {
    pub fn of(schema: &'s Schema) -> Option<Self> {
        let (ty, formats) = match schema.ty? {
            JsonType::Integer => (JsonType::Integer, ["int32", "int64"]),
            JsonType::Number => (JsonType::Number, ["float", "double"]),
            _ => return None,
        };
        Some(Self { ty, format: schema.format.as_deref().filter(|format| formats.contains(format)) })
    }

    pub fn holds(self, value: &Number) -> bool {
        match value.as_i64() {
            Some(integer) => self.format != Some("int32") || i32::try_from(integer).is_ok(),
            None => self.holds_float(value.as_f64().unwrap_or_default()),
        }
    }

    /// The server parses the shortest digits that stand for the float, which are beyond `int64` even for its minimum.
    pub fn holds_float(self, float: f64) -> bool {
        match (self.ty, self.format) {
            (JsonType::Integer, Some("int32")) => float.fract() == 0.0 && i32::try_from(float as i64).is_ok(),
            (JsonType::Integer, _) => float.fract() == 0.0 && float.abs() < -(i64::MIN as f64),
            (_, Some("float")) => (float as f32).is_finite(),
            _ => true,
        }
    }
}

impl fmt::Display for NumberType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.format {
            Some(format) => write!(f, "{} with format {format}", self.ty.name()),
            None => write!(f, "{} (default format)", self.ty.name()),
        }
    }
}

/// A bound or a factor, in the type of the number that it is applied to.
enum Operands {
    Integers(i64, i64),
    Floats(f64, f64),
}

impl Operands {
    fn new(value: &Number, bound: f64) -> Self {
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

    fn value(&self) -> Value {
        match *self {
            Self::Integers(value, _) => value.into(),
            Self::Floats(value, _) => value.into(),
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
    /// The value fails a keyword. `requirement` completes the server's "should be".
    Constraint {
        keyword: Keyword,
        value: Value,
        requirement: String,
    },
    FactorNotPositive(Value),
    /// The value, or else the bound of this keyword, does not fit the type. The string starts the server's message.
    OutOfRange(Keyword, String),
}

/// `ty` is `None` for a node that may hold other types too.
pub fn violations(
    value: &Number,
    schema: &Schema,
    ty: Option<NumberType<'_>>,
    server: &Server,
) -> Vec<NumberViolation> {
    let mut violations = Vec::new();
    let out_of_range = |keyword, subject: &str, holds: &dyn Fn(NumberType<'_>) -> bool| {
        let ty = ty.filter(|ty| !holds(*ty) && server.has(changes::NUMBER_FORMATS))?;
        Some(NumberViolation::OutOfRange(keyword, format!("{subject} value must be of type {ty}")))
    };
    violations.extend(out_of_range(Keyword::Format, "Checked", &|ty| ty.holds(value)));
    for (keyword, subject, bound) in [
        (Keyword::MultipleOf, "MultipleOf", &schema.multiple_of),
        (Keyword::Minimum, "Minimum boundary", &schema.minimum),
        (Keyword::Maximum, "Maximum boundary", &schema.maximum),
    ] {
        let Some(bound) = bound.as_ref().and_then(Number::as_f64) else { continue };
        let misfit = out_of_range(keyword, subject, &|ty| ty.holds_float(bound));
        let operands = match misfit {
            Some(_) => Operands::Floats(value.as_f64().unwrap_or_default(), bound),
            None => Operands::new(value, bound),
        };
        violations.extend(misfit.into_iter().chain(violation(keyword, &operands, schema)));
    }
    violations
}

fn violation(keyword: Keyword, operands: &Operands, schema: &Schema) -> Option<NumberViolation> {
    let compare = |is_exclusive: bool, beyond: Ordering, relation: &str| {
        let is_violated = operands.order() == beyond || (is_exclusive && operands.order().is_eq());
        is_violated.then(|| format!("{relation}{}", if is_exclusive { "" } else { " or equal to" }))
    };
    let relation = match keyword {
        Keyword::Minimum => compare(schema.exclusive_minimum, Ordering::Less, "greater than")?,
        Keyword::Maximum => compare(schema.exclusive_maximum, Ordering::Greater, "less than")?,
        _ if operands.bound().as_f64() <= Some(0.0) => {
            return Some(NumberViolation::FactorNotPositive(operands.bound()));
        }
        _ => (!operands.is_multiple()).then(|| "a multiple of".to_owned())?,
    };
    let requirement = format!("{relation} {}", go_text::value(&operands.bound()));
    Some(NumberViolation::Constraint { keyword, value: operands.value(), requirement })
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
