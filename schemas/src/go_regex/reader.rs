//! A place in a pattern, and the tokens that can start there.

use super::{Error, Problem};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to `end`, which is consumed too.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    /// An error about what was read since `start`.
    pub fn error_since(self, start: Self, problem: Problem) -> Error {
        Error::new(problem, &start.rest[..start.rest.len() - self.rest.len()])
    }

    /// The bounds of `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal, and is left unread.
    pub fn counts(&mut self) -> Option<(u64, Option<u64>)> {
        let mut ahead = *self;
        ahead.eat("{").then_some(())?;
        let min = ahead.count()?;
        let max = if ahead.eat(",") { ahead.count() } else { Some(min) };
        ahead.eat("}").then(|| *self = ahead)?;
        Some((min, max))
    }

    fn count(&mut self) -> Option<u64> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() || (digits.len() > 1 && digits.starts_with('0')) {
            return None;
        }
        self.rest = rest;
        Some(digits.parse().unwrap_or(u64::MAX))
    }

    /// A character, plain or escaped. It is a number because Go lets an escape name a surrogate.
    pub fn code_point(&mut self) -> Result<u32, Error> {
        let start = *self;
        if !self.eat("\\") {
            return Ok(self.next().map_or(0, u32::from));
        }
        let code = match self.next().ok_or(Error::new(Problem::TrailingBackslash, ""))? {
            first @ '0'..='7' => self.octal(first),
            'x' => self.hexadecimal(),
            'a' => Some(0x07),
            't' => Some(0x09),
            'n' => Some(0x0a),
            'v' => Some(0x0b),
            'f' => Some(0x0c),
            'r' => Some(0x0d),
            other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
        };
        code.ok_or_else(|| self.error_since(start, Problem::Escape))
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
