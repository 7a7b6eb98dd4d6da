//! Embeds users' text in generated Markdown.
//!
//! A doc comment is parsed and rewritten in a subset of Markdown, so it cannot leave its table cell, add a
//! heading or HTML, or hold a dead link.

mod parse;
#[cfg(test)]
mod tests;

use self::parse::{Block, parse};

/// A line break that a table cell can hold.
pub const BREAK: &str = "<br />";

/// Escapes plain text, and puts it on one line.
pub fn text(plain: &str) -> String {
    let mut escaped = String::with_capacity(plain.len());
    for (at, character) in plain.char_indices() {
        let (before, after) = (&plain[..at], &plain[at + character.len_utf8()..]);
        let is_word = |character: char| character.is_alphanumeric();
        match character {
            '_' if before.ends_with(is_word) && after.starts_with(is_word) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '{' => escaped.extend(['\\', character]),
            '<' => escaped.push_str("&lt;"),
            '&' if !after.starts_with([' ', '&']) => escaped.push_str("&amp;"),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Wraps plain text in a code span.
pub fn code(plain: &str) -> String {
    let plain = if plain.is_empty() { " ".into() } else { plain.replace(char::is_control, " ") };
    let ticks = "`".repeat(longest_tick_run(&plain) + 1);
    let pad = if plain.starts_with('`') || plain.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{plain}{pad}{ticks}")
}

/// Wraps plain text in a fenced code block, with no newline after it.
pub fn fenced(language: &str, plain: &str) -> String {
    let fence = "`".repeat(longest_tick_run(plain).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", plain.trim_end())
}

fn longest_tick_run(plain: &str) -> usize {
    plain.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

/// Escapes one line of Markdown for a table cell.
pub fn cell(line: &str) -> String {
    line.replace('|', "\\|")
}

/// Escapes one line of Markdown so that it can start a paragraph or a list item.
pub fn paragraph(line: &str) -> String {
    let line = line.trim();
    let digits = line.len() - line.trim_start_matches(|character: char| character.is_ascii_digit()).len();
    let (number, rest) = line.split_at(digits);
    let starts_block = match digits {
        0 => rest.starts_with(['#', '>', '-', '+', '=', '|']),
        _ => rest.starts_with(". ") || rest.starts_with(") ") || rest == "." || rest == ")",
    };
    if starts_block { format!("{number}\\{rest}") } else { line.to_owned() }
}

/// Renders a doc comment as paragraphs, lists, tables and code blocks.
pub fn blocks(docs: &str) -> String {
    let mut written = String::new();
    let mut previous: Option<&Block> = None;
    let parsed = parse(docs);
    for block in &parsed {
        written += match (previous.replace(block), block) {
            (None, _) => "",
            (Some(Block::Item { .. }), Block::Item { .. }) | (_, Block::Row { is_head: false, .. }) => "\n",
            _ => "\n\n",
        };
        written += &match block {
            Block::Paragraph(line) => paragraph(line),
            Block::Item { indent, marker, line } => format!("{:indent$}{marker} {}", "", paragraph(line)),
            Block::Code { language, text } => fenced(language, text),
            Block::Row { cells, is_head } => {
                let row = format!("| {} |", cells.iter().map(|line| cell(line)).collect::<Vec<_>>().join(" | "));
                if *is_head { format!("{row}\n{}|", "|---".repeat(cells.len())) } else { row }
            }
        };
    }
    written
}

/// Renders a doc comment on one line, with a [`BREAK`] between its blocks.
pub fn line(docs: &str) -> String {
    let lines = parse(docs).into_iter().map(|block| match block {
        Block::Paragraph(line) => line,
        Block::Item { marker, line, .. } => format!("{} {line}", if marker == "-" { "•" } else { &marker }),
        Block::Code { text, .. } => {
            text.lines().filter(|line| !line.is_empty()).map(code).collect::<Vec<_>>().join(BREAK)
        }
        Block::Row { cells, .. } => cells.join(" · "),
    });
    lines.collect::<Vec<_>>().join(BREAK)
}

/// Renders the first paragraph of a doc comment on one line.
pub fn summary(docs: &str) -> String {
    match parse(docs).into_iter().next() {
        Some(Block::Paragraph(line)) => line,
        _ => String::new(),
    }
}

/// Percent-encodes a link's URL; `None` unless it is a web or mail URL. Other links, such as rustdoc's, would be dead.
pub fn web_address(url: &str) -> Option<String> {
    let encode = |character: char| match character {
        '(' | ')' | '<' | '>' | '|' | '\\' | '`' | '"' | '\0'..=' ' => format!("%{:02X}", u32::from(character)),
        _ => character.into(),
    };
    ["https://", "http://", "mailto:"]
        .iter()
        .any(|scheme| url.starts_with(scheme))
        .then(|| url.chars().map(encode).collect())
}
