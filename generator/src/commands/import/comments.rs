//! Descriptions as doc comments.
//!
//! A description is plain text, and a doc comment is Markdown that clippy has opinions on.

use crdsmith_schemas::WorkCounter;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};

use crate::input::rust::without_rustdoc;
use crate::model::plain_text::markdown_of;

/// A longer line is a paragraph that was never wrapped.
const LONGEST_LINE: usize = 120;
const WRAPPED_LINE: usize = 92;

/// Each line that is realigned costs a parse of the whole text. A description with more does not become a comment.
const MAX_REALIGNED_LINES: usize = 200;

/// The doc comment that shows a description.
#[derive(Debug, Default)]
pub struct Comment {
    /// The Markdown, which is empty if no comment can show the description.
    pub text: String,
    /// The text differs from the description only in whitespace, so the CRD can take it as it is.
    pub is_verbatim: bool,
}

impl Comment {
    pub fn of(description: &str) -> Self {
        let is_visible = |c: char| "\n\"\\'".contains(c) || c.escape_debug().len() == 1;
        let text = description.trim().replace('\t', "    ");
        let text = text.lines().map(|line| wrap(line.trim_end())).collect::<Vec<_>>().join("\n");
        let Some(escaped) = aligned(markdown_of(&text)).filter(|_| text.chars().all(is_visible)) else {
            return Self::default();
        };
        // rustdoc takes a capitalised word in brackets for a link.
        let is_plain = |text: &String| {
            rendered(text).eq(rendered(&escaped))
                && without_rustdoc(text, &|name| name.starts_with(char::is_uppercase)) == *text
        };
        match aligned(text).filter(is_plain) {
            Some(text) => Self { text, is_verbatim: true },
            None => Self { text: escaped, is_verbatim: false },
        }
    }
}

/// Returns what rustdoc shows for `markdown`.
fn rendered(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let extensions =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    TextMergeStream::new(Parser::new_ext(markdown, extensions))
}

/// Indents each line that continues a list item as clippy wants it.
fn aligned(mut text: String) -> Option<String> {
    let work = WorkCounter::new(MAX_REALIGNED_LINES);
    while let Some((range, column)) = misaligned_line(&text) {
        if !work.spend(1) {
            return None;
        }
        text.replace_range(range, &" ".repeat(column));
    }
    Some(text)
}

/// Returns the first sentence.
pub fn summary(description: &str) -> String {
    let paragraph = description.trim().lines().take_while(|line| !line.trim().is_empty());
    let mut words = Vec::new();
    for word in paragraph.flat_map(str::split_whitespace) {
        words.push(word);
        if word.ends_with('.') && !word.trim_end_matches('.').contains('.') {
            break;
        }
    }
    wrap_at(&words.join(" "), WRAPPED_LINE)
}

fn wrap(line: &str) -> String {
    if line.len() > LONGEST_LINE { wrap_at(line, WRAPPED_LINE) } else { line.to_owned() }
}

/// Breaks only before a letter, so that no new line starts a list or a heading.
fn wrap_at(line: &str, width: usize) -> String {
    let (mut wrapped, mut column) = (String::new(), 0);
    for word in line.split_inclusive(' ') {
        if column + word.trim_end().len() > width && column > width / 2 && word.starts_with(char::is_alphabetic) {
            wrapped.truncate(wrapped.trim_end().len());
            wrapped.push('\n');
            column = 0;
        }
        wrapped += word;
        column += word.len();
    }
    wrapped
}

/// Finds the first line that continues a list item but is not aligned with it. Returns the range of its indentation,
/// and the column of the item's text.
fn misaligned_line(text: &str) -> Option<(std::ops::Range<usize>, usize)> {
    let mut item_columns = Vec::new();
    let mut events = Parser::new(text).into_offset_iter().peekable();
    while let Some((event, range)) = events.next() {
        let next = events.peek()?.1.start;
        match event {
            Event::Start(Tag::Item) => {
                // The range of an escaped character starts after its backslash.
                let before = text[..next].trim_end_matches('\\');
                item_columns.push(before.len() - before.rfind('\n').map_or(0, |at| at + 1));
            }
            Event::End(TagEnd::Item) => drop(item_columns.pop()),
            Event::SoftBreak | Event::HardBreak => {
                let line = &text[range.end..];
                let indent = line.len() - line.trim_start_matches(' ').len();
                if let Some(&column) = item_columns.last().filter(|column| **column != indent) {
                    return Some((range.end..range.end + indent, column));
                }
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_item_continues_under_its_text() {
        let Comment { text, is_verbatim } = Comment::of("Modes:\n- Fast\nskips checks\n  10. Slow\n\tdoes not");
        assert_eq!((&*text, is_verbatim), ("Modes:\n- Fast\n  skips checks\n  10. Slow\n  does not", true));
    }

    #[test]
    fn only_what_rustdoc_would_misread_is_escaped() {
        for (description, comment) in [
            ("*.a.io or [a-z]", "*.a.io or [a-z]"),
            ("*.a.io or b-*.io", r"\*.a.io or b-\*.io"),
            ("- <name>,\nnot [Kind]", "- \\<name>,\n  not \\[Kind]"),
        ] {
            let Comment { text, is_verbatim } = Comment::of(description);
            assert_eq!((&*text, is_verbatim), (comment, comment == description));
        }
    }

    #[test]
    fn only_whitespace_changes_in_a_verbatim_comment() {
        let mut random = fastrand::Rng::with_seed(7);
        let pieces = ["- ", "* ", "1. ", "> ", "\n", "\n", "\n\n", "  ", "\t", "word ", "é", "```", "\\", "#", "`"];
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        for _ in 0..1000 {
            let text: String = (0..random.usize(..30)).filter_map(|_| random.choice(pieces)).collect();
            let comment = Comment::of(&text);
            assert!(!comment.is_verbatim || visible(&comment.text) == visible(&text), "{text:?}");
        }
    }

    #[test]
    fn a_summary_is_the_first_sentence() {
        assert_eq!(
            summary("The host, e.g. a.example.com,\nto call. It must resolve."),
            "The host, e.g. a.example.com, to call."
        );
        assert_eq!(summary("No full stop\n\nbefore this."), "No full stop");
    }
}
