//! Splits a file into documents, as kubectl does before it parses them.

use std::ops::Range;

use serde::de::IgnoredAny;

pub enum Part {
    Json,
    Yaml,
    /// A `---` line with more than a comment on it.
    BadSeparator,
}

/// Returns the parts of `text` that are not blank, each with its bytes.
pub fn split(text: &str) -> impl Iterator<Item = (Part, Range<usize>)> {
    let mut start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    // JSON objects follow each other without a separator. From the first thing that is not one, the text is YAML.
    let mut is_json = true;
    std::iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        let json = is_json.then(|| json_length(rest)).flatten();
        is_json = json.is_some();
        let (part, length) = json.map_or_else(|| yaml_part(rest), |length| (Some(Part::Json), length));
        start += length;
        Some(part.map(|part| (part, start - length..start)))
    })
    .flatten()
}

fn json_length(text: &str) -> Option<usize> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok().map(|_| values.byte_offset())
}

/// Returns the separator or the document that `text` starts with, and its length.
fn yaml_part(text: &str) -> (Option<Part>, usize) {
    let mut lines = text.split_inclusive('\n').peekable();
    if let Some(separator) = lines.next_if(|line| line.starts_with("---")) {
        let rest = separator["---".len()..].trim();
        let is_bad = !rest.is_empty() && !rest.starts_with('#');
        return (is_bad.then_some(Part::BadSeparator), separator.len());
    }
    let length = lines.take_while(|line| !line.starts_with("---")).map(str::len).sum();
    ((!text[..length].trim_ascii().is_empty()).then_some(Part::Yaml), length)
}
