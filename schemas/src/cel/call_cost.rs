//! How the cost of a call depends on its arguments. `cost` applies this to bounds, and `eval` to values.

use crate::Release;
use crate::release::Server;

/// The cost of making a list or a map.
pub(in crate::cel) const LIST_COST: u64 = 10;
pub(in crate::cel) const MAP_COST: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cel) enum CallCost {
    Unit,
    /// The call has this cost from a release on, and `Unit` before.
    Since(Release, &'static Self),
    /// The result has the size of the argument.
    Dyn,
    /// `?:` costs its condition and the costlier branch.
    Choice,
    /// Indexing a list or a map gives a value that still has its schema.
    Element,
    /// `==` costs what `Compare` does, but Kubernetes' own types have a fixed cost.
    Equal,
    /// A comparison reads the shorter operand.
    Compare,
    /// The call joins two strings, or two byte strings.
    Concatenate,
    /// The call joins two lists.
    Append,
    /// `in` reads each item of its second argument.
    Member,
    /// The call matches a string against a pattern.
    Match,
    /// The call costs what `Match` does, and its result is no longer than the string.
    Find,
    /// The call searches one string for another.
    Search,
    /// The call tests for a prefix or a suffix.
    Affix,
    /// The call reads its first argument.
    Scan,
    ScanTwice,
    /// The call reads its first argument, and returns a value of that size.
    Rewrite,
    /// The call parses a URL.
    Url,
    /// The call returns a part of a URL, with up to this many characters for each of the URL's.
    UrlPart(u64),
    Encode,
    Decode,
    Quote,
    Replace,
    Split,
    Join,
    /// The call reads each item of a list, or a whole string.
    Traverse,
    /// The call reads each item of what may be a list.
    Includes,
    /// The call compares each item of one list with each of the other, this many times.
    Sets(u64),
    /// The call tests whether a network contains an address or another network.
    Contain {
        network: bool,
    },
    /// The call checks a string against a named format.
    Validate,
    Slice,
    Range,
    Reverse,
    Flatten,
    Distinct,
    Sort,
}

impl CallCost {
    /// Returns the cost that `server` gives the call.
    pub fn on(self, server: &Server) -> Self {
        match self {
            Self::Since(release, cost) if server.has(release) => *cost,
            other => other,
        }
    }
}

/// The server works in floating point, and rounds up.
pub(in crate::cel) fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// Returns the cost of reading a text.
pub(in crate::cel) fn scan(size: u64) -> u64 {
    scaled(size, 0.1)
}

pub(in crate::cel) fn pattern_cost(text_size: u64, pattern_size: u64) -> u64 {
    scan(text_size.saturating_add(1)).saturating_mul(scaled(pattern_size, 0.25))
}

/// Returns the cost of each pair of items when a list is sorted.
pub(in crate::cel) fn pairwise_factor(of_text: bool) -> f64 {
    if of_text { 2.1 } else { 2.0 }
}
