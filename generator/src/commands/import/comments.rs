//! Descriptions as doc comments.
//!
//! A description is plain text, and a doc comment is Markdown that clippy has opinions on. Only whitespace is changed.

use crdsmith_schemas::WorkCounter;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::input::rust::without_rustdoc;

/// A longer line is a paragraph that was never wrapped.
const LONGEST_LINE: usize = 120;
const WRAPPED_LINE: usize = 92;

/// Each line that is realigned costs a parse of the whole text. A description with more does not become a comment.
const MAX_REALIGNED_LINES: usize = 200;

/// Returns the text of the doc comment that gives `description` back, if there is one.
pub fn markdown(description: &str) -> Option<String> {
    let text = description.trim().replace('\t', "    ");
    let lines: Vec<String> = text.lines().map(|line| wrap(line.trim_end())).collect();
    let mut text = lines.join("\n");
    let work = WorkCounter::new(MAX_REALIGNED_LINES);
    while let Some((range, whitespace)) = misaligned_line(&text) {
        if !work.spend(1) {
            return None;
        }
        text.replace_range(range, &whitespace);
    }
    let is_visible = |c: char| "\n\"\\'".contains(c) || c.escape_debug().len() == 1;
    // rustdoc takes a heading at the start for a title, and a capitalised word in brackets for a link.
    let has_title = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
    let is_kept = !has_title && without_rustdoc(&text, &|name| name.starts_with(char::is_uppercase)) == text;
    (is_kept && text.chars().all(is_visible)).then_some(text)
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

/// Finds the first line that continues a list item or a quotation but is not aligned with it. Returns the range of its
/// indentation, and the whitespace to put there.
fn misaligned_line(text: &str) -> Option<(std::ops::Range<usize>, String)> {
    let (mut item_columns, mut quotes) = (Vec::new(), 0);
    let mut events = Parser::new(text).into_offset_iter().peekable();
    while let Some((event, range)) = events.next() {
        let next = events.peek()?.1.start;
        match event {
            Event::Start(Tag::Item) => item_columns.push(next - text[..next].rfind('\n').map_or(0, |at| at + 1)),
            Event::End(TagEnd::Item) => drop(item_columns.pop()),
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
            Event::SoftBreak | Event::HardBreak => {
                let line = &text[range.end..];
                let indent = line.len() - line.trim_start_matches(' ').len();
                let margin = range.end..range.end + indent;
                let marks = line.chars().take_while(|c| " >".contains(*c)).filter(|c| *c == '>').count();
                match item_columns.last() {
                    _ if marks < quotes => return Some((margin, "\n".to_owned())),
                    Some(&column) if quotes == 0 && column != indent => return Some((margin, " ".repeat(column))),
                    _ => {}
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
        let aligned = markdown("Modes:\n- Fast\nskips checks\n  10. Slow\n\tdoes not\n\n> Note\nthat").unwrap();
        assert_eq!(aligned, "Modes:\n- Fast\n  skips checks\n  10. Slow\n  does not\n\n> Note\n\nthat");
    }

    #[test]
    fn only_whitespace_changes() {
        let mut random = fastrand::Rng::with_seed(7);
        let pieces = ["- ", "* ", "1. ", "> ", "\n", "\n", "\n\n", "  ", "\t", "word ", "é", "```", "\\", "#", "`"];
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        for _ in 0..3000 {
            let text: String = (0..random.usize(..60)).filter_map(|_| random.choice(pieces)).collect();
            assert!(markdown(&text).is_none_or(|comment| visible(&comment) == visible(&text)), "{text:?}");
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
