//! Splits an expression into tokens.

use std::fmt;

use super::Literal;
use crate::cel::problem::{Problem, Span};
use crate::go_text;
use crate::release::{Server, changes};

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "[", "]", "{", "}", "(", ")", ".", ",", "-", "!", "?", ":", "+", "*",
    "/", "%",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    /// A field's name that was in backticks.
    QuotedName(&'a str),
    Symbol(&'static str),
    /// The parser checks the range, which depends on a sign before the digits.
    Integer(u64),
    Literal(Literal),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(text) | Self::Symbol(text) => f.write_str(text),
            Self::QuotedName(name) => write!(f, "`{name}`"),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Literal(Literal::Null) => f.write_str("null"),
            Self::Literal(Literal::Bool(truth)) => write!(f, "{truth}"),
            Self::Literal(Literal::Int(number)) => write!(f, "{number}"),
            Self::Literal(Literal::Uint(number)) => write!(f, "{number}u"),
            Self::Literal(Literal::Double(number)) => write!(f, "{number:?}"),
            Self::Literal(Literal::String(text)) => write!(f, "{}", serde_json::Value::from(text.as_str())),
            Self::Literal(Literal::Bytes(bytes)) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Self::End => Ok(()),
        }
    }
}

/// Splits `source` into tokens. The last is `End`.
pub(super) fn tokens<'a>(source: &'a str, server: &Server) -> Result<Vec<(Token<'a>, Span)>, Problem> {
    let mut lexer = Lexer { source, server, start: 0, at: 0 };
    let mut tokens = Vec::new();
    while lexer.skip_blanks() {
        tokens.push((lexer.token()?, lexer.start..lexer.at));
    }
    tokens.push((Token::End, source.len()..source.len()));
    Ok(tokens)
}

