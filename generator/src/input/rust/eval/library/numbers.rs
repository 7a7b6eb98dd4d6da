//! Lists the functions of numbers and characters.

use super::{Call, or_panic};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::integer::{Integer, IntegerType};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::Value;

functions! { |call|
    "integer" {
        "MIN" "Self" => integer(call.owner, integer_type(call.owner)?.min())?;
        "MAX" "Self" => integer_type(call.owner)?.largest()?;
        "BITS" "u32" => integer(call.result, integer_type(call.owner)?.bits.into())?;
        "min_value" "fn() -> Self" => integer(call.owner, integer_type(call.owner)?.min())?;
        "max_value" "fn() -> Self" => integer_type(call.owner)?.largest()?;
        "abs" "fn(Self) -> Self" => call[0].integer()?.apply("abs", 0)?;
        "pow" "fn(Self, u32) -> Self" => call[0].integer()?.apply("pow", operand(call)?)?;
        "div_euclid rem_euclid" "fn(Self, Self) -> Self" => call[0].integer()?.apply(call.name, operand(call)?)?;
        "checked_add checked_sub checked_mul checked_div checked_rem" "fn(Self, Self) -> Option<Self>" =>
            checked(call)?;
        "checked_pow checked_shl checked_shr" "fn(Self, u32) -> Option<Self>" => checked(call)?;
        "checked_neg checked_abs" "fn(Self) -> Option<Self>" => checked(call)?;
        "wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub saturating_mul"
            "fn(Self, Self) -> Self" => fitted(call)?;
        "wrapping_pow saturating_pow" "fn(Self, u32) -> Self" => fitted(call)?;
        "wrapping_neg" "fn(Self) -> Self" => fitted(call)?;
        "signum" "fn(Self) -> Self" => integer(call.owner, call[0].integer()?.value.signum())?;
        "div_ceil" "fn(Self, Self) -> Self" => {
            let (dividend, divisor) = (call[0].integer()?, operand(call)?);
            dividend.apply("div", divisor)?.apply("add", (dividend.apply("rem", divisor)?.value > 0).into())?
        };
        "count_ones" "fn(Self) -> u32" => integer(call.result, call[0].integer()?.bits().count_ones().into())?;
        "is_positive" "fn(Self) -> bool" => call[0].integer()?.value > 0;
        "is_negative" "fn(Self) -> bool" => call[0].integer()?.value < 0;
        "is_zero" "fn(&Self) -> bool" => call[0].integer()?.value == 0;
    }
    "NonZero" {
        "new" "fn(T) -> Option<Self>" => Some(call[0].integer()?).filter(|integer| integer.value != 0);
        "new_unchecked" "fn(T) -> Self" => or_panic(Some(call[0].integer()?).filter(|integer| integer.value != 0))?;
        "get" "fn(Self) -> T" => call.value(0);
        "MIN" "Self" => {
            let ty = integer_type(&call.owner.argument(0))?;
            Integer { value: if ty.is_signed { ty.min() } else { 1 }, ty }
        };
        "MAX" "Self" => integer_type(&call.owner.argument(0))?.largest()?;
    }
    "float" {
        "MIN MAX EPSILON INFINITY NEG_INFINITY NAN" "Self" => float_constant(call);
        "abs floor ceil round trunc sqrt" "fn(Self) -> Self" =>
            call[0].with_float(rounding(call.name)(call[0].float()?));
        "min max" "fn(Self, Self) -> Self" => float_extreme(call)?;
        "is_nan" "fn(Self) -> bool" => call[0].float()?.is_nan();
        "is_finite" "fn(Self) -> bool" => call[0].float()?.is_finite();
    }
    "char" {
        "is_ascii_digit is_ascii_alphabetic is_ascii_alphanumeric is_ascii_lowercase is_ascii_uppercase is_ascii"
            "fn(&Self) -> bool" => is_in_class(call.name, call[0].character()?);
        "is_alphabetic is_alphanumeric is_numeric is_lowercase is_uppercase is_whitespace"
            "fn(Self) -> bool" => is_in_class(call.name, call[0].character()?);
        "to_ascii_lowercase" "fn(&Self) -> char" => call[0].character()?.to_ascii_lowercase();
        "to_ascii_uppercase" "fn(&Self) -> char" => call[0].character()?.to_ascii_uppercase();
    }
}

fn integer_type(ty: &Type) -> Evaluated<IntegerType> {
    IntegerType::named(ty.name())
        .ok_or_else(|| ty.error().unwrap_or_else(|| cannot(format_args!("`{ty}` as an integer"))))
}

pub(super) fn integer(ty: &Type, value: i128) -> Evaluated<Integer> {
    or_panic(integer_type(ty)?.holding(value))
}

/// Returns the second operand, if the operation has one.
fn operand(call: &Call<'_>) -> Evaluated<i128> {
    call.arguments.get(1).map_or(Ok(0), |operand| Ok(operand.integer()?.value))
}

fn checked(call: &Call<'_>) -> Evaluated<Option<Integer>> {
    call[0].integer()?.checked(call.name.trim_start_matches("checked_"), operand(call)?)
}

/// Runs a `wrapping_` or a `saturating_` method.
fn fitted(call: &Call<'_>) -> Evaluated<Integer> {
    let (integer, (mode, operation)) = (call[0].integer()?, call.name.split_once('_').unwrap_or_default());
    let result = or_panic(integer.unbounded(operation, operand(call)?))?;
    if mode == "wrapping" { integer.ty.wrap(result) } else { integer.ty.saturate(result) }
}

fn float_constant(call: &Call<'_>) -> Value {
    let (single, double) = match call.name {
        "MIN" => (f32::MIN, f64::MIN),
        "MAX" => (f32::MAX, f64::MAX),
        "EPSILON" => (f32::EPSILON, f64::EPSILON),
        "INFINITY" => (f32::INFINITY, f64::INFINITY),
        "NEG_INFINITY" => (f32::NEG_INFINITY, f64::NEG_INFINITY),
        _ => (f32::NAN, f64::NAN),
    };
    if call.owner.name() == "f32" { Value::F32(single) } else { Value::F64(double) }
}

/// Returns a function whose result is exact or correctly rounded, and so is the same on every machine.
fn rounding(name: &str) -> fn(f64) -> f64 {
    match name {
        "abs" => f64::abs,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "round" => f64::round,
        "trunc" => f64::trunc,
        _ => f64::sqrt,
    }
}

fn float_extreme(call: &Call<'_>) -> Evaluated<Value> {
    let (left, right) = (call[0].float()?, call[1].float()?);
    if left == right && left.to_bits() != right.to_bits() {
        return Err(cannot(format_args!("the `{}` of the two zeros, which Rust does not specify", call.name)));
    }
    Ok(call[0].with_float(if call.name == "min" { left.min(right) } else { left.max(right) }))
}

fn is_in_class(method: &str, character: char) -> bool {
    let class = method.trim_start_matches("is_");
    let is_in_range = character.is_ascii() || !class.starts_with("ascii");
    is_in_range
        && match class.trim_start_matches("ascii_") {
            "digit" | "numeric" => character.is_numeric(),
            "alphabetic" => character.is_alphabetic(),
            "alphanumeric" => character.is_alphanumeric(),
            "lowercase" => character.is_lowercase(),
            "uppercase" => character.is_uppercase(),
            "whitespace" => character.is_whitespace(),
            _ => true,
        }
}
