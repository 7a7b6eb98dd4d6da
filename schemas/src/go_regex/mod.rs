//! Patterns with the syntax and meaning of Go's `regexp`.
//!
//! The `regex` crate is a close relative, but each accepts what the other refuses, and `\d`, `\w`, `\s` and `\b` are
//! ASCII only in Go. So a pattern is read by Go's rules and then written out in terms that leave no room to differ.

mod classes;
mod reader;
#[cfg(test)]
mod tests;
mod translate;

use std::fmt;

use regex::{Regex, RegexBuilder};

/// Go's limit on the depth of a pattern.
const MAX_HEIGHT: u32 = 1000;
/// The memory that one matcher may take.
const MAX_MATCHER_BYTES: usize = 512 << 20;

/// Whether Go accepts `pattern`. This builds no matcher, so it is cheap.
pub fn check(pattern: &str) -> Result<(), Error> {
    translate::translate(pattern).map(drop)
}

/// A compiled pattern. Clones share the matcher.
#[derive(Clone, Debug)]
pub struct GoRegex(Regex);

impl GoRegex {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        RegexBuilder::new(&translate::translate(pattern)?)
            .nest_limit(4 * MAX_HEIGHT)
            .size_limit(MAX_MATCHER_BYTES)
            .build()
            .map(Self)
            .map_err(|_| Error::new(Problem::TooLarge, pattern))
    }

    /// Whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// The successive matches in `text`, which do not overlap.
    pub fn find_all<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0.find_iter(text).map(|found| found.as_str())
    }
}

/// Why Go refuses a pattern. It displays in Go's words.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Error {
    problem: Problem,
    /// The part of the pattern at fault.
    excerpt: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Problem {
    ClassRange,
    Escape,
    GroupName,
    GroupSyntax,
    MissingBracket,
    MissingParen,
    NestedRepeat,
    NothingToRepeat,
    RepeatCount,
    TooDeep,
    TooLarge,
    TrailingBackslash,
    UnexpectedParen,
}

impl Error {
    fn new(problem: Problem, excerpt: &str) -> Self {
        Self { problem, excerpt: excerpt.to_owned() }
    }

    /// The way out, for habits that come from other dialects.
    pub fn help(&self) -> Option<&'static str> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| self.excerpt.starts_with(prefix));
        Some(match self.problem {
            Problem::GroupSyntax | Problem::GroupName if starts(&["(?=", "(?!", "(?<=", "(?<!"]) => {
                "Go's RE2 has no look-around; say the second condition in a CEL rule, as in `!self.matches('..')`"
            }
            Problem::GroupSyntax => "Go's RE2 has the flags `i`, `m`, `s` and `U`",
            Problem::Escape if starts(&["\\u", "\\U"]) => "write a code point as `\\x{41}`",
            Problem::Escape if starts(&["\\Z"]) => "write the end of the text as `$` or `\\z`",
            Problem::Escape if self.excerpt.ends_with(|c: char| c.is_ascii_digit()) && self.excerpt.len() == 2 => {
                "Go's RE2 has no back-references"
            }
            Problem::ClassRange if starts(&["\\p", "\\P"]) => {
                "Go's RE2 knows general categories, as in `\\p{Lu}`, and scripts, as in `\\p{Greek}`"
            }
            Problem::RepeatCount => {
                "a count is at most 1000, and nested counts multiply; use `*` or `+` and limit the length instead"
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problem = match self.problem {
            Problem::ClassRange => "invalid character class range",
            Problem::Escape => "invalid escape sequence",
            Problem::GroupName => "invalid named capture",
            Problem::GroupSyntax => "invalid or unsupported Perl syntax",
            Problem::MissingBracket => "missing closing ]",
            Problem::MissingParen => "missing closing )",
            Problem::NestedRepeat => "invalid nested repetition operator",
            Problem::NothingToRepeat => "missing argument to repetition operator",
            Problem::RepeatCount => "invalid repeat count",
            Problem::TooDeep => "expression nests too deeply",
            Problem::TooLarge => "expression too large",
            Problem::TrailingBackslash => "trailing backslash at end of expression",
            Problem::UnexpectedParen => "unexpected )",
        };
        write!(f, "error parsing regexp: {problem}: `{}`", self.excerpt)
    }
}

impl std::error::Error for Error {}
