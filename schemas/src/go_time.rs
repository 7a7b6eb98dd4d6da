//! Times and durations as Go reads them. The loose forms are those that the server allows under a `format`.

use jiff::civil::{Date, DateTime};

use crate::scan::{eat, take_digits, take_while};

pub(crate) const SECOND: i64 = 1_000_000_000;
const HOUR: i64 = 3_600 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Time {
    pub local: DateTime,
    /// Seconds east of UTC.
    pub offset: i64,
}

/// Parses a duration such as `-1h30.5m` into nanoseconds.
pub(crate) fn duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(rest, "" | "0") {
        return (rest == "0").then_some(0);
    }
    let mut total = 0;
    while !rest.is_empty() {
        let whole = take_digits(&mut rest);
        let fraction = if eat(&mut rest, ".") { take_digits(&mut rest) } else { "" };
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let unit = exact_unit(take_while(&mut rest, |next| next != '.' && !next.is_ascii_digit()))?;
        let fraction = &fraction[..fraction.len().min(18)];
        let part = number(fraction)? as f64 * (unit as f64 / 10_f64.powi(fraction.len() as i32));
        total += i128::from(number(whole)?) * i128::from(unit) + part as i128;
    }
    i64::try_from(if text.starts_with('-') { -total } else { total }).ok()
}

/// Parses a duration, or else adds up all parts of the text that look like `3 weeks`.
pub(crate) fn loose_duration(text: &str) -> Option<i64> {
    duration(text).or_else(|| {
        let (mut total, mut rest) = (None, text);
        while let Some(start) = rest.find(|next: char| next.is_ascii_digit()) {
            rest = &rest[start..];
            let count = take_digits(&mut rest);
            take_while(&mut rest, |next| next.is_ascii_whitespace());
            let name = take_while(&mut rest, |next| next.is_ascii_alphabetic() || next == 'µ').to_ascii_lowercase();
            let count: i64 = if name.is_empty() { 0 } else { count.parse().ok()? };
            if let Some(unit) = loose_unit(&name) {
                total = Some(count.wrapping_mul(unit).wrapping_add(total.unwrap_or(0)));
            }
        }
        total
    })
}

/// Returns the nanoseconds in one of Go's units.
fn exact_unit(name: &str) -> Option<i64> {
    Some(match name {
        "ns" => 1,
        // The micro sign, and the Greek letter that looks like it.
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "m" => 60 * SECOND,
        "h" => HOUR,
        _ => return None,
    })
}

/// Extends [`exact_unit`] with days, weeks, and any word that starts like the name of a unit.
fn loose_unit(name: &str) -> Option<i64> {
    let words = [("nano", "ns"), ("micro", "us"), ("milli", "ms"), ("sec", "s"), ("min", "m"), ("hour", "h")];
    match name {
        "hr" => Some(HOUR),
        _ if name == "d" || name.starts_with("day") => Some(24 * HOUR),
        _ if name == "w" || name == "wk" || name.starts_with("week") => Some(7 * 24 * HOUR),
        _ => exact_unit(words.into_iter().find(|(word, _)| name.starts_with(word)).map_or(name, |(_, unit)| unit)),
    }
}

/// Reads a date such as `2030-01-31`.
pub(crate) fn date(mut text: &str) -> Option<Time> {
    let day = day(&mut text)?;
    text.is_empty().then(|| Time { local: day.into(), offset: 0 })
}

/// Reads RFC 3339.
pub(crate) fn date_time(mut text: &str) -> Option<Time> {
    let local = clock(&mut text)?;
    if text == "Z" {
        return Some(Time { local, offset: 0 });
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    text = text.strip_prefix(['+', '-'])?;
    let (hours, minutes) = (field(&mut text, "", 2)?, field(&mut text, ":", 2)?);
    let offset = sign * (i64::from(hours) * 3600 + i64::from(minutes) * 60);
    (text.is_empty() && hours <= 24 && minutes <= 60).then_some(Time { local, offset })
}

/// Reads RFC 3339, a time with no zone, or the empty string.
pub(crate) fn loose_date_time(text: &str) -> Option<Time> {
    if text.is_empty() { date("1970-01-01") } else { date_time(text).or_else(|| date_time(&format!("{text}Z"))) }
}

fn day(rest: &mut &str) -> Option<Date> {
    Date::new(field(rest, "", 4)?, field(rest, "-", 2)? as i8, field(rest, "-", 2)? as i8).ok()
}

fn clock(rest: &mut &str) -> Option<DateTime> {
    let day = day(rest)?;
    let hour = field(rest, "T", if rest.get(2..3) == Some(":") { 1 } else { 2 })?;
    let (minute, second) = (field(rest, ":", 2)?, field(rest, ":", 2)?);
    let has_fraction = eat(rest, ".") || eat(rest, ",");
    let fraction = if has_fraction { Some(take_digits(rest)).filter(|digits| !digits.is_empty())? } else { "" };
    let nanoseconds = format!("{fraction:0<9.9}").parse().ok()?;
    Some(day.to_datetime(jiff::civil::Time::new(hour as i8, minute as i8, second as i8, nanoseconds).ok()?))
}

/// Takes `before`, and then exactly `width` digits.
fn field(rest: &mut &str, before: &str, width: usize) -> Option<i16> {
    *rest = rest.strip_prefix(before)?;
    Some(take_digits(rest)).filter(|digits| digits.len() == width)?.parse().ok()
}

fn number(digits: &str) -> Option<u64> {
    if digits.is_empty() { Some(0) } else { digits.parse().ok() }
}
