//! Patterns with the syntax and meaning of Go's `regexp`.
//!
//! The `regex` crate is a close relative, but each accepts what the other refuses, and `\d`, `\w`, `\s` and `\b` are
//! ASCII only in Go. So a pattern is read by Go's rules and then written out in terms that leave no room to differ.

mod cache;
mod classes;
mod error;
mod reader;
mod releases;
#[cfg(test)]
mod tests;
mod translate;

use regex::{Regex, RegexBuilder};

pub(crate) use self::cache::matcher;
pub use self::error::Error;
use self::error::ErrorKind;
pub(crate) use self::releases::refused_part;
use self::translate::{Piece, translate};
use crate::budget::MAX_STEPS;

/// Go's limit on the depth of a pattern.
const MAX_HEIGHT: u32 = 1000;
/// The memory that one matcher may take.
const MAX_MATCHER_BYTES: usize = 512 << 20;

/// Checks that Go accepts `pattern`. This builds no matcher, so it is cheap.
pub fn check(pattern: &str) -> Result<(), Error> {
    translate(pattern).map(drop)
}

/// Returns the steps that [`check`] counts against a budget.
pub(crate) fn reading_steps(pattern: &str) -> usize {
    100 * pattern.len()
}

/// A compiled pattern. Clones share the matcher.
#[derive(Clone, Debug)]
pub struct GoRegex {
    regex: Regex,
    instructions: usize,
}

impl GoRegex {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let translation = translate(pattern)?;
        if translation.building_steps() > MAX_STEPS {
            return Err(Error::too_large(pattern));
        }
        Self::build(&translation, pattern)
    }

    fn build(translation: &Piece, pattern: &str) -> Result<Self, Error> {
        let regex = RegexBuilder::new(&translation.text)
            .nest_limit(4 * MAX_HEIGHT)
            .size_limit(MAX_MATCHER_BYTES)
            .build()
            .map_err(|_| Error::too_large(pattern))?;
        Ok(Self { regex, instructions: translation.instructions as usize })
    }

    /// Returns the steps for a search of `text`. At worst, each byte is tried against each instruction that it can
    /// reach.
    pub(crate) fn search_steps(&self, text: &str) -> usize {
        text.len().saturating_mul(1 + self.instructions.min(text.len()) / 2)
    }

    /// Returns whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// Returns the successive matches in `text`, which do not overlap.
    pub fn find_all<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.regex.find_iter(text).map(|found| found.as_str())
    }
}
