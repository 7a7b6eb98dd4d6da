//! Times and durations as Go reads them. The loose forms are those that the server allows under a `format`.

use jiff::civil::{Date, DateTime};

pub(crate) const SECOND: i64 = 1_000_000_000;

/// For each unit its nanoseconds, its exact names, and the word that a long name starts with.
const UNITS: [(i64, &[&str], &str); 8] = [
    (1, &["ns"], "nano"),
    (1_000, &["us", "µs"], "micro"),
    (1_000_000, &["ms"], "milli"),
    (SECOND, &["s"], "sec"),
    (60 * SECOND, &["m"], "min"),
    (3_600 * SECOND, &["h", "hr"], "hour"),
    (86_400 * SECOND, &["d"], "day"),
    (604_800 * SECOND, &["w", "wk"], "week"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Time {
    pub local: DateTime,
    /// Seconds east of UTC.
    pub offset: i64,
}

/// The nanoseconds of the likes of `-1h30.5m`.
pub(crate) fn duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(rest, "" | "0") {
        return (rest == "0").then_some(0);
    }
    let mut total = 0;
    while !rest.is_empty() {
        let whole = digits(&mut rest);
        let fraction = if eat(&mut rest, ".").is_some() { digits(&mut rest) } else { "" };
        let name = take_while(&mut rest, |next| next != '.' && !next.is_ascii_digit()).replace('μ', "µ");
        let (unit, ..) = UNITS[..6].iter().find(|(_, names, _)| name != "hr" && names.contains(&name.as_str()))?;
        (whole.len() + fraction.len() > 0).then_some(())?;
        let fraction = &fraction[..fraction.len().min(18)];
        let part = number(fraction)? as f64 * (*unit as f64 / 10_f64.powi(fraction.len() as i32));
        total += i128::from(number(whole)?) * i128::from(*unit) + part as i128;
    }
    i64::try_from(if text.starts_with('-') { -total } else { total }).ok()
}

/// Also adds up whatever looks like `3 weeks`, anywhere in the text.
pub(crate) fn loose_duration(text: &str) -> Option<i64> {
    duration(text).or_else(|| {
        let (mut total, mut rest) = (None, text);
        while let Some(start) = rest.find(|next: char| next.is_ascii_digit()) {
            rest = &rest[start..];
            let count = digits(&mut rest);
            take_while(&mut rest, |next| next.is_ascii_whitespace());
            let name = take_while(&mut rest, |next| next.is_ascii_alphabetic() || next == 'µ').to_ascii_lowercase();
            let count: i64 = if name.is_empty() { 0 } else { count.parse().ok()? };
            if let Some((unit, ..)) =
                UNITS.iter().find(|(_, names, word)| names.contains(&&*name) || name.starts_with(word))
            {
                total = Some(count.wrapping_mul(*unit).wrapping_add(total.unwrap_or(0)));
            }
        }
        total
    })
}

/// Reads the likes of `2030-01-31`.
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
    let sign = eat(&mut text, "+").map(|()| 1).or_else(|| eat(&mut text, "-").map(|()| -1))?;
    let (hours, minutes) = (field(&mut text, "", 2)?, field(&mut text, ":", 2)?);
    let offset = sign * (i64::from(hours) * 3600 + i64::from(minutes) * 60);
    (text.is_empty() && hours <= 24 && minutes <= 60).then_some(Time { local, offset })
}

/// Also takes a time with no zone, and the empty text.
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
    let has_fraction = eat(rest, ".").or_else(|| eat(rest, ",")).is_some();
    let fraction = if has_fraction { Some(digits(rest)).filter(|digits| !digits.is_empty())? } else { "" };
    let nanoseconds = format!("{fraction:0<9.9}").parse().ok()?;
    Some(day.to_datetime(jiff::civil::Time::new(hour as i8, minute as i8, second as i8, nanoseconds).ok()?))
}

/// Takes `before`, and then exactly `width` digits.
fn field(rest: &mut &str, before: &str, width: usize) -> Option<i16> {
    eat(rest, before)?;
    Some(digits(rest)).filter(|digits| digits.len() == width)?.parse().ok()
}

fn number(digits: &str) -> Option<u64> {
    if digits.is_empty() { Some(0) } else { digits.parse().ok() }
}

fn eat(rest: &mut &str, prefix: &str) -> Option<()> {
    rest.strip_prefix(prefix).map(|after| *rest = after)
}

fn digits<'t>(rest: &mut &'t str) -> &'t str {
    take_while(rest, |next| next.is_ascii_digit())
}

fn take_while<'t>(rest: &mut &'t str, test: impl Fn(char) -> bool) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|next| !test(next)).unwrap_or(rest.len()));
    taken
}
