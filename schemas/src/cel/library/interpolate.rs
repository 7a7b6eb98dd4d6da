//! String formatting, as in `'%s of %d'.format([a, b])`.

use super::conversions::text_of;
use crate::Release;
use crate::cel::limits::within_memory;
use crate::cel::value::{EvalError, List, Value};
use crate::go_text::quote;
use crate::release::changes::TIGHT_EXPONENTS;
use crate::scan::{eat, take_char, take_digits};

const DEFAULT_PRECISION: usize = 6;

/// Each entry has the letters of a clause, the types that it accepts and the server's error for other types.
const CLAUSES: [(&str, &str, &str); 7] = [
    (
        "s",
        "bool bytes double int list map null_type string type uint google.protobuf.Duration google.protobuf.Timestamp",
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and \
         timestamps",
    ),
    ("d", "int uint", "decimal clause can only be used on integers"),
    ("f", "double string", "fixed-point clause can only be used on doubles"),
    ("e", "double string", "scientific clause can only be used on doubles"),
    ("b", "bool int uint", "only integers and bools can be formatted as binary"),
    ("xX", "bytes int string uint", "only integers, byte buffers, and strings can be formatted as hex"),
    ("o", "int uint", "octal clause can only be used on integers"),
];

#[derive(Clone, Copy)]
pub(in crate::cel) struct Clause {
    letter: char,
    precision: usize,
    types: &'static str,
    message: &'static str,
}

impl Clause {
    /// Reads what follows a `%`.
    fn read(rest: &mut &str) -> Result<Self, String> {
        let mut precision = DEFAULT_PRECISION;
        if eat(rest, ".") {
            let digits = take_digits(rest);
            precision =
                digits.parse().map_err(|_| "could not parse formatting clause: error while parsing precision")?;
        }
        let letter = take_char(rest).ok_or("unexpected end of string")?;
        let known = CLAUSES.into_iter().find(|(letters, ..)| letters.contains(letter));
        let unknown = || format!("could not parse formatting clause: unrecognized formatting clause \"{letter}\"");
        known.map(|(_, types, message)| Self { letter, precision, types, message }).ok_or_else(unknown)
    }

    pub fn accept(self, type_name: &str) -> Result<(), String> {
        if self.types.split(' ').any(|name| name == type_name) { Ok(()) } else { Err(self.refusal(type_name)) }
    }

    pub fn refusal(self, type_name: &str) -> String {
        format!("error during formatting: {}, was given {type_name}", self.message)
    }

    fn apply(self, value: &Value<'_>, release: Release) -> Result<String, EvalError> {
        self.accept(value.type_name())?;
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let text = match (self.letter, value) {
            ('s' | 'd', _) => plain(value)?,
            ('f' | 'e', Value::Double(number)) => self.real(*number, release)?,
            ('f' | 'e', _) => match value.text()? {
                "NaN" => self.real(f64::NAN, release)?,
                "Infinity" => self.real(f64::INFINITY, release)?,
                "-Infinity" => self.real(f64::NEG_INFINITY, release)?,
                _ => return Err(self.refusal("string").into()),
            },
            (_, Value::Bool(truth)) => u8::from(*truth).to_string(),
            (_, Value::Uint(number)) => self.whole("", *number),
            (_, Value::Int(number)) => self.whole(if *number < 0 { "-" } else { "" }, number.unsigned_abs()),
            (_, Value::Bytes(bytes)) => hex(bytes),
            _ => hex(value.text()?.as_bytes()),
        };
        Ok(if self.letter == 'X' { text.to_ascii_uppercase() } else { text })
    }

    fn whole(self, sign: &str, magnitude: u64) -> String {
        match self.letter {
            'b' => format!("{sign}{magnitude:b}"),
            'o' => format!("{sign}{magnitude:o}"),
            _ => format!("{sign}{magnitude:x}"),
        }
    }

    /// Formats a double as the server does, for the locale `en_US`.
    fn real(self, number: f64, release: Release) -> Result<String, EvalError> {
        let precision = u16::try_from(self.precision).map_err(|_| EvalError::new("the precision is too large"))?.into();
        let sign = if number < 0.0 { "-" } else { "" };
        let magnitude = match number.abs() {
            magnitude if magnitude.is_nan() => "NaN".into(),
            f64::INFINITY => "∞".into(),
            magnitude if self.letter == 'f' => with_thousands(&format!("{magnitude:.precision$}")),
            magnitude => with_power_of_ten(&format!("{magnitude:.DEFAULT_PRECISION$e}"), release),
        };
        // The server takes the precision of `%e` for a width.
        let width = if self.letter == 'e' { precision } else { 0 };
        Ok(format!("{:>width$}", format!("{sign}{magnitude}")))
    }
}

pub(super) fn fill(template: &str, args: &List<'_>, release: Release) -> Result<String, EvalError> {
    let mut rest = args.iter();
    expand(template, |clause| {
        clause.apply(&rest.next().ok_or_else(|| format!("index {} out of range", args.len()))??, release)
    })
}

/// Replaces each clause of `template` with the result of `fill`.
pub(in crate::cel) fn expand(
    template: &str,
    mut fill: impl FnMut(Clause) -> Result<String, EvalError>,
) -> Result<String, EvalError> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        rest = after;
        text += &if eat(&mut rest, "%") { "%".into() } else { fill(Clause::read(&mut rest)?)? };
        within_memory(text.len())?;
    }
    Ok(text + rest)
}

/// Formats a value for `%s`.
fn plain(value: &Value<'_>) -> Result<String, EvalError> {
    let text = match value {
        Value::Null => "null".into(),
        Value::List(list) => {
            format!("[{}]", list.iter().map(|item| nested(&item?)).collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Value::Map(map) => {
            let entries = map.entries().map(|(key, value)| Ok((nested(&key)?, nested(&value?)?)));
            let mut entries = entries.collect::<Result<Vec<_>, EvalError>>()?;
            entries.sort();
            let entries: Vec<String> = entries.iter().map(|(key, value)| format!("{key}:{value}")).collect();
            format!("{{{}}}", entries.join(", "))
        }
        other => text_of(other).map_err(|_| format!("error during formatting: no formatting function for {other}"))?,
    };
    within_memory(text.len()).map(|()| text)
}

/// Inside a list or a map, a value is written as CEL.
fn nested(value: &Value<'_>) -> Result<String, EvalError> {
    let text = plain(value)?;
    Ok(match value {
        Value::String(_) => quote(&text),
        Value::Bytes(_) => format!("b{}", quote(&text)),
        Value::Duration(_) => format!("duration({})", quote(&text)),
        Value::Timestamp(_) => format!("timestamp({})", quote(&text)),
        Value::Double(number) if number.is_finite() => format!("{number:.DEFAULT_PRECISION$}"),
        Value::Double(_) => quote(&text),
        _ => text,
    })
}

fn with_thousands(decimal: &str) -> String {
    let mut text = decimal.to_owned();
    for position in (1..decimal.find('.').unwrap_or(decimal.len())).rev().skip(2).step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// Turns `1.5e3` into `1.5×10⁰³`.
fn with_power_of_ten(scientific: &str, release: Release) -> String {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let digits = format!("{:0>2}", exponent.trim_start_matches('-'));
    let raised: String = digits.bytes().filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth((digit - b'0').into())).collect();
    let space = if release >= TIGHT_EXPONENTS { "" } else { "\u{202f}" };
    format!("{mantissa}{space}×{space}10{}{raised}", if exponent.starts_with('-') { "⁻" } else { "" })
}
