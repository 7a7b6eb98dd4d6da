//! Models integers of every width, on a 64-bit target.

use super::error::{Evaluated, cannot};

#[derive(Clone, Copy, Eq, PartialEq)]
pub struct IntegerType {
    pub bits: u32,
    pub is_signed: bool,
}

/// An integer that is within the range of its type.
#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Integer {
    pub value: i128,
    pub ty: IntegerType,
}

/// The result of an operation, before it is fitted to a type.
#[derive(Clone, Copy)]
pub struct Unbounded {
    /// The low 128 bits.
    wrapped: i128,
    /// The nearest `i128`.
    saturated: i128,
    is_exact: bool,
}

impl IntegerType {
    pub const U8: Self = Self { bits: 8, is_signed: false };
    pub const U64: Self = Self { bits: 64, is_signed: false };
    pub const I128: Self = Self { bits: 128, is_signed: true };
    /// Only the half of `u128` that fits an `i128` is modelled.
    const U128: Self = Self { bits: 128, is_signed: false };

    pub fn named(name: &str) -> Option<Self> {
        let bits = match name.strip_prefix(['i', 'u'])? {
            "size" => 64,
            bits @ ("8" | "16" | "32" | "64" | "128") => bits.parse().ok()?,
            _ => return None,
        };
        Some(Self { bits, is_signed: name.starts_with('i') })
    }

    pub fn min(self) -> i128 {
        if self.is_signed { i128::MIN >> (128 - self.bits) } else { 0 }
    }

    fn max(self) -> i128 {
        i128::MAX >> (128 - self.bits).saturating_sub((!self.is_signed).into())
    }

    pub fn largest(self) -> Evaluated<Integer> {
        self.saturate(Unbounded { wrapped: 0, saturated: i128::MAX, is_exact: false })
    }

    /// Returns `None` if the value is out of range.
    pub fn holding(self, value: i128) -> Option<Integer> {
        (self.min()..=self.max()).contains(&value).then_some(Integer { value, ty: self })
    }

    fn within_model(self, is_within: bool) -> Evaluated<()> {
        if self == Self::U128 && !is_within { Err(cannot("a `u128` of more than 127 bits")) } else { Ok(()) }
    }

    pub fn check(self, result: Unbounded) -> Evaluated<Option<Integer>> {
        self.within_model(result.is_exact)?;
        Ok(self.holding(result.wrapped).filter(|_| result.is_exact))
    }

    pub fn wrap(self, result: Unbounded) -> Evaluated<Integer> {
        self.within_model(result.wrapped >= 0)?;
        let (spare, value) = (128 - self.bits, result.wrapped);
        let value = if self.is_signed { value << spare >> spare } else { value & self.max() };
        Ok(Integer { value, ty: self })
    }

    pub fn saturate(self, result: Unbounded) -> Evaluated<Integer> {
        self.within_model(result.is_exact)?;
        Ok(Integer { value: result.saturated.clamp(self.min(), self.max()), ty: self })
    }

    /// Parses as `str::parse` does.
    pub fn parse(self, text: &str) -> Evaluated<Option<Integer>> {
        if self.is_signed {
            return Ok(text.parse().ok().and_then(|value| self.holding(value)));
        }
        let Ok(value) = text.parse::<u128>().map(i128::try_from) else { return Ok(None) };
        self.within_model(value.is_ok())?;
        Ok(value.ok().and_then(|value| self.holding(value)))
    }

    /// Converts as `as` does.
    pub fn of_float(self, float: f64) -> Evaluated<Integer> {
        self.saturate(Unbounded { is_exact: float < i128::MAX as f64 || float.is_nan(), ..(float as i128).into() })
    }
}

impl From<i128> for Unbounded {
    fn from(value: i128) -> Self {
        Self { wrapped: value, saturated: value, is_exact: true }
    }
}

impl Integer {
    pub fn usize(value: usize) -> Self {
        Self { value: value as i128, ty: IntegerType::U64 }
    }

    /// Returns the bits of the two's complement.
    pub fn bits(self) -> u128 {
        self.value.cast_unsigned() & (u128::MAX >> (128 - self.ty.bits))
    }

    /// Applies an operation by the name of its method, such as `add`. The result is `None` if it divides by zero.
    pub fn unbounded(self, operation: &str, other: i128) -> Option<Unbounded> {
        let value = self.value;
        let result =
            |(wrapped, overflows): (i128, bool), saturated| Unbounded { wrapped, saturated, is_exact: !overflows };
        // Rust counts the remainder of `MIN / -1` as an overflow, as it does the quotient.
        let remainder = |rest: i128| result((rest, value == self.ty.min() && other == -1), rest);
        Some(match operation {
            "add" => result(value.overflowing_add(other), value.saturating_add(other)),
            "sub" => result(value.overflowing_sub(other), value.saturating_sub(other)),
            "mul" => result(value.overflowing_mul(other), value.saturating_mul(other)),
            "pow" => result(value.overflowing_pow(other as u32), value.saturating_pow(other as u32)),
            "neg" => result(value.overflowing_neg(), value.saturating_neg()),
            "abs" => result(value.overflowing_abs(), value.saturating_abs()),
            "div" if other != 0 => result(value.overflowing_div(other), value.saturating_div(other)),
            "div_euclid" if other != 0 => result(value.overflowing_div_euclid(other), value.saturating_div(other)),
            "rem" if other != 0 => remainder(value.wrapping_rem(other)),
            "rem_euclid" if other != 0 => remainder(value.wrapping_rem_euclid(other)),
            _ => return None,
        })
    }

    /// Applies an operation as its `checked_` method does.
    pub fn checked(self, operation: &str, other: i128) -> Evaluated<Option<Self>> {
        let shift = u32::try_from(other).ok().filter(|shift| *shift < self.ty.bits);
        let bits = match operation {
            "shl" => {
                self.ty.within_model(shift.is_none_or(|shift| self.value.leading_zeros() > shift))?;
                shift.map(|shift| self.value << shift)
            }
            "shr" => shift.map(|shift| self.value >> shift),
            "bitand" => Some(self.value & other),
            "bitor" => Some(self.value | other),
            "bitxor" => Some(self.value ^ other),
            "not" => Some(!self.value),
            _ => return self.unbounded(operation, other).map_or(Ok(None), |result| self.ty.check(result)),
        };
        bits.map(|bits| self.ty.wrap(bits.into())).transpose()
    }

    /// Applies an operation as its operator does. An overflow panics in a debug build, so it has no value.
    pub fn apply(self, operation: &str, other: i128) -> Evaluated<Self> {
        self.checked(operation, other)?.ok_or_else(|| cannot("this, because it overflows or divides by zero"))
    }
}
