//! Parses a doc comment into a flat list of blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{code, text, web_address};

/// A block of a doc comment. Its lines and cells are escaped inline Markdown.
pub enum Block {
    Paragraph(String),
    Item { indent: usize, marker: String, line: String },
    Code { language: String, text: String },
    Row { cells: Vec<String>, is_head: bool },
}

pub fn parse(docs: &str) -> Vec<Block> {
    let mut parser = BlockParser { source: docs, ..BlockParser::default() };
    for (event, range) in Parser::new_ext(docs, Options::ENABLE_TABLES).into_offset_iter() {
        parser.read(event, range);
    }
    parser.blocks
}

#[derive(Default)]
struct BlockParser<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    line: String,
    /// Text that is not yet escaped, since how to escape a character depends on its neighbours.
    plain: String,
    /// The closing markup of each open span.
    closers: Vec<String>,
    /// For each open list, the next number and the indentation of its items' content.
    lists: Vec<(Option<u64>, usize)>,
    /// The indentation and marker of an item whose first line is being read.
    item: Option<(usize, String)>,
    cells: Vec<String>,
    /// The language of the open code block.
    language: String,
}

impl BlockParser<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.open(tag, range),
            Event::End(tag) => self.close(tag),
            Event::Text(text) => {
                // In `^a\.b$`, the backslash belongs to the text.
                let before = self.source[..range.start].strip_suffix('\\');
                let is_escaped = before.is_some_and(|before| !opens_line(before)) && !self.plain.ends_with('\\');
                if is_escaped && text.starts_with(['.', '/', '-', '+', '?', '$', '^', '(', ')']) {
                    self.plain.push('\\');
                }
                self.plain += &text;
            }
            Event::Html(text) | Event::InlineHtml(text) => self.plain += &text,
            Event::Code(plain) => self.markup(&code(&plain)),
            Event::SoftBreak | Event::HardBreak => self.plain.push(' '),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag<'_>, range: Range<usize>) {
        match tag {
            Tag::Emphasis | Tag::Strong => {
                let width = if tag == Tag::Strong { 2 } else { 1 };
                // In `[a-z]*x[0-9]*`, the stars belong to the text.
                let is_markup = self.source[..range.start].chars().next_back().is_none_or(char::is_whitespace);
                let mark = if is_markup { "*".repeat(width) } else { text(&self.source[range][..width]) };
                self.span(&mark, mark.clone());
            }
            Tag::Link { dest_url: url, .. } | Tag::Image { dest_url: url, .. } => match web_address(&url) {
                Some(url) => self.span("[", format!("]({url})")),
                // In `[a-z]([a-z0-9]*)`, all of it is text.
                None if url.starts_with('[') => self.span("\\[", text(&format!("]({url})"))),
                None => self.span("", String::new()),
            },
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.end_line();
                self.language = info.chars().take_while(char::is_ascii_alphanumeric).collect();
            }
            Tag::List(first) => {
                self.end_line();
                self.lists.push((first, 0));
            }
            Tag::Item => {
                let indent = self.lists.iter().nth_back(1).map_or(0, |(_, indent)| *indent);
                if let Some((number, content)) = self.lists.last_mut() {
                    let marker = number.map_or("-".into(), |number| format!("{number}."));
                    (*number, *content) = (number.map(|number| number + 1), indent + marker.len() + 1);
                    self.item = Some((indent, marker));
                }
            }
            _ => self.end_line(),
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => {
                let closer = self.closers.pop().unwrap_or_default();
                self.markup(&closer);
            }
            TagEnd::Heading(_) => {
                let heading = self.take_line();
                self.line = if heading.is_empty() { heading } else { format!("**{heading}**") };
                self.end_line();
            }
            TagEnd::CodeBlock => {
                let (language, text) = (std::mem::take(&mut self.language), std::mem::take(&mut self.plain));
                self.blocks.push(Block::Code { language, text });
            }
            TagEnd::TableCell => {
                let cell = self.take_line();
                self.cells.push(cell);
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                self.blocks
                    .push(Block::Row { cells: std::mem::take(&mut self.cells), is_head: tag == TagEnd::TableHead });
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            _ => self.end_line(),
        }
    }

    fn span(&mut self, opener: &str, closer: String) {
        self.markup(opener);
        self.closers.push(closer);
    }

    fn markup(&mut self, markup: &str) {
        self.line += &text(&std::mem::take(&mut self.plain));
        // Without a space, `!` would turn a link into an image, and the backticks of two code spans would merge.
        if self.line.ends_with('!') && markup == "[" || self.line.ends_with('`') && markup.starts_with('`') {
            self.line.push(' ');
        }
        self.line += markup;
    }

    fn take_line(&mut self) -> String {
        self.markup("");
        std::mem::take(&mut self.line).trim().to_owned()
    }

    fn end_line(&mut self) {
        let line = self.take_line();
        if !line.is_empty() {
            self.blocks.push(match self.item.take() {
                Some((indent, marker)) => Block::Item { indent, marker, line },
                None => Block::Paragraph(line),
            });
        }
    }
}

/// Returns whether `before` ends where a block could start, so that a backslash after it keeps one from starting.
fn opens_line(before: &str) -> bool {
    let mut margin = before.chars().rev().take_while(|character| *character != '\n');
    margin.all(|character| character.is_ascii_digit() || " \t-*+.)".contains(character))
}
