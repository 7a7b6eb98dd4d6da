//! Go's errors on a pattern.

use std::fmt;

/// The reason why Go refuses a pattern. It displays as Go's message.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Error {
    pub(super) kind: ErrorKind,
    /// The part of the pattern that has the error.
    excerpt: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum ErrorKind {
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
    pub(super) fn new(kind: ErrorKind, excerpt: &str) -> Self {
        Self { kind, excerpt: excerpt.to_owned() }
    }

    pub(super) fn too_large(pattern: &str) -> Self {
        Self::new(ErrorKind::TooLarge, pattern)
    }

    /// Returns a help text if the pattern uses the syntax of another dialect.
    pub fn help(&self) -> Option<&'static str> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| self.excerpt.starts_with(prefix));
        Some(match self.kind {
            ErrorKind::GroupSyntax | ErrorKind::GroupName if starts(&["(?=", "(?!", "(?<=", "(?<!"]) => {
                "Go's RE2 has no look-around; put the second condition in a CEL rule, as in `!self.matches('..')`"
            }
            ErrorKind::GroupSyntax => "Go's RE2 has the flags `i`, `m`, `s` and `U`",
            ErrorKind::Escape if starts(&["\\u", "\\U"]) => "write a code point as `\\x{41}`",
            ErrorKind::Escape if starts(&["\\Z"]) => "write the end of the text as `$` or `\\z`",
            ErrorKind::Escape if self.excerpt.ends_with(|c: char| c.is_ascii_digit()) && self.excerpt.len() == 2 => {
                "Go's RE2 has no back-references"
            }
            ErrorKind::ClassRange if starts(&["\\p", "\\P"]) => {
                "Go's RE2 knows general categories, as in `\\p{Lu}`, and scripts, as in `\\p{Greek}`"
            }
            ErrorKind::RepeatCount => {
                "a count is at most 1000, and nested counts multiply; use `*` or `+` and limit the length instead"
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            ErrorKind::ClassRange => "invalid character class range",
            ErrorKind::Escape => "invalid escape sequence",
            ErrorKind::GroupName => "invalid named capture",
            ErrorKind::GroupSyntax => "invalid or unsupported Perl syntax",
            ErrorKind::MissingBracket => "missing closing ]",
            ErrorKind::MissingParen => "missing closing )",
            ErrorKind::NestedRepeat => "invalid nested repetition operator",
            ErrorKind::NothingToRepeat => "missing argument to repetition operator",
            ErrorKind::RepeatCount => "invalid repeat count",
            ErrorKind::TooDeep => "expression nests too deeply",
            ErrorKind::TooLarge => "expression too large",
            ErrorKind::TrailingBackslash => "trailing backslash at end of expression",
            ErrorKind::UnexpectedParen => "unexpected )",
        };
        write!(f, "error parsing regexp: {kind}: `{}`", self.excerpt)
    }
}

impl std::error::Error for Error {}
