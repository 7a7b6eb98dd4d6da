use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// The value of a Kubernetes quantity, for comparisons. As in Kubernetes, the value is rounded up to a multiple of
/// `1n`.
///
/// ```
/// use crdsmith::Amount;
///
/// let amount = |text: &str| text.parse::<Amount>().unwrap();
/// assert_eq!(amount("1Gi"), amount("1024Mi"));
/// assert!(amount("1G") < amount("1Gi"));
/// ```
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Amount {
    negative: bool,
    /// The value is `0.digits` times ten to this power.
    exponent: i64,
    /// The digits, without leading or trailing zeros. The value zero has none.
    digits: Vec<u8>,
}

/// The error from parsing text that is not a quantity.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct InvalidQuantity(String);

const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const NANO: i64 = -9;

impl FromStr for Amount {
    type Err = InvalidQuantity;

    fn from_str(text: &str) -> Result<Self, InvalidQuantity> {
        parse(text).ok_or_else(|| InvalidQuantity(text.to_owned()))
    }
}

fn parse(text: &str) -> Option<Amount> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c| matches!(c, '0'..='9' | '.'));
    let mut number = Decimal::parse(unsigned.strip_suffix(suffix)?)?;
    number.scale(suffix)?;
    number.round_up_to_nanos();
    number.normalised(text.starts_with('-'))
}

/// `digits` times ten to the power of `last_exponent`. `1e400`, and `9Ei` in nanos, fit no integer type.
struct Decimal {
    digits: Vec<u8>,
    last_exponent: i64,
}

impl Decimal {
    /// Parses `text`, which has only digits and points.
    fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if text.is_empty() || text == "." || fraction.contains('.') {
            return None;
        }
        let digits = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0').collect();
        Some(Self { digits, last_exponent: -i64::try_from(fraction.len()).ok()? })
    }

    fn scale(&mut self, suffix: &str) -> Option<()> {
        if let Some(power) = BINARY.iter().position(|binary| *binary == suffix) {
            for _ in 0..=power {
                self.multiply_add(1024, 0);
            }
        } else if let Some((thousands, _)) = (0..).zip(DECIMAL).find(|(_, decimal)| *decimal == suffix) {
            self.last_exponent += NANO + 3 * thousands;
        } else {
            self.last_exponent += i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?);
        }
        Some(())
    }

    fn round_up_to_nanos(&mut self) {
        if let Ok(excess @ 1..) = usize::try_from(NANO - self.last_exponent) {
            let cut = self.digits.split_off(self.digits.len().saturating_sub(excess));
            self.multiply_add(1, cut.iter().any(|digit| *digit != 0).into());
            self.last_exponent = NANO;
        }
    }

    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for digit in self.digits.iter_mut().rev() {
            carry += u32::from(*digit) * factor;
            *digit = (carry % 10) as u8;
            carry /= 10;
        }
        while carry > 0 {
            self.digits.insert(0, (carry % 10) as u8);
            carry /= 10;
        }
    }

    fn normalised(&self, negative: bool) -> Option<Amount> {
        let Some(first) = self.digits.iter().position(|digit| *digit != 0) else { return Some(Amount::default()) };
        let last = self.digits.iter().rposition(|digit| *digit != 0)?;
        let exponent = self.last_exponent + i64::try_from(self.digits.len() - first).ok()?;
        Some(Amount { negative, exponent, digits: self.digits[first..=last].to_vec() })
    }
}

impl Ord for Amount {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |amount: &'_ Self| (!amount.digits.is_empty(), amount.exponent);
        let by_size = size(self).cmp(&size(other)).then_with(|| self.digits.cmp(&other.digits));
        other.negative.cmp(&self.negative).then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Amount {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for InvalidQuantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} is not a quantity such as 500m, 2 or 1Gi", self.0)
    }
}

impl std::error::Error for InvalidQuantity {}

#[cfg(test)]
mod tests {
    use super::Amount;

    #[test]
    fn spellings_of_one_value_are_equal_and_values_are_ordered() {
        let ascending: &[&[&str]] = &[
            &["-1Ki", "-1024"],
            &["-1", "-1000m"],
            &["0", "-0", "0.000", "0Gi", "+0e9"],
            &["1n", "0.1n", "1e-9", "1e-2000000000"],
            &["2n", "1.001n"],
            &["500m", ".5", "0.5", "5e-1", "500000u"],
            &["1", "1.", "+1", "001", "1000m", "0.9999999999"],
            &["1k", "1e3", "1E3", "1e+3"],
            &["1536", "1.5Ki"],
            &["1G"],
            &["1Gi", "1024Mi", "1073741824"],
            &["1E", "1e18"],
            &["1Ei", "1024Pi"],
            &["1e400", "10e399"],
        ];
        let ranked =
            || ascending.iter().enumerate().flat_map(|(rank, texts)| texts.iter().map(move |text| (rank, text)));
        for (rank, text) in ranked() {
            for (other_rank, other_text) in ranked() {
                let (one, other) = (text.parse::<Amount>().unwrap(), other_text.parse::<Amount>().unwrap());
                assert_eq!(one.cmp(&other), rank.cmp(&other_rank), "{text} and {other_text}");
                assert_eq!(one == other, rank == other_rank, "{text} and {other_text}");
            }
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", ".", "banana", "Gi", "1gi", "1K", "1 Gi", "1.2.3", "--1", "1e", "1e1.5", "1e99999999999", "١"]
        {
            assert!(text.parse::<Amount>().is_err(), "{text}");
        }
    }
}
