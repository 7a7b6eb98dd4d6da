//! Translates Go's syntax into that of the `regex` crate.

use std::mem;

use super::reader::Reader;
use super::{Error, ErrorKind, MAX_HEIGHT, classes};

/// Go's limit on a repeat count, and on the product of nested ones.
const MAX_COPIES: u64 = 1000;
/// Go's limit on the instructions that a pattern compiles to.
const MAX_INSTRUCTIONS: u64 = (128 << 20) / 40;

pub(super) fn translate(pattern: &str) -> Result<Piece, Error> {
    let mut translator = Translator { pattern, reader: Reader::new(pattern), group: Group::default(), outer: vec![] };
    while !translator.reader.rest.is_empty() {
        if !translator.repeat()? {
            translator.token()?;
        }
    }
    if !translator.outer.is_empty() {
        return Err(Error::new(ErrorKind::MissingParen, pattern));
    }
    translator.group.close().within_limits(pattern)
}

/// A translated subexpression, with the measures that Go limits.
pub(super) struct Piece {
    pub text: String,
    height: u32,
    pub instructions: u64,
    copies: u64,
    /// The characters and classes of the matcher, with repeats written out and a wide class counted as many.
    weight: u64,
}

impl Piece {
    /// Returns the steps for building the matcher.
    pub fn building_steps(&self) -> usize {
        usize::try_from((self.instructions + self.weight) * 50).unwrap_or(usize::MAX)
    }

    fn join(mut pieces: Vec<Self>, separator: &str) -> Self {
        if pieces.len() == 1 {
            return pieces.remove(0);
        }
        let texts: Vec<&str> = pieces.iter().map(|piece| piece.text.as_str()).collect();
        Self {
            text: format!("(?:{})", texts.join(separator)),
            height: 1 + pieces.iter().map(|piece| piece.height).max().unwrap_or(0),
            instructions: pieces.iter().map(|piece| piece.instructions).sum(),
            copies: pieces.iter().map(|piece| piece.copies).max().unwrap_or(1),
            weight: pieces.iter().map(|piece| piece.weight).sum(),
        }
    }

    fn within_limits(self, pattern: &str) -> Result<Self, Error> {
        match self {
            _ if self.instructions > MAX_INSTRUCTIONS => Err(Error::too_large(pattern)),
            _ if self.height > MAX_HEIGHT => Err(Error::new(ErrorKind::TooDeep, pattern)),
            _ => Ok(self),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

#[derive(Default)]
struct Group {
    flags: Flags,
    captures: bool,
    branches: Vec<Piece>,
    sequence: Vec<Piece>,
}

impl Group {
    fn end_branch(&mut self) {
        self.branches.push(Piece::join(mem::take(&mut self.sequence), ""));
    }

    fn close(mut self) -> Piece {
        self.end_branch();
        let piece = Piece::join(self.branches, "|");
        Piece { height: piece.height + u32::from(self.captures), ..piece }
    }
}

struct Translator<'a> {
    pattern: &'a str,
    reader: Reader<'a>,
    group: Group,
    outer: Vec<Group>,
}

impl Translator<'_> {
    fn token(&mut self) -> Result<(), Error> {
        let flags = self.group.flags;
        let fixed = [
            ("^", if flags.multi_line { "(?m:^)" } else { "^" }),
            ("$", if flags.multi_line { "(?m:$)" } else { "$" }),
            (".", if flags.dot_matches_newline { "(?s:.)" } else { "." }),
            (r"\A", "^"),
            (r"\z", "$"),
            (r"\b", r"(?-u:\b)"),
            (r"\B", r"(?-u:\B)"),
        ];
        if let Some((_, text)) = fixed.into_iter().find(|(token, _)| self.reader.eat(token)) {
            self.push(text.to_owned());
        } else if self.reader.rest.starts_with('(') {
            self.open()?;
        } else if self.reader.eat(")") {
            let outer = self.outer.pop().ok_or_else(|| Error::new(ErrorKind::UnexpectedParen, self.pattern))?;
            let piece = mem::replace(&mut self.group, outer).close().within_limits(self.pattern)?;
            self.group.sequence.push(piece);
        } else if self.reader.eat("|") {
            self.group.end_branch();
        } else if self.reader.eat(r"\Q") {
            let quoted = self.reader.until(r"\E").unwrap_or_else(|| mem::take(&mut self.reader.rest));
            for plain in quoted.chars() {
                self.push(classes::literal(plain.into()));
            }
        } else {
            let text = match classes::escaped(&mut self.reader) {
                Some(class) => class?,
                None if self.reader.rest.starts_with('[') => classes::bracketed(&mut self.reader)?,
                None => classes::literal(self.reader.code_point()?),
            };
            self.push(text);
        }
        Ok(())
    }

    fn push(&mut self, text: String) {
        let weight = classes::weight(&text, self.group.flags.ignore_case);
        let text = if self.group.flags.ignore_case { format!("(?i:{text})") } else { text };
        self.group.sequence.push(Piece { text, height: 1, instructions: 1, copies: 1, weight });
    }

    fn open(&mut self) -> Result<(), Error> {
        let start = self.reader;
        let (mut flags, mut captures) = (self.group.flags, true);
        if self.reader.eat("(?P<") || self.reader.eat("(?<") {
            let name = self.reader.until(">").ok_or_else(|| Error::new(ErrorKind::GroupName, start.rest))?;
            if name.is_empty() || !name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric()) {
                return Err(self.reader.error_since(start, ErrorKind::GroupName));
            }
        } else if self.reader.eat("(?") {
            let end = self.flags(&mut flags).ok_or_else(|| self.reader.error_since(start, ErrorKind::GroupSyntax))?;
            if end == ')' {
                self.group.flags = flags;
                return Ok(());
            }
            captures = false;
        } else {
            self.reader.next();
        }
        self.outer.push(mem::replace(&mut self.group, Group { flags, captures, ..Group::default() }));
        Ok(())
    }

