use crate::shape::{Changes, Compare, Mode, Write};

/// Copies, compares and merges values by the rules of Kubernetes. Generated code implements it for every type in a
/// kind.
///
/// Types from other crates, such as `Affinity`, get functions of the same names in the generated module.
pub trait ApiType: Clone {
    #[doc(hidden)]
    type Shape: Compare<Self> + Write<Self> + Default;

    /// Returns a copy that shares no mutable state with `self`.
    #[must_use]
    fn deep_copy(&self) -> Self {
        self.clone()
    }

    /// Makes `target` a copy of `self`, field by field, and reuses the allocations of `target`.
    fn deep_copy_into(&self, target: &mut Self) {
        Self::Shape::default().write(Mode::Copy, target, self);
    }

    /// Returns whether `self` and `other` mean the same to Kubernetes.
    ///
    /// `1Gi` equals `1024Mi`. An absent list or map equals an empty one, but an absent object differs from `{}`.
    /// Sets and map lists ignore order.
    fn semantic_eq(&self, other: &Self) -> bool {
        Self::Shape::default().same(self, other)
    }

    /// Returns the paths, in wire names, at which `self` and `other` differ:
    /// `storage.size`, `labels[app]`, `conditions[type=Ready].status`.
    ///
    /// The list is empty exactly when [`semantic_eq`](Self::semantic_eq) holds. A difference in the value as a whole,
    /// as between two variants without fields, has the empty path.
    fn changed_paths(&self, other: &Self) -> Vec<String> {
        Changes::list(|changes| Self::Shape::default().compare(changes, self, other))
    }

    /// Merges `overrides` into `self`. A field that is `None` in `overrides` keeps its value; any other value
    /// overrides.
    ///
    /// Scalars overwrite. Structs and maps are merged unless they are atomic. Atomic lists are replaced, sets are
    /// joined, and map lists are merged by key.
    /// Setting one `Option` member of a one-of clears the others.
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

    /// Returns whether every mirrored field is semantically equal to the field of the same name in `source`.
    fn matches(&self, source: &Source) -> bool {
        Changes::none(|changes| self.compare(changes, source))
    }

    /// Returns the paths, in the wire names of `source`, at which `source` differs from this snapshot.
    fn changed_from(&self, source: &Source) -> Vec<String> {
        Changes::list(|changes| self.compare(changes, source))
    }
}
