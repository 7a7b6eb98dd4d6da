use crate::shape::{Changes, Compare, Mode, Write};

/// Copying, comparing and merging by the rules of Kubernetes. Every type that a kind holds gets it.
///
/// Types from other crates, such as `Affinity`, get functions of the same names in the generated module.
pub trait ApiType: Clone {
    #[doc(hidden)]
    type Shape: Compare<Self> + Write<Self> + Default;

    /// A copy that shares no mutable state with `self`.
    #[must_use]
    fn deep_copy(&self) -> Self {
        self.clone()
    }

    /// Makes `target` a copy of `self`, field by field, in the memory that `target` already has.
    fn deep_copy_into(&self, target: &mut Self) {
        Self::Shape::default().write(Mode::Copy, target, self);
    }

    /// Whether the two mean the same to Kubernetes.
    ///
    /// `1Gi` equals `1024Mi`. An absent list or map equals an empty one, but an absent object differs from `{}`.
    /// Sets and map lists ignore order.
    fn semantic_eq(&self, other: &Self) -> bool {
        Self::Shape::default().same(self, other)
    }

    /// Where the two differ, by wire names: `storage.size`, `labels[app]`, `conditions[type=Ready].status`.
    ///
    /// It is empty exactly when [`semantic_eq`](Self::semantic_eq) holds. A difference in the value as a whole, as
    /// between two variants without fields, has the empty path.
    fn changed_paths(&self, other: &Self) -> Vec<String> {
        Changes::list(|changes| Self::Shape::default().compare(changes, self, other))
    }

    /// Lays `overrides` on `self`. Only `None` is unset, and keeps what is there.
    ///
    /// Scalars overwrite. Structs and maps are merged unless they are atomic. Atomic lists are replaced, sets are
    /// joined, and map lists are merged by key.
    /// Among the `Option` members of a one-of, a set one clears the others.
    fn overlay(&mut self, overrides: &Self) {
        Self::Shape::default().write(Mode::Overlay, self, overrides);
    }
}

/// A snapshot of a `Source`: a struct with `#[crd(mirrors(Source))]`.
pub trait Mirror<Source> {
    /// Sets every mirrored field from `source`, and leaves the others alone.
    fn copy_from(&mut self, source: &Source);

    #[doc(hidden)]
    fn compare(&self, changes: &mut Changes, source: &Source);

    /// Whether every mirrored field is semantically equal to its namesake in `source`.
    fn matches(&self, source: &Source) -> bool {
        Changes::none(|changes| self.compare(changes, source))
    }

    /// Where `source` has moved on from this snapshot, by its wire names.
    fn changed_from(&self, source: &Source) -> Vec<String> {
        Changes::list(|changes| self.compare(changes, source))
    }
}
