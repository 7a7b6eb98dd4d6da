//! The formats with a check digit.

use super::is_like;

pub fn is_credit_card(text: &str) -> bool {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let is_issued = match digits.len() {
        13 => digits.starts_with('4'),
        14 => is_like!(&digits, "^3(0[0-5]|[68])"),
        15 => is_like!(&digits, "^(34|37|2131|1800)"),
        16 => is_like!(&digits, "^(4|5[1-5]|6011|65|35)"),
        _ => false,
    };
    is_issued && luhn_sum(&digits).is_multiple_of(10)
}

/// Every second digit from the right counts as the sum of the digits of its double.
fn luhn_sum(digits: &str) -> u32 {
    let weigh = |(position, digit): (usize, u32)| if position % 2 == 1 { 2 * digit % 10 + digit / 5 } else { digit };
    values(digits).rev().enumerate().map(weigh).sum()
}

pub fn is_isbn10(text: &str) -> bool {
    let digits = without_separators(text);
    is_like!(&digits, "^[0-9]{9}[0-9X]$") && weighted_sum(&digits, 1..).is_multiple_of(11)
}

pub fn is_isbn13(text: &str) -> bool {
    let digits = without_separators(text);
    is_like!(&digits, "^[0-9]{13}$") && weighted_sum(&digits, [1, 3].into_iter().cycle()).is_multiple_of(10)
}

fn without_separators(text: &str) -> String {
    text.replace(|character: char| character == '-' || character.is_ascii_whitespace(), "")
}

fn weighted_sum(digits: &str, weights: impl Iterator<Item = u32>) -> u32 {
    values(digits).zip(weights).map(|(digit, weight)| digit * weight).sum()
}

/// Returns the value of each digit. `X` is ten.
fn values(digits: &str) -> impl DoubleEndedIterator<Item = u32> {
    digits.chars().map(|digit| digit.to_digit(10).unwrap_or(10))
}
