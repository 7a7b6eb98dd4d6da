//! Plain text as Markdown that shows the same characters.
//!
//! The descriptions in a CRD are plain text. Their authors mean lists, code spans and code blocks as Markdown has them,
//! so those stay. All other punctuation is text: `*.example.com` is no emphasis, and `<name>` no HTML.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

/// Returns the Markdown for a description in plain text.
pub(crate) fn markdown_of(plain: &str) -> String {
    let text = plain.trim().replace("\r\n", "\n").replace('\r', "\n");
    let mut markup = false_block_starts(&text);
    markup.extend(text.char_indices().map(|(at, _)| at).filter(|at| is_inline_markup(&text, *at)));

    // An escaped character is as inert as a letter, so the code in this text is where it will be in the result.
    let inert: String = text.char_indices().map(|(at, own)| if markup.contains(&at) { 'x' } else { own }).collect();
    let mut code = code_ranges(&inert).peekable();
    let mut markdown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        while code.next_if(|(range, _)| range.end <= at).is_some() {}
        let (is_code, is_in_span) = match code.peek() {
            Some((range, is_span)) if range.contains(&at) => (true, *is_span),
            _ => (false, false),
        };
        // Nothing can be escaped in a code span, so a line of one that would start a block joins the line before it.
        if is_in_span && character == '\n' && markup.contains(&(text.len() - text[at..].trim_start().len())) {
            markdown.push(' ');
            continue;
        }
        if !is_code && (character == '`' || markup.contains(&at)) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
    markdown
}

/// Returns the range of each piece of code, and whether it is a span and not a block.
fn code_ranges(markdown: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    Parser::new(markdown).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Code(_) => Some((range, true)),
        Event::Start(Tag::CodeBlock(_)) => Some((range, false)),
        _ => None,
    })
}

/// Returns whether the character at `at` could start or end emphasis, a link, HTML or an entity.
fn is_inline_markup(text: &str, at: usize) -> bool {
    let (before, mut rest) = (text[..at].chars().next_back(), text[at..].chars());
    let (own, after) = (rest.next(), rest.next());
    match own {
        Some('\\' | '[' | '~') => true,
        Some('*') => !(before.is_none_or(is_blank) && after.is_some_and(is_blank)),
        Some('_') => !(before.is_some_and(char::is_alphanumeric) && after.is_some_and(char::is_alphanumeric)),
        Some('<') => after.is_some_and(|after| !is_blank(after)),
        Some('&') => after.is_some_and(|after| after.is_ascii_alphanumeric() || after == '#'),
        _ => false,
    }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n')
}

/// Returns the positions of the punctuation that would start a block which the author did not mean.
fn false_block_starts(text: &str) -> BTreeSet<usize> {
    let mut lists = Lists::new(text);
    let (mut found, mut end) = (BTreeSet::new(), 0);
    for line in text.split('\n') {
        end += line.len();
        found.extend(lists.false_start(line).map(|rest| end - rest.len()));
        end += 1;
    }
    found
}

/// Tells the items of lists from lines that only start like one.
struct Lists {
    /// How many lines start with `*` and with `+`. One alone is a wildcard or a sum, unless a colon announces it.
    bullets: [(char, usize); 2],
    follows_colon: bool,
    /// The last item's number at each column. Markdown would renumber an item that is out of sequence.
    numbers: HashMap<usize, u32>,
}

impl Lists {
    fn new(text: &str) -> Self {
        let starts_with =
            |line: &str, bullet| line.trim().strip_prefix(bullet).is_some_and(|it| it.starts_with(is_blank));
        let count = |bullet| (bullet, text.lines().filter(|line| starts_with(line, bullet)).count());
        Self { bullets: ['*', '+'].map(count), follows_colon: false, numbers: HashMap::new() }
    }

    /// Returns the rest of the next line, from the character that starts a false block.
    fn false_start<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let line_end = line.trim_end().chars().next_back()?;
        let follows_colon = std::mem::replace(&mut self.follows_colon, line_end == ':');
        // What follows the last word could be a rule, a heading's underline, a table's head or an empty item.
        let decoration =
            line.len() - line.trim_end_matches(|it: char| it.is_whitespace() || "-=*+|:".contains(it)).len();
        let mut rest = line.trim_start_matches(is_blank);
        loop {
            let marker = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let number = &rest[..rest.len() - marker.len()];
            let is_fence_with_words = rest.starts_with("```") && rest.trim_end().contains(|it: char| !is_in_fence(it));
            if rest.len() <= decoration || rest.starts_with(['#', '>']) || is_fence_with_words {
                return rest.starts_with(|first: char| first.is_ascii_punctuation()).then_some(rest);
            }
            let content = marker.strip_prefix(if number.is_empty() { &['-', '*', '+'][..] } else { &['.', ')'] })?;
            if !content.chars().next().is_none_or(is_blank) {
                return None;
            }
            let is_item = match number {
                "" => follows_colon || !self.bullets.iter().any(|&(it, lines)| marker.starts_with(it) && lines < 2),
                _ => !content.trim().is_empty() && self.is_in_sequence(number, line.len() - rest.len()),
            };
            if !is_item {
                return Some(marker);
            }
            rest = content.trim_start_matches(is_blank);
        }
    }

    fn is_in_sequence(&mut self, digits: &str, column: usize) -> bool {
        let follows = |number: &u32| self.numbers.get(&column).is_none_or(|last| *number == 1 || *number == last + 1);
        let number = digits.parse().ok().filter(|number: &u32| digits.len() < 10 && number.to_string() == digits);
        number.filter(follows).map(|number| self.numbers.insert(column, number)).is_some()
    }
}

/// A fence hides the rest of its line, which is harmless for the name of a language.
fn is_in_fence(character: char) -> bool {
    character == '`' || character.is_ascii_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_is_escaped_only_where_it_could_be_markup() {
        for (plain, markdown) in [
            ("*.a.io or b-*.c.io", r"\*.a.io or b-\*.c.io"),
            ("__meta__ and max_age", r"\_\_meta\_\_ and max_age"),
            ("<pod>.<zone>, if a < b && 2 * c > d", r"\<pod>.\<zone>, if a < b && 2 * c > d"),
            (r"^[a-z]\.io &amp; `tick", r"^\[a-z]\\.io \&amp; \`tick"),
            ("Title\n---\n# note\n> 5", "Title\n\\---\n\\# note\n\\> 5"),
            ("A host, or\n* for all.", "A host, or\n\\* for all."),
            ("1. low\n5. high", "1. low\n5\\. high"),
        ] {
            assert_eq!(markdown_of(plain), markdown);
        }
    }

    #[test]
    fn lists_and_code_stay() {
        for text in [
            "One of:\n* `*.a`, all\n* `<b>`,\n  which is one\n\n1. first\n   - inner\n2. second",
            "Only:\n* this",
            "For example:\n\n\t*.a.io: <b>\n\n```yaml\n# all\nhosts: [*]\n```",
        ] {
            assert_eq!(markdown_of(text), text);
        }
    }
}
