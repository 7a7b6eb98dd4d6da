//! Quantities. The result of `isInteger` depends on how the server stores one, so that is modelled too.

use std::cmp::Ordering;

use super::EvalError;
use crate::scan::{eat, take_digits};

/// Nothing is finer than a billionth.
const MIN_SCALE: i64 = -9;
/// The significant digits that are kept. The server keeps them all.
const MAX_DIGITS: usize = 36;
const MALFORMED: &str = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";

/// A quantity of `digits` × 10 ^ `scale`.
#[derive(Clone, Copy)]
pub(in crate::cel) struct Quantity {
    digits: i128,
    scale: i64,
    /// The server stores the quantity in 64 bits. Only such a quantity can be an integer.
    is_compact: bool,
    /// The quantity is a result of `add` or `sub`, which the server refuses on the right of `==`.
    is_sum: bool,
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
        let index_in = |names: &[&str]| names.iter().position(|name| *name == text);
        let decimal =
            index_in(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]).map(|index| 3 * index as i64 + MIN_SCALE);
        let written = || Some(i64::from(text.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32));
        let binary =
            index_in(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]).map(|index| Self::PowerOfTwo(10 * (index as u32 + 1)));
        decimal.or_else(written).map(Self::PowerOfTen).or(binary).ok_or("unable to parse quantity's suffix")
    }
}

impl From<i64> for Quantity {
    fn from(whole: i64) -> Self {
        Self::new(whole.into(), 0, true)
    }
}

impl Quantity {
    fn new(digits: i128, scale: i64, is_compact: bool) -> Self {
        Self { digits, scale, is_compact, is_sum: false }
    }

    pub fn parse(text: &str) -> Result<Self, &'static str> {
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

    /// Adds `other` if `sign` is 1, and subtracts it if `sign` is -1.
    pub fn plus(self, other: Self, sign: i128) -> Self {
        let other = Self { digits: sign * other.digits, ..other };
        let is_compact = self.is_compact && other.is_compact;
        let total = match (self.digits, other.digits) {
            (_, 0) if is_compact => self,
            (0, _) if is_compact => other,
            _ => {
                let (first, second, scale) = self.aligned(&other);
                let fits = [first, second, first + second].iter().all(|digits| i64::try_from(*digits).is_ok());
                Self::new(first + second, scale, is_compact && fits)
            }
        };
        Self { is_sum: true, ..total }
    }

    pub fn sign(&self) -> i64 {
        self.digits.signum() as i64
    }

    pub fn approximate_float(&self) -> f64 {
        self.digits as f64 * format!("1e{}", self.scale).parse().unwrap_or(f64::NAN)
    }

    fn with_sign_of(self, text: &str) -> Self {
        Self { digits: if text.starts_with('-') { -self.digits } else { self.digits }, ..self }
    }

    /// Rounds a quantity that is not compact up to billionths, as the server does.
    fn rounded_up(self) -> Self {
        match self.digits_at(MIN_SCALE) {
            Some(digits) if !self.is_compact && self.digits != 0 => {
                let truncated = Self { digits, scale: MIN_SCALE, ..self };
                Self { digits: digits + i128::from(truncated.compare(&self).is_lt()), ..truncated }
            }
            _ => self,
        }
    }

    /// Returns the digits at another scale, truncated; `None` if they overflow.
    fn digits_at(&self, scale: i64) -> Option<i128> {
        let factor = u32::try_from(self.scale.abs_diff(scale)).ok().and_then(|shift| 10_i128.checked_pow(shift));
        let digits = match factor {
            _ if self.digits == 0 || scale > self.scale => factor.map_or(0, |factor| self.digits / factor),
            factor => self.digits.checked_mul(factor?)?,
        };
        (digits.abs() < i128::MAX / 2).then_some(digits)
    }

    /// Returns the digits of both at the finest scale that can hold them, and that scale.
    fn aligned(&self, other: &Self) -> (i128, i128, i64) {
        let coarsest = [self, other]
            .iter()
            .filter(|quantity| quantity.digits != 0)
            .map(|quantity| quantity.scale)
            .max()
            .unwrap_or(MIN_SCALE);
        let finest = self.scale.min(other.scale).max(coarsest - i64::from(i128::MAX.ilog10()));
        let at = |scale| Some((self.digits_at(scale)?, other.digits_at(scale)?, scale));
        (finest..).find_map(at).unwrap_or_default()
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let (left, right, _) = self.aligned(other);
        left.cmp(&right)
    }

    pub fn equals(&self, other: &Self) -> Result<bool, EvalError> {
        if other.is_sum { Err(EvalError::NO_OVERLOAD) } else { Ok(self.compare(other).is_eq()) }
    }

    pub fn integer(&self) -> Option<i64> {
        self.digits_at(0).filter(|_| self.is_compact && self.scale >= 0)?.try_into().ok()
    }
}

/// Returns the server's error if `text` is no quantity.
pub(crate) fn quantity_error(text: &str) -> Option<&'static str> {
    Quantity::parse(text).err()
}
