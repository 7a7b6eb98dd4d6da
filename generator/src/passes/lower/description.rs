//! The `description` of a node.

use crate::model::{Api, Choice, Shape, Type, tidy_description};

/// Returns the docs of this use, or else of its type, followed by the meaning of each value of an enum.
pub(super) fn of(api: &Api, ty: &Type, use_docs: &str) -> Option<String> {
    let object_docs = if let Shape::Object(id) = ty.shape { api[id].docs.as_str() } else { "" };
    let lead = [use_docs, &ty.docs, object_docs].into_iter().find(|docs| !docs.trim().is_empty());
    let mut text = trimmed(lead.unwrap_or_default().to_owned());
    if let Shape::Enum(set) = &ty.shape
        && set.choices.iter().any(|choice| !choice.docs.is_empty())
    {
        let meanings: Vec<_> = set.choices.iter().map(meaning).collect();
        text = trimmed(format!("{text}\n\n{}", meanings.join("\n")));
    }
    Some(text).filter(|text| !text.is_empty())
}

fn meaning(choice: &Choice) -> String {
    let value = if choice.value.is_empty() { "\"\"" } else { &choice.value };
    match choice.docs.trim() {
        "" => format!("- `{value}`"),
        docs => format!("- `{value}`: {}", docs.replace('\n', "\n  ")),
    }
}

/// Also removes leading blank lines, as where an enum has no description before its list of values.
fn trimmed(text: String) -> String {
    let mut text = tidy_description(text);
    text.drain(..text.len() - text.trim_start_matches('\n').len());
    text
}
