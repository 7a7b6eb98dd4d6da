//! Quantities. What `isInteger` says depends on how the server holds one, so that is modelled too.

use std::cmp::Ordering;

use super::{Price, QUANTITIES, Table};
use crate::cel::eval::{Fault, Outcome, Value};
use crate::scan::{eat, take_digits};

/// Nothing is finer than a billionth.
const MIN_SCALE: i64 = -9;
/// The significant digits that are kept. The server keeps them all.
const MAX_DIGITS: usize = 36;
const MALFORMED: &str = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";

/// `digits` × 10 ^ `scale`
#[derive(Clone, Copy)]
pub(in crate::cel) struct Quantity {
    digits: i128,
    scale: i64,
    /// The server holds it in 64 bits. No other is an integer to it.
    is_compact: bool,
    /// It comes from `add` or `sub`, which the server cannot have on the right of `==`.
    is_sum: bool,
}

pub(super) fn declare(table: &mut Table) {
    table.since = QUANTITIES;
    table.function("quantity(string) -> Quantity", Price::Scan, |args| {
        Ok(Value::Quantity(Quantity::parse(args[0].text()?).map_err(Fault::new)?.into()))
    });
    table.function("isQuantity(string) -> bool", Price::Scan, |args| {
        Ok(Quantity::parse(args[0].text()?).is_ok().into())
    });
    table.function("sign(Quantity) -> int", Price::Unit, |args| {
        Ok(Value::Int(args[0].quantity()?.digits.signum() as i64))
    });
    table.method("Quantity.isGreaterThan(Quantity) -> bool", Price::Unit, |args| Ok(compare(args)?.is_gt().into()));
    table.method("Quantity.isLessThan(Quantity) -> bool", Price::Unit, |args| Ok(compare(args)?.is_lt().into()));
    table.method("Quantity.compareTo(Quantity) -> int", Price::Unit, |args| Ok(Value::Int(compare(args)? as i64)));
    table
        .method("Quantity.isInteger() -> bool", Price::Unit, |args| Ok(args[0].quantity()?.integer().is_some().into()));
    table.method("Quantity.asInteger() -> int", Price::Unit, |args| {
        args[0].quantity()?.integer().map(Value::Int).ok_or(Fault::new("cannot convert value to integer"))
    });
    table.method("Quantity.asApproximateFloat() -> double", Price::Unit, |args| {
        let Quantity { digits, scale, .. } = args[0].quantity()?;
        Ok(Value::Double(*digits as f64 * format!("1e{scale}").parse().unwrap_or(f64::NAN)))
    });
    for ty in ["Quantity", "int"] {
        table.method(&format!("Quantity.add({ty}) -> Quantity"), Price::Unit, |args| sum(args, 1));
        table.method(&format!("Quantity.sub({ty}) -> Quantity"), Price::Unit, |args| sum(args, -1));
    }
}

fn compare(args: &[Value<'_>]) -> Result<Ordering, Fault> {
    Ok(args[0].quantity()?.compare(args[1].quantity()?))
}

fn sum<'a>(args: &[Value<'a>], sign: i128) -> Outcome<'a> {
    let left = *args[0].quantity()?;
    let right =
        if let Value::Int(whole) = args[1] { Quantity::new(whole.into(), 0, true) } else { *args[1].quantity()? };
    let right = Quantity { digits: sign * right.digits, ..right };
    let is_compact = left.is_compact && right.is_compact;
    let total = match (left.digits, right.digits) {
        (_, 0) if is_compact => left,
        (0, _) if is_compact => right,
        _ => {
            let (first, second, scale) = left.aligned(&right);
            let fits = [first, second, first + second].iter().all(|digits| i64::try_from(*digits).is_ok());
            Quantity::new(first + second, scale, is_compact && fits)
        }
    };
    Ok(Value::Quantity(Quantity { is_sum: true, ..total }.into()))
}

enum Suffix {
    PowerOfTen(i64),
    PowerOfTwo(u32),
}

