use std::collections::BTreeMap;
use std::ops::Range;

/// Where something was written: a range of bytes in one of the caller's sources.
///
/// This crate never looks inside one. It hands it back in findings, so that the caller can show a Rust or a YAML line.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Origin {
    /// The caller's number for the source. Zero is no source.
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Origin {
    pub fn new(source: u32, bytes: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { source, start: narrow(bytes.start), end: narrow(bytes.end) }
    }

    pub fn is_known(self) -> bool {
        self.source != 0
    }

    /// This origin if it is known, else `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        if self.is_known() { self } else { fallback }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where single keywords of a node were written, by their JSON names, such as `pattern` or `default`.
pub type KeywordOrigins = BTreeMap<&'static str, Origin>;
