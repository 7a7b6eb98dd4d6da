//! One document as a stream of parser events.

use std::ops::Range;

use serde_saphyr::granit_parser::{self, ErrorKind, Event, Parser, ScalarStyle, StructureStyle};

use super::MAX_DEPTH;
use super::dialect::{MASK, Respelled};

/// Each event, or the error that ends the stream, with its range of bytes.
pub type Events<'a> = Box<dyn Iterator<Item = (Result<Event<'a>, ParseError>, Range<usize>)> + 'a>;

pub enum ParseError {
    TooDeep,
    Syntax(String),
}

pub fn of_yaml<'a>(Respelled { text, masked }: &'a Respelled<'_>) -> Events<'a> {
    let options = granit_parser::options! {
        emit_comments: false,
        flow_nesting_limit: MAX_DEPTH + 1,
        block_nesting_limit: MAX_DEPTH + 1,
    };
    Box::new(Parser::new_from_str_with_options(text, options).map(|parsed| match parsed {
        Ok((mut event, span)) => {
            let bytes = span.byte_range().unwrap_or_default();
            if let (Event::Scalar { value, .. }, Some(last)) = (&mut event, masked.get(&bytes.end))
                && let Some(start) = value.strip_suffix(MASK)
            {
                *value = format!("{start}{last}").into();
            }
            (Ok(event), bytes)
        }
        Err(error) => {
            let parse_error = match error.kind() {
                ErrorKind::RecursionLimitExceeded => ParseError::TooDeep,
                _ => ParseError::Syntax(format!("this is not valid YAML: {}", error.info())),
            };
            // An error at the end is shown on the last line that has text.
            let at = error.marker().byte_offset().unwrap_or_default().min(text.trim_end().len());
            (Err(parse_error), at..at)
        }
    }))
}

/// Reads `text`, which is known to be JSON. The YAML parser would refuse some characters that JSON's strings may hold.
pub fn of_json(text: &str) -> Events<'_> {
    let mut end = 0;
    Box::new(std::iter::from_fn(move || {
        let start =
            end + text[end..].find(|character: char| !character.is_ascii_whitespace() && !",:".contains(character))?;
        let rest = &text[start..];
        let (event, length) = match rest.as_bytes()[0] {
            b'{' => (Ok(Event::mapping_start(StructureStyle::Flow, 0, None)), 1),
            b'}' => (Ok(Event::mapping_end()), 1),
            b'[' => (Ok(Event::sequence_start(StructureStyle::Flow, 0, None)), 1),
            b']' => (Ok(Event::sequence_end()), 1),
            b'"' => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                let string =
                    strings.next()?.map_err(|_| ParseError::Syntax("this string has half of a surrogate pair".into()));
                (
                    string.map(|string| Event::new_scalar(string.into(), ScalarStyle::double_quoted(), 0, None)),
                    strings.byte_offset(),
                )
            }
            _ => {
                let word = rest.split([',', ']', '}']).next()?.trim_end();
                (Ok(Event::new_scalar(word.into(), ScalarStyle::plain(), 0, None)), word.len())
            }
        };
        end = start + length;
        Some((event, start..end))
    }))
}