impl Suffix {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let exponent = text.trim_start_matches(|next| "eEinumkKMGTP".contains(next));
        if !exponent.strip_prefix(['+', '-']).unwrap_or(exponent).bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(MALFORMED);
        }
        let place = |names: &[&str]| names.iter().position(|name| *name == text);
        let decimal =
            place(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]).map(|place| 3 * place as i64 + MIN_SCALE);
        let written = || Some(i64::from(text.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32));
        let binary =
            place(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]).map(|place| Self::PowerOfTwo(10 * (place as u32 + 1)));
        decimal.or_else(written).map(Self::PowerOfTen).or(binary).ok_or("unable to parse quantity's suffix")
    }
}

impl Quantity {
    fn new(digits: i128, scale: i64, is_compact: bool) -> Self {
        Self { digits, scale, is_compact, is_sum: false }
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
        let whole = take_digits(&mut rest);
        let fraction = if eat(&mut rest, ".") { take_digits(&mut rest) } else { "" };
        let suffix = if text.is_empty() { Err(MALFORMED) } else { Suffix::parse(rest) }?;

        let all_digits = [whole, fraction].concat();
        let significant = all_digits.trim_start_matches('0');
        let kept = significant.len().min(if matches!(suffix, Suffix::PowerOfTwo(_)) { 19 } else { MAX_DIGITS });
        let digits: i128 = significant[..kept].parse().unwrap_or(0);
        let scale = (significant.len() - kept) as i64 - fraction.len() as i64;
        // The server picks the compact form by the count of digits as written, not by the value.
        let width = whole.trim_start_matches('0').len().max(1) + fraction.len();
        let magnitude = match suffix {
            Suffix::PowerOfTen(power) => Self::new(digits, scale + power, width <= 18 && scale + power >= MIN_SCALE),
            Suffix::PowerOfTwo(power) => {
                let exact =
                    Self::new(digits << power, scale, fraction.is_empty() && width + power as usize * 3 / 10 <= 14);
                if exact.compare(&Self::new(i64::MAX.into(), 0, false)).is_gt() {
                    return Ok(Self::new(i64::MAX.into(), 0, false).with_sign_of(text));
                }
                exact
            }
        };
        if all_digits.is_empty() && !magnitude.is_compact {
            return Err("unable to parse numeric part of quantity");
        }
        Ok(magnitude.rounded_up().with_sign_of(text))
    }

    fn with_sign_of(self, text: &str) -> Self {
        Self { digits: if text.starts_with('-') { -self.digits } else { self.digits }, ..self }
    }

    /// One that is not compact is held in billionths.
    fn rounded_up(self) -> Self {
        match self.digits_at(MIN_SCALE) {
            Some(digits) if !self.is_compact && self.digits != 0 => {
                let truncated = Self { digits, scale: MIN_SCALE, ..self };
                Self { digits: digits + i128::from(truncated.compare(&self).is_lt()), ..truncated }
            }
            _ => self,
        }
    }

    /// The digits at another scale, cut off. None if they are too many.
    fn digits_at(&self, scale: i64) -> Option<i128> {
        let factor = u32::try_from(self.scale.abs_diff(scale)).ok().and_then(|shift| 10_i128.checked_pow(shift));
        let digits = match factor {
            _ if self.digits == 0 || scale > self.scale => factor.map_or(0, |factor| self.digits / factor),
            factor => self.digits.checked_mul(factor?)?,
        };
        (digits.abs() < i128::MAX / 2).then_some(digits)
    }

    /// The digits of both at the finest scale that can hold them, and that scale.
    fn aligned(&self, other: &Self) -> (i128, i128, i64) {
        let coarsest = [self, other].iter().filter(|it| it.digits != 0).map(|it| it.scale).max().unwrap_or(MIN_SCALE);
        let finest = self.scale.min(other.scale).max(coarsest - i64::from(i128::MAX.ilog10()));
        let at = |scale| Some((self.digits_at(scale)?, other.digits_at(scale)?, scale));
        (finest..).find_map(at).unwrap_or_default()
    }

    fn compare(&self, other: &Self) -> Ordering {
        let (left, right, _) = self.aligned(other);
        left.cmp(&right)
    }

    pub fn equals(&self, other: &Self) -> Result<bool, Fault> {
        if other.is_sum { Err(Fault::NO_OVERLOAD) } else { Ok(self.compare(other).is_eq()) }
    }

    fn integer(&self) -> Option<i64> {
        self.digits_at(0).filter(|_| self.is_compact && self.scale >= 0)?.try_into().ok()
    }
}
