//! Bridges the syntax of kubectl's YAML 1.1 and that of our parser, which follows YAML 1.2.
//!
//! They differ in where a tab may stand, in unquoted values inside brackets, in comments and in a few escapes. One pass
//! finds the tokens as kubectl does. It refuses what only YAML 1.2 allows, and respells, byte for byte, what only
//! kubectl does. Every other mistake is left to the parser.

use std::borrow::Cow;
use std::collections::HashMap;

/// The parser sees this in place of a last character that it would take for punctuation.
pub const MASK: char = '_';
const QUOTE: &str = "put the value in quotes";

/// A document that means to the parser what the original means to kubectl. Every token keeps its offsets.
pub struct Respelled<'a> {
    pub text: Cow<'a, str>,
    /// The last characters that were masked in unquoted values, by the offsets at which those values end.
    pub masked: HashMap<usize, char>,
}

/// Something that kubectl cannot read, or reads in a way that nobody means.
pub struct Refusal {
    pub at: usize,
    pub message: &'static str,
    pub help: &'static str,
}

pub fn respell(text: &str) -> Result<Respelled<'_>, Refusal> {
    let mut lexer = Lexer { text: text.as_bytes().into(), may_start_key: true, ..Lexer::default() };
    while lexer.skip_separation()? {
        lexer.skip_token()?;
    }
    let text = match lexer.text {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    };
    Ok(Respelled { text, masked: lexer.masked })
}

#[derive(Default)]
struct Lexer<'a> {
    text: Cow<'a, [u8]>,
    masked: HashMap<usize, char>,
    at: usize,
    line_start: usize,
    /// How many brackets and braces are open.
    flow_depth: usize,
    /// The columns of the open lists and maps that are written without brackets.
    indents: Vec<usize>,
    /// The next token may start a key, so what stands before it is indentation.
    may_start_key: bool,
    /// The offset of the latest token outside brackets that a `:` on its line would make a key.
    key_start: Option<usize>,
    /// The previous token ended with a quote or a bracket, so a `:` after it needs no space.
    is_after_delimiter: bool,
}

type Skipped<T = ()> = Result<T, Refusal>;

