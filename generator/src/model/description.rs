//! The text of descriptions.

use super::plain_text::markdown_of;

/// Adds the sentence of a deprecation to Markdown docs, as their last paragraph.
pub(crate) fn with_deprecation(docs: &str, sentence: Option<&str>) -> String {
    match sentence.map(markdown_of) {
        Some(paragraph) if docs.is_empty() => paragraph,
        Some(paragraph) => format!("{docs}\n\n{paragraph}"),
        None => docs.to_owned(),
    }
}

/// Removes the whitespace at the end of each line and of the text, so that YAML can write it as a block and not as
/// one long quoted string.
pub(crate) fn tidy_description(text: String) -> String {
    if !text.split('\n').any(|line| line.ends_with(char::is_whitespace)) && !text.ends_with('\n') {
        return text;
    }
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trailing_whitespace_goes() {
        assert_eq!(tidy_description(" a \r\n\t\n  b\n\n".into()), " a\n\n  b");
        assert_eq!(tidy_description("a\n".into()), "a");
    }
}
