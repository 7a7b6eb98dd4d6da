//! The `description` of a node.

use crate::model::{Api, Choice, Shape, Type};

/// What is said of this use, or else of its type; and then what each of the values that it allows means.
pub(super) fn of(api: &Api, ty: &Type, use_docs: &str) -> Option<String> {
    let object_docs = if let Shape::Object(id) = ty.shape { api[id].docs.as_str() } else { "" };
    let lead = [use_docs, &ty.docs, object_docs].into_iter().find(|docs| !docs.trim().is_empty());
    let mut text = lead.map(tidy).unwrap_or_default();
    if let Shape::Enum(set) = &ty.shape
        && set.choices.iter().any(|choice| !choice.docs.is_empty())
    {
        let meanings: Vec<_> = set.choices.iter().map(meaning).collect();
        text = tidy(&format!("{text}\n\n{}", meanings.join("\n")));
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

/// Spaces at the end of a line would force the YAML into one long quoted string.
fn tidy(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    lines.join("\n").trim_matches('\n').into()
}
