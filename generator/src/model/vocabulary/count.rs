//! The counts of `exactly_one_of` and its like.

/// How many members of a group of fields may be set.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Count {
    ExactlyOne,
    AtMostOne,
    AtLeastOne,
}
