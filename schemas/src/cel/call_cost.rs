//! How the cost of a call follows from its arguments. `cost` applies this to bounds, and `eval` to values.

/// The cost of making a list or a map.
pub(in crate::cel) const LIST_COST: u64 = 10;
pub(in crate::cel) const MAP_COST: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cel) enum CallCost {
    Unit,
    /// Passes its argument's size on.
    Dyn,
    /// The condition and the dearer branch.
    Choice,
    /// Of a list or a map, which keeps its place in the schema.
    Element,
    /// Like `Compare`, but Kubernetes' own types have flat rates.
    Equal,
    /// Reads the shorter side.
    Compare,
    /// Of texts.
    Concatenate,
    /// Of lists.
    Append,
    /// Looks at each item of the second argument.
    Member,
    /// A text against a pattern.
    Match,
    /// Like `Match`, with a result no longer than the text.
    Find,
    /// A text for another.
    Search,
    /// A prefix or a suffix.
    Affix,
    /// Reads the first argument.
    Scan,
    ScanTwice,
    /// Reads the first argument, and gives something of its size.
    Rewrite,
    Encode,
    Decode,
    Quote,
    Replace,
    Split,
    Join,
    /// Reads each item of a list, or a text.
    Traverse,
    /// Compares each item of one list with each of the other, so many times.
    Sets(u64),
    /// Whether a network holds an address or another network.
    Contain {
        network: bool,
    },
    /// A text against a named format.
    Validate,
    Slice,
    Range,
    Reverse,
    Flatten,
    Distinct,
    Sort,
}

/// The server works in floating point, and rounds up.
pub(in crate::cel) fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// The cost of reading a text.
pub(in crate::cel) fn scan(size: u64) -> u64 {
    scaled(size, 0.1)
}

pub(in crate::cel) fn pattern_cost(text_size: u64, pattern_size: u64) -> u64 {
    scan(text_size.saturating_add(1)).saturating_mul(scaled(pattern_size, 0.25))
}

/// The cost of each pair of items when a list is sorted.
pub(in crate::cel) fn pairwise_factor(of_text: bool) -> f64 {
    if of_text { 2.1 } else { 2.0 }
}
