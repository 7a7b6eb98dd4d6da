use std::fmt;

/// Why Go refuses a pattern. It displays in Go's words.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Error {
    pub(super) problem: Problem,
    /// The part of the pattern at fault.
    excerpt: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Problem {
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
    pub(super) fn new(problem: Problem, excerpt: &str) -> Self {
        Self { problem, excerpt: excerpt.to_owned() }
    }

    pub(super) fn too_large(pattern: &str) -> Self {
        Self::new(Problem::TooLarge, pattern)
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
