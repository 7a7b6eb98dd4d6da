//! Converts Rust values.

use crdsmith_markers::FieldPath;
use serde::Serialize;

use super::loss;

/// The newer of two versions of a type: one with `#[crd(converts_from(Old))]`, or a kind whose spec has it.
pub trait ConvertsFrom<Old>: Sized {
    #[doc(hidden)]
    fn upgrade(old: &Old) -> Self;

    #[doc(hidden)]
    fn downgrade(&self) -> Old;

    /// Upgrades without the `with` function.
    #[doc(hidden)]
    fn upgrade_linked(old: &Old) -> Self {
        Self::upgrade(old)
    }

    /// Downgrades without the `back` function.
    #[doc(hidden)]
    fn downgrade_linked(&self) -> Old {
        self.downgrade()
    }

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
    /// The converted value.
    pub value: T,
    /// The wire paths, sorted, of the fields that were set and that converting back does not restore.
    pub dropped: Vec<String>,
}

impl<T> Converted<T> {
    /// Asserts, in a test, that every dropped path is at or below one of `expected`.
    ///
    /// # Panics
    ///
    /// Panics if any other path was dropped.
    #[track_caller]
    pub fn assert_dropped_only(&self, expected: &[&str]) {
        let expected: Vec<_> = expected.iter().copied().map(FieldPath::parse).collect();
        let is_expected = |path: &str| expected.iter().any(|parent| parent.contains(&FieldPath::parse(path)));
        let lost: Vec<_> = self.dropped.iter().filter(|path| !is_expected(path)).collect();
        assert!(lost.is_empty(), "these fields do not survive a round trip: {lost:?}");
    }
}

#[cfg(test)]
mod tests {
    use super::Converted;

    fn dropping(path: &str) -> Converted<()> {
        Converted { value: (), dropped: vec![path.to_owned()] }
    }

    #[test]
    fn every_spelling_of_a_path_is_expected() {
        for expected in ["", "spec", ".spec.hosts", "spec.hosts[]", "spec.hosts[*]"] {
            dropping("spec.hosts").assert_dropped_only(&[expected]);
        }
    }

    #[test]
    #[should_panic(expected = r#"["spec.hosts"]"#)]
    fn a_shorter_name_or_a_part_of_a_list_is_not_enough() {
        dropping("spec.hosts").assert_dropped_only(&["spec.host", "spec.hosts[*].name"]);
    }
}
