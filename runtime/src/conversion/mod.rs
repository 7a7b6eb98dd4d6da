//! Moving objects between the versions of an API.

pub mod carry;
mod converter;
mod loss;
mod partial;
mod review;
mod step;

use serde::Serialize;

pub use converter::{ConversionError, Converter};

/// The newer of two versions of a type: one with `#[crd(converts_from(Old))]`, or a kind whose spec has it.
pub trait ConvertsFrom<Old>: Sized {
    #[doc(hidden)]
    fn upgrade(old: &Old) -> Self;

    #[doc(hidden)]
    fn downgrade(&self) -> Old;

    /// Converts from the older version.
    fn convert_from(old: &Old) -> Converted<Self>
    where
        Old: Serialize,
    {
        let value = Self::upgrade(old);
        Converted { dropped: loss::paths(old, &value.downgrade()), value }
    }

    /// Converts to the older version.
    fn convert_back(&self) -> Converted<Old>
    where
        Self: Serialize,
    {
        let value = self.downgrade();
        Converted { dropped: loss::paths(self, &Self::upgrade(&value)), value }
    }
}

/// The result of a conversion.
#[derive(Clone, Debug, Eq, PartialEq)]
#[must_use]
pub struct Converted<T> {
    pub value: T,
    /// The wire paths, sorted, of the fields that were set and that converting back does not restore.
    pub dropped: Vec<String>,
}

impl<T> Converted<T> {
    /// For tests: panics if a path was dropped that is not at or below one of `expected`.
    #[track_caller]
    pub fn assert_dropped_only(&self, expected: &[&str]) {
        let covers =
            |parent: &str, path: &str| parent.is_empty() || format!("{path}.").starts_with(&format!("{parent}."));
        let lost: Vec<_> = self.dropped.iter().filter(|path| !expected.iter().any(|it| covers(it, path))).collect();
        assert!(lost.is_empty(), "these fields do not survive a round trip: {lost:?}");
    }
}
