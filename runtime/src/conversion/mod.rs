//! Moving objects between the versions of an API.

pub mod carry;
mod loss;
mod review;

use serde::Serialize;

pub use review::{ConversionError, Converter};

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
    /// The dropped paths that are not at or below one of `expected`.
    pub fn dropped_beyond(&self, expected: &[&str]) -> Vec<&str> {
        let covers =
            |path: &str, parent: &str| path.strip_prefix(parent).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        self.dropped.iter().map(String::as_str).filter(|path| !expected.iter().any(|it| covers(path, it))).collect()
    }
}