    /// Reads flags such as `i-s:`, and returns the last character.
    fn flags(&mut self, flags: &mut Flags) -> Option<char> {
        let (mut on, mut previous) = (true, '?');
        loop {
            let letter = self.reader.next()?;
            match letter {
                'i' => flags.ignore_case = on,
                'm' => flags.multi_line = on,
                's' => flags.dot_matches_newline = on,
                'U' => flags.lazy = on,
                '-' if on => on = false,
                ':' | ')' if previous != '-' => return Some(letter),
                _ => return None,
            }
            previous = letter;
        }
    }

    /// Applies a repetition operator, if one comes next.
    fn repeat(&mut self) -> Result<bool, Error> {
        let start = self.reader;
        let Some((min, max, lazy)) = self.repetition()? else { return Ok(false) };
        let piece =
            self.group.sequence.pop().ok_or_else(|| self.reader.error_since(start, ErrorKind::NothingToRepeat))?;
        let times = max.unwrap_or(min.max(1));
        let copies = piece.copies * times;
        if copies > MAX_COPIES {
            return Err(self.reader.error_since(start, ErrorKind::RepeatCount));
        }
        if self.repetition()?.is_some() {
            return Err(self.reader.error_since(start, ErrorKind::NestedRepeat));
        }
        let max_text = max.map(|max| max.to_string()).unwrap_or_default();
        let repeated = Piece {
            text: format!("(?:{}{{{min},{max_text}}}{})", piece.text, if lazy { "?" } else { "" }),
            height: piece.height + 1,
            instructions: piece.instructions * times + (times - min).max(1),
            copies: copies.max(1),
            weight: piece.weight * times.max(1),
        };
        self.group.sequence.push(repeated.within_limits(self.pattern)?);
        Ok(true)
    }

    /// Reads a repetition operator: its bounds, and whether it is lazy.
    fn repetition(&mut self) -> Result<Option<(u64, Option<u64>, bool)>, Error> {
        let start = self.reader;
        let signs = [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))];
        let sign = signs.into_iter().find(|(sign, _)| self.reader.eat(sign)).map(|(_, bounds)| bounds);
        let Some((min, max)) = sign.or_else(|| self.reader.counts()) else { return Ok(None) };
        if !(min..=MAX_COPIES).contains(&max.unwrap_or(min)) {
            return Err(self.reader.error_since(start, ErrorKind::RepeatCount));
        }
        Ok(Some((min, max, self.reader.eat("?") != self.group.flags.lazy)))
    }
}