struct Lexer<'a, 's> {
    source: &'a str,
    server: &'s Server,
    /// Where the current token starts.
    start: usize,
    at: usize,
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.at += next.len_utf8())
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|next| !test(next)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Takes one of `prefixes` and the digits after it, if there are any.
    fn digits_after(&mut self, prefixes: &[&str], radix: u32) -> Option<&'a str> {
        let is_digit = |next: char| next.is_digit(radix);
        let fits = |prefix: &&&str| self.rest().strip_prefix(**prefix).is_some_and(|rest| rest.starts_with(is_digit));
        self.at += prefixes.iter().find(fits)?.len();
        Some(self.take_while(is_digit))
    }

    fn problem(&self, message: &str) -> Problem {
        Problem::syntax(&(self.start..self.at), message)
    }

    /// Returns whether a token follows.
    fn skip_blanks(&mut self) -> bool {
        self.take_while(|next| next.is_ascii_whitespace());
        while self.eat("//") {
            self.take_while(|next| next != '\n');
            self.take_while(|next| next.is_ascii_whitespace());
        }
        self.start = self.at;
        !self.rest().is_empty()
    }

    fn token(&mut self) -> Result<Token<'a>, Problem> {
        if self.rest().strip_prefix('.').unwrap_or(self.rest()).starts_with(|next: char| next.is_ascii_digit()) {
            return self.number().ok_or_else(|| self.problem("the number is out of range"));
        }
        if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.eat(symbol)) {
            return Ok(Token::Symbol(symbol));
        }
        if self.rest().starts_with('`') && self.server.has(changes::QUOTED_FIELDS) {
            self.next();
            let name = self.take_while(|next| next.is_ascii_alphanumeric() || "_.-/ ".contains(next));
            let is_whole = !name.is_empty() && self.eat("`");
            return is_whole.then_some(Token::QuotedName(name)).ok_or_else(|| self.problem("this is no field name"));
        }
        let word = self.take_while(|next| next.is_ascii_alphanumeric() || next == '_');
        let prefix = self.rest().starts_with(['"', '\'']).then(|| word.to_ascii_lowercase());
        Ok(match (word, prefix.as_deref()) {
            (_, Some(prefix @ ("" | "r" | "b" | "br"))) => {
                Token::Literal(self.quoted(prefix.contains('r'), prefix.contains('b'))?)
            }
            ("", _) => return Err(self.stray()),
            ("in", _) => Token::Symbol("in"),
            ("null", _) => Token::Literal(Literal::Null),
            ("true" | "false", _) => Token::Literal(Literal::Bool(word == "true")),
            _ => Token::Name(word),
        })
    }

    fn stray(&mut self) -> Problem {
        let help = match self.next() {
            Some('=') => Some("compare with `==`"),
            Some('&') => Some("write `&&`"),
            Some('|') => Some("write `||`"),
            Some('`') => Some("in a field's name, write `-` as `__dash__`, `.` as `__dot__` and `/` as `__slash__`"),
            Some('‘' | '’' | '“' | '”') => Some("use straight quotes"),
            _ => None,
        };
        self.problem("CEL has no such character").help(help)
    }

    fn number(&mut self) -> Option<Token<'a>> {
        let magnitude = if let Some(digits) = self.digits_after(&["0x"], 16) {
            u64::from_str_radix(digits, 16)
        } else {
            let digits = self.take_while(|next| next.is_ascii_digit());
            let fraction = self.digits_after(&["."], 10);
            let exponent = self.digits_after(&["e", "E", "e+", "E+", "e-", "E-"], 10);
            if fraction.or(exponent).is_some() {
                let number: f64 = self.source[self.start..self.at].parse().ok()?;
                return number.is_finite().then_some(Token::Literal(Literal::Double(number)));
            }
            digits.parse()
        };
        let unsigned = self.eat("u") || self.eat("U");
        magnitude
            .ok()
            .map(|number| if unsigned { Token::Literal(Literal::Uint(number)) } else { Token::Integer(number) })
    }

    fn quoted(&mut self, raw: bool, binary: bool) -> Result<Literal, Problem> {
        let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| self.eat(quote)).unwrap_or_default();
        let mut bytes = Vec::new();
        while !self.eat(quote) {
            let next = self.next().filter(|next| quote.len() > 1 || !matches!(next, '\n' | '\r'));
            let plain = match next.ok_or_else(|| self.problem("the string is not closed"))? {
                '\\' if !raw => self.escape(binary)?,
                '\r' if self.rest().starts_with('\n') => continue,
                '\r' => '\n',
                plain => plain,
            };
            match u8::try_from(plain) {
                Ok(byte) if binary && next == Some('\\') => bytes.push(byte),
                _ => bytes.extend(plain.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        Ok(if binary { Literal::Bytes(bytes) } else { Literal::String(String::from_utf8_lossy(&bytes).into_owned()) })
    }

    fn escape(&mut self, binary: bool) -> Result<char, Problem> {
        let backslash = self.at - 1;
        let escaped = match self.next() {
            Some(same @ ('\\' | '\'' | '"' | '`' | '?')) => Some(same),
            Some('x' | 'X') => self.code(2, 16),
            Some('u') if !binary => self.code(4, 16),
            Some('U') if !binary => self.code(8, 16),
            Some('0'..='3') => {
                self.at -= 1;
                self.code(3, 8)
            }
            other => other.and_then(go_text::control_of),
        };
        escaped.ok_or_else(|| {
            Problem::syntax(&(backslash..self.at), "CEL has no such escape")
                .help(Some("double the backslash, or use a raw string, as in `r'\\d+'`"))
        })
    }

    fn code(&mut self, digits: usize, radix: u32) -> Option<char> {
        match (0..digits).try_fold(0, |code, _| Some(code * radix + self.next()?.to_digit(radix)?))? {
            0xd800..0xe000 if !self.server.has(changes::NO_SURROGATES) => Some(char::REPLACEMENT_CHARACTER),
            code => char::from_u32(code),
        }
    }
}
