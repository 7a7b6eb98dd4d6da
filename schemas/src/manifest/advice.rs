//! Causes of syntax errors that the parser cannot know.

use crate::finding_names::{TEMPLATE, YAML_SYNTAX};
use crate::{Finding, Origin};

/// Replaces `error` with a more helpful one, if there is one. `text` is the document, and `whole` its origin.
pub fn explain(error: Finding, text: &str, whole: Origin) -> Finding {
    let offset = whole.bytes().start;
    match template_action(text, error.origin.bytes().start - offset) {
        _ if error.name != YAML_SYNTAX => error,
        Some(at) => Finding::error(
            TEMPLATE,
            Origin::new(whole.source, offset + at..offset + at + 2),
            "this is a template, not YAML",
        )
        .help("render it first, as with `helm template`, and pass the result"),
        None if text.contains('\u{a0}') => {
            error.help("the document has a no-break space, which YAML does not treat as a space")
        }
        None => error,
    }
}

/// Finds a `{{` on the line that failed, or at the start of a key or a value before that line.
fn template_action(text: &str, failed_at: usize) -> Option<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let has_failed = failed_at < start + line.len();
        match line.split_once("{{") {
            Some((before, _)) if has_failed || before.trim().is_empty() || before.trim().ends_with([':', '-']) => {
                return Some(start + before.len());
            }
            _ if has_failed => break,
            _ => start += line.len(),
        }
    }
    None
}
