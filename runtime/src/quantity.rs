use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// The value of a Kubernetes quantity, for comparing it. As in Kubernetes, it is rounded up to a multiple of `1n`.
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
    /// Neither the first nor the last is 0. Zero has none.
    digits: Vec<u8>,
}

/// The text is not a quantity.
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
    let (number, suffix) =
        unsigned.split_at(unsigned.find(|c| !matches!(c, '0'..='9' | '.')).unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: Vec<u8> = whole.bytes().chain(fraction.bytes()).map(|digit| digit.wrapping_sub(b'0')).collect();
    if digits.is_empty() || fraction.contains('.') {
        return None;
    }
    let mut last_place = -i64::try_from(fraction.len()).ok()?;
    if let Some(power) = BINARY.iter().position(|it| *it == suffix) {
        (0..=power).for_each(|_| multiply_add(&mut digits, 1024, 0));
    } else if let Some((step, _)) = (0..).zip(DECIMAL).find(|(_, it)| *it == suffix) {
        last_place += NANO + 3 * step;
    } else {
        last_place += i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?);
    }
    if let Ok(excess @ 1..) = usize::try_from(NANO - last_place) {
        let cut = digits.split_off(digits.len().saturating_sub(excess));
        multiply_add(&mut digits, 1, cut.iter().any(|digit| *digit != 0).into());
        last_place = NANO;
    }
    let (Some(first), Some(last)) = (digits.iter().position(|it| *it != 0), digits.iter().rposition(|it| *it != 0))
    else {
        return Some(Amount::default());
    };
    let exponent = last_place + i64::try_from(digits.len() - first).ok()?;
    Some(Amount { negative: text.starts_with('-'), exponent, digits: digits[first..=last].to_vec() })
}

/// Arithmetic on decimal digits, because `1e400` and `9Ei` in nanos fit no integer type.
fn multiply_add(digits: &mut Vec<u8>, factor: u32, mut carry: u32) {
    for digit in digits.iter_mut().rev() {
        carry += u32::from(*digit) * factor;
        *digit = (carry % 10) as u8;
        carry /= 10;
    }
    while carry > 0 {
        digits.insert(0, (carry % 10) as u8);
        carry /= 10;
    }
}

impl Ord for Amount {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |it: &'_ Self| (!it.digits.is_empty(), it.exponent);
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
        let ranked = || ascending.iter().enumerate().flat_map(|(rank, texts)| texts.iter().map(move |it| (rank, it)));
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
        for text in ["", "banana", "Gi", "1gi", "1K", "1 Gi", "1.2.3", "--1", "1e", "1e1.5", "1e99999999999", "١"] {
            assert!(text.parse::<Amount>().is_err(), "{text}");
        }
    }
}
