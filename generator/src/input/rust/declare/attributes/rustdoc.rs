//! Removes from Markdown what only rustdoc understands.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

/// Replaces each link to a Rust item with its text, and removes the hidden lines of doctests.
pub fn without_rustdoc(text: &str, is_item: &dyn Fn(&str) -> bool) -> String {
    let to_item = |link: BrokenLink<'_>| {
        let name = link.reference.trim_matches('`');
        let is_link = link.reference.starts_with('`') && !name.contains(' ')
            || is_rust_path(name) && (name.contains("::") || is_item(name));
        is_link.then(|| ("crate".into(), "".into()))
    };
    let parser = Parser::new_with_broken_link_callback(text, Options::empty(), Some(to_item));
    let definitions = parser.reference_definitions().iter().filter(|(_, definition)| is_rust_path(&definition.dest));
    let mut cuts: Vec<Range<usize>> =
        definitions.map(|(_, definition)| with_line_end(text, definition.span.clone())).collect();
    // The link that is open, with the end of its text so far.
    let mut link: Option<(Range<usize>, usize)> = None;
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(Tag::Link { dest_url, link_type, .. })
                if is_rust_path(&dest_url) && link_type != LinkType::Email =>
            {
                link = Some((range.clone(), range.start + 1));
            }
            Event::End(TagEnd::Link) if let Some((whole, text_end)) = link.take() => {
                cuts.extend([whole.start..whole.start + 1, text_end..whole.end + collapsed_suffix(&text[whole.end..])]);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if is_doctest(&info) => {
                cuts.extend(hidden_lines(text, range))
            }
            _ => {
                if let Some((_, text_end)) = &mut link {
                    *text_end = range.end;
                }
            }
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut from) = (String::new(), 0);
    for cut in cuts {
        kept.push_str(&text[from..cut.start.max(from)]);
        from = cut.end.max(from);
    }
    (kept + &text[from..]).trim().to_owned()
}

/// Returns the length of the `[]` in `[text][]`, which the parser leaves out of the link.
fn collapsed_suffix(after: &str) -> usize {
    if after.starts_with("[]") { 2 } else { 0 }
}

fn with_line_end(text: &str, range: Range<usize>) -> Range<usize> {
    range.start..range.end + usize::from(text[range.end..].starts_with('\n'))
}

fn is_rust_path(target: &str) -> bool {
    let path = target.trim_matches('`').rsplit('@').next().unwrap_or_default().trim_end_matches(['(', ')', '!']);
    let path = path.split(['<', '#']).next().unwrap_or_default();
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|character| character.is_alphanumeric() || character == '_')
    };
    path.trim_start_matches("::").split("::").all(is_name)
}

fn is_doctest(info: &str) -> bool {
    let is_rust = |word: &str| {
        ["", "rust", "ignore", "no_run", "should_panic", "compile_fail"].contains(&word) || word.starts_with("edition")
    };
    info.split([',', ' ']).all(is_rust)
}

fn hidden_lines(text: &str, block: Range<usize>) -> Vec<Range<usize>> {
    let start = text[..block.start].rfind('\n').map_or(0, |newline| newline + 1);
    let lines = text[start..block.end].split_inclusive('\n').scan(start, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line.trim()))
    });
    lines.filter(|(_, line)| *line == "#" || line.starts_with("# ")).map(|(range, _)| range).collect()
}
