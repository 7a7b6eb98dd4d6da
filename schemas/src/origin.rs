//! Positions in the caller's source files.

use std::collections::BTreeMap;
use std::ops::Range;

/// A position in one of the caller's sources, as a range of bytes. The default is an unknown position.
///
/// This crate copies origins from a CRD into its findings, so that the caller can show a line of Rust or YAML.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Origin {
    /// The caller's number for the source. Zero means that the position is unknown.
    pub source: u32,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Origin {
    /// Makes the origin of `bytes` in `source`. An offset beyond `u32::MAX` is clamped.
    pub fn new(source: u32, bytes: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { source, start: narrow(bytes.start), end: narrow(bytes.end) }
    }

    /// Returns whether the origin is in a source.
    pub fn is_known(self) -> bool {
        self.source != 0
    }

    /// Returns this origin if it is known, or else `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        if self.is_known() { self } else { fallback }
    }

    /// Returns the range of bytes in the source.
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The positions of a node's keywords, by their names in JSON, such as `pattern` or `default`.
pub type KeywordOrigins = BTreeMap<&'static str, Origin>;
