//! Writes YAML that kubectl and serde_yaml both decode to the original JSON value.

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::DoubleQuoted;

/// Helm deletes this text from whatever it renders, unless an escape hides it.
pub const HELM_NO_VALUE: &str = "<no value>";

pub fn to_string(value: &Value) -> String {
    // Unfolded lines can be found by grep, and an edit changes one of them.
    let options = serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX };
    serde_saphyr::to_string_with_options(&QuoteFragileStrings(value), options)
        .expect("every JSON value has a YAML form")
}

/// Serializes a value with double quotes around the strings that other tools would alter in block style.
struct QuoteFragileStrings<'a>(&'a Value);

impl Serialize for QuoteFragileStrings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::String(text) if is_fragile(text) => DoubleQuoted(text).serialize(serializer),
            Value::Array(items) => serializer.collect_seq(items.iter().map(QuoteFragileStrings)),
            Value::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, QuoteFragileStrings(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

/// Returns whether other tools would alter `text` in block style. Editors strip the ends of lines, Helm strips the
/// ends of documents, and libyaml takes a leading tab for indentation.
fn is_fragile(text: &str) -> bool {
    text.trim() != text || text.split('\n').any(|line| line.ends_with([' ', '\t'])) || text.contains(HELM_NO_VALUE)
}