impl Lexer<'_> {
    /// Skips spaces, line breaks and comments. Returns whether a token follows.
    fn skip_separation(&mut self) -> Skipped<bool> {
        loop {
            match self.peek(0) {
                None => return Ok(false),
                Some(b'\t') if self.may_start_key && self.flow_depth == 0 => return self.refuse_tab(),
                Some(b' ' | b'\t') => self.skip_as_space(),
                Some(b'#') => self.skip_comment(),
                Some(b'\r' | b'\n') => {
                    self.may_start_key |= self.flow_depth == 0;
                    self.advance();
                }
                Some(_) => return Ok(true),
            }
        }
    }

    fn skip_token(&mut self) -> Skipped {
        let (column, in_flow, stands_alone) = (self.column(), self.flow_depth > 0, self.is_blank(1));
        while !in_flow && self.indents.pop_if(|indent| *indent > column).is_some() {}
        let first = self.text[self.at];
        let is_after_delimiter = std::mem::replace(&mut self.is_after_delimiter, b"\"']}".contains(&first));
        match first {
            b'?' if in_flow && !stands_alone => {
                return self.refuse("kubectl takes this `?` for the start of a key", QUOTE);
            }
            b':' if in_flow && !stands_alone && !is_after_delimiter => {
                return self.refuse("inside brackets, kubectl cannot read a value that starts with `:`", QUOTE);
            }
            b'-' | b'?' if stands_alone => self.open_block(column, true),
            b':' if in_flow || stands_alone => match self.key_start.take_if(|_| !in_flow) {
                Some(key) if key >= self.line_start => self.open_block(key - self.line_start, false),
                _ => self.open_block(column, true),
            },
            b']' | b'}' => (self.flow_depth, self.may_start_key) = (self.flow_depth.saturating_sub(1), false),
            b',' => {}
            b'|' | b'>' if !in_flow => return self.skip_block_scalar(),
            _ => return self.skip_node_start(first),
        }
        self.advance();
        Ok(())
    }

    fn open_block(&mut self, column: usize, may_start_key: bool) {
        if self.flow_depth == 0 {
            self.indents.extend((column >= self.content_indent()).then_some(column));
            (self.key_start, self.may_start_key) = (None, may_start_key);
        }
    }

    /// Skips a token with which a key can start.
    fn skip_node_start(&mut self, first: u8) -> Skipped {
        if std::mem::take(&mut self.may_start_key) && self.flow_depth == 0 {
            self.key_start = Some(self.at);
        }
        match first {
            b'[' | b'{' => {
                self.flow_depth += 1;
                self.advance();
            }
            b'&' | b'*' => return self.skip_anchor(),
            b'!' => self.skip_while(|byte| !byte.is_ascii_whitespace()),
            b'"' | b'\'' => return self.skip_quoted(first),
            _ => return self.skip_plain(),
        }
        Ok(())
    }

    fn skip_anchor(&mut self) -> Skipped {
        self.advance();
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        if self.is_blank(0) || b",]}".contains(&self.text[self.at]) {
            return Ok(());
        }
        self.refuse(
            "the name of an anchor has only letters, digits, `_` and `-`",
            "put a space after the name, or quote a value that starts with `*` or `&`",
        )
    }

    fn skip_quoted(&mut self, quote: u8) -> Skipped {
        self.advance();
        while let Some(byte) = self.peek(0) {
            match (byte, &self.text[self.at + 1..]) {
                (b'\'', [b'\'', ..]) if quote == b'\'' => self.advance(),
                _ if byte == quote => break,
                (b'\\', [b'/', ..]) if quote == b'"' => {
                    return self.refuse("kubectl does not know the escape `\\/`", "write `/`");
                }
                (b'\\', [b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..]) if quote == b'"' => {
                    return self.refuse("kubectl does not join surrogates in YAML", "write the character itself");
                }
                (b'\\', [b'"' | b'\\', ..]) if quote == b'"' => self.advance(),
                (b'\r' | b'\n', _) => {
                    self.advance();
                    while matches!(self.peek(0), Some(b' ' | b'\t')) {
                        self.skip_as_space();
                    }
                    continue;
                }
                _ => {}
            }
            self.advance();
        }
        self.advance();
        Ok(())
    }

    /// Skips an unquoted value, which can go on over several lines, and the spaces after it.
    fn skip_plain(&mut self) -> Skipped {
        let in_flow = self.flow_depth > 0;
        let mut end = self.at;
        loop {
            let word = self.at;
            while !(self.is_blank(0) || self.is_indicator_after_plain()) {
                self.advance();
            }
            if self.at == word {
                break;
            }
            (end, self.may_start_key) = (self.at, false);
            self.skip_folded_space()?;
            if self.peek(0) == Some(b'#') || (!in_flow && self.column() < self.content_indent()) {
                break;
            }
        }
        match (self.text[end - 1], self.peek(0)) {
            _ if !in_flow => {}
            (_, Some(b'?')) => return self.refuse("inside brackets, kubectl ends an unquoted value at `?`", QUOTE),
            (b':', Some(b'[' | b'{')) => return self.refuse("kubectl needs a space after this `:`", "add one"),
            (last @ (b':' | b'-'), _) => {
                self.text.to_mut()[end - 1] = MASK as u8;
                self.masked.insert(end, last.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn is_indicator_after_plain(&self) -> bool {
        let byte = self.text[self.at];
        (byte == b':' && self.is_blank(1)) || (self.flow_depth > 0 && b",?[]{}".contains(&byte))
    }

    /// Skips the space after a word of an unquoted value.
    fn skip_folded_space(&mut self) -> Skipped {
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) = self.peek(0) {
            self.may_start_key |= byte == b'\r' || byte == b'\n';
            match byte {
                b'\t' if self.may_start_key && self.column() < self.content_indent() => return self.refuse_tab(),
                b'\t' if self.may_start_key => self.skip_as_space(),
                _ => self.advance(),
            }
        }
        Ok(())
    }

    fn skip_block_scalar(&mut self) -> Skipped {
        self.advance();
        let mut indent = None;
        while let Some(indicator @ (b'+' | b'-' | b'1'..=b'9')) = self.peek(0) {
            if indicator.is_ascii_digit() {
                indent = Some(self.indents.last().unwrap_or(&0) + usize::from(indicator - b'0'));
            }
            self.advance();
        }
        while matches!(self.peek(0), Some(b' ' | b'\t')) {
            self.skip_as_space();
        }
        if self.peek(0) == Some(b'#') {
            self.skip_comment();
        }
        self.skip_line();
        let widest = self.skip_indentation(indent)?;
        let indent = indent.unwrap_or(widest.max(self.content_indent()).max(1));
        while self.column() == indent && self.peek(0).is_some() {
            self.skip_line();
            self.skip_indentation(Some(indent))?;
        }
        (self.key_start, self.may_start_key) = (None, true);
        Ok(())
    }

    /// Skips the empty lines of a block scalar and the indentation after them. Returns the widest indentation.
    fn skip_indentation(&mut self, indent: Option<usize>) -> Skipped<usize> {
        let mut widest = 0;
        loop {
            let is_indentation = indent.is_none_or(|indent| self.column() < indent);
            match self.peek(0) {
                Some(b'\t') if is_indentation => return self.refuse_tab(),
                Some(b' ') if is_indentation => widest = widest.max(self.column() + 1),
                Some(b'\r' | b'\n') => {}
                _ => return Ok(widest),
            }
            self.advance();
        }
    }

    /// YAML 1.2 wants a space before a comment, so the parser sees none at all where that is missing.
    fn skip_comment(&mut self) {
        let start = self.at;
        self.skip_line();
        if start > 0 && !self.text[start - 1].is_ascii_whitespace() {
            self.text.to_mut()[start..self.at].fill(b' ');
        }
    }

    fn skip_as_space(&mut self) {
        if self.text[self.at] == b'\t' {
            self.text.to_mut()[self.at] = b' ';
        }
        self.advance();
    }

    fn skip_line(&mut self) {
        self.skip_while(|byte| byte != b'\r' && byte != b'\n');
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&is_skipped) {
            self.advance();
        }
    }

    fn advance(&mut self) {
        if matches!(self.peek(0), Some(b'\r' | b'\n')) {
            self.line_start = self.at + 1;
        }
        self.at = self.text.len().min(self.at + 1);
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.get(self.at + ahead).copied()
    }

    fn is_blank(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), None | Some(b' ' | b'\t' | b'\r' | b'\n'))
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    /// Returns the least column at which a value of the innermost list or map goes on.
    fn content_indent(&self) -> usize {
        self.indents.last().map_or(0, |indent| indent + 1)
    }

    fn refuse_tab<T>(&self) -> Skipped<T> {
        self.refuse("kubectl takes this tab for indentation, which must be spaces", "replace the tab with spaces")
    }

    fn refuse<T>(&self, message: &'static str, help: &'static str) -> Skipped<T> {
        Err(Refusal { at: self.at, message, help })
    }
}
