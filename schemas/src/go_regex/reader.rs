//! A cursor in a pattern, which reads its tokens.

use super::{Error, ErrorKind};
use crate::{go_text, scan};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub rest: &'a str,
    /// The length of the pattern after its last `:]`. A `[:` in that part needs no search for its end.
    after_last_posix: usize,
}

impl<'a> Reader<'a> {
    pub fn new(pattern: &'a str) -> Self {
        Self { rest: pattern, after_last_posix: pattern.len() - pattern.rfind(":]").map_or(0, |at| at + 2) }
    }

    pub fn next(&mut self) -> Option<char> {
        scan::take_char(&mut self.rest)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        scan::eat(&mut self.rest, prefix)
    }

    /// Reads the name in `[:name:]`, if that comes next.
    pub fn posix_name(&mut self) -> Option<&'a str> {
        let inside = self.rest.strip_prefix("[:").filter(|inside| inside.len() > self.after_last_posix)?;
        let name;
        (name, self.rest) = inside.split_once(":]")?;
        Some(name)
    }

    /// Reads the text up to `end`, and skips `end`.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    /// Makes an error about the text that was read since `start`.
    pub fn error_since(self, start: Self, kind: ErrorKind) -> Error {
        Error::new(kind, &start.rest[..start.rest.len() - self.rest.len()])
    }

    /// Reads the bounds of `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal, and is left unread.
    pub fn counts(&mut self) -> Option<(u64, Option<u64>)> {
        let mut ahead = Self { rest: self.rest.strip_prefix('{')?, ..*self };
        let min = ahead.count()?;
        let max = if ahead.eat(",") { ahead.count() } else { Some(min) };
        ahead.eat("}").then(|| *self = ahead)?;
        Some((min, max))
    }

    fn count(&mut self) -> Option<u64> {
        let mut rest = self.rest;
        let digits = scan::take_digits(&mut rest);
        if digits.is_empty() || (digits.len() > 1 && digits.starts_with('0')) {
            return None;
        }
        self.rest = rest;
        Some(digits.parse().unwrap_or(u64::MAX))
    }

    /// Reads a plain or escaped character. The result is a number, because Go lets an escape name a surrogate.
    pub fn code_point(&mut self) -> Result<u32, Error> {
        let start = *self;
        if !self.eat("\\") {
            return Ok(self.next().map_or(0, u32::from));
        }
        let code = match self.next().ok_or(Error::new(ErrorKind::TrailingBackslash, ""))? {
            first @ '0'..='7' => self.octal(first),
            'x' => self.hexadecimal(),
            // `\b` is a word boundary, and no backspace even in a class.
            letter if letter != 'b' && letter.is_ascii_lowercase() => go_text::control_of(letter).map(u32::from),
            other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
        };
        code.ok_or_else(|| self.error_since(start, ErrorKind::Escape))
    }

    fn octal(&mut self, first: char) -> Option<u32> {
        let (more, rest) = self.rest.split_at(self.rest.chars().take(2).take_while(|c| c.is_digit(8)).count());
        self.rest = rest;
        // A lone `\1` would be a back-reference.
        (first == '0' || !more.is_empty()).then(|| u32::from_str_radix(&format!("{first}{more}"), 8).ok())?
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        if !self.eat("{") {
            let (high, low) = (self.next()?, self.next()?);
            return Some(high.to_digit(16)? * 16 + low.to_digit(16)?);
        }
        let mut code = self.next()?.to_digit(16)?;
        while !self.eat("}") {
            code = Some(code * 16 + self.next()?.to_digit(16)?).filter(|code| *code <= char::MAX.into())?;
        }
        Some(code)
    }
}
