use std::fmt::{Display, Write as _};

use super::Compare;

/// The differences that a comparison has found, and the path that it has reached.
#[derive(Debug, Default)]
pub struct Changes {
    /// If false, no path is built and the comparison ends at the first difference.
    wants_paths: bool,
    /// Not a `FieldPath`: it names single map entries, and is edited in place to save an allocation for each field.
    path: String,
    found: Vec<String>,
}

impl Changes {
    /// Returns the paths of the differences that `compare` finds.
    pub fn list(compare: impl FnOnce(&mut Self)) -> Vec<String> {
        let mut changes = Self { wants_paths: true, ..Self::default() };
        compare(&mut changes);
        changes.found
    }

    /// Returns whether `compare` finds no difference.
    pub fn none(compare: impl FnOnce(&mut Self)) -> bool {
        let mut changes = Self::default();
        compare(&mut changes);
        changes.found.is_empty()
    }

    /// Records a difference at the current path.
    pub fn record(&mut self) {
        if self.found.last() != Some(&self.path) {
            self.found.push(self.path.clone());
        }
    }

    pub(crate) fn record_unless(&mut self, same: bool) {
        if !same {
            self.record();
        }
    }

    /// Compares the values of a field.
    pub fn field<T>(&mut self, name: &str, shape: impl Compare<T>, old: &T, new: &T) {
        self.inside(name, |changes| shape.compare(changes, old, new));
    }

    /// Compares a field with an optional copy of it.
    pub fn snapshot<T>(&mut self, name: &str, shape: impl Compare<T>, old: &Option<T>, new: &T) {
        self.inside(name, |changes| changes.optional(&shape, old.as_ref(), Some(new)));
    }

    /// Compares values of which either may be absent.
    pub(super) fn optional<T>(&mut self, shape: &impl Compare<T>, old: Option<&T>, new: Option<&T>) {
        match (old, new) {
            (Some(old), Some(new)) => shape.compare(self, old, new),
            (Some(only), None) | (None, Some(only)) => self.record_unless(shape.is_empty(only)),
            (None, None) => {}
        }
    }

    /// Continues the comparison inside a field. The name of a flattened field is empty.
    pub fn inside(&mut self, name: &str, compare: impl FnOnce(&mut Self)) {
        let dot = if self.path.is_empty() || name.is_empty() { "" } else { "." };
        self.below(format_args!("{dot}{name}"), compare);
    }

    /// Continues the comparison inside an entry of a map or a map list.
    pub(crate) fn entry(&mut self, key: impl Display, compare: impl FnOnce(&mut Self)) {
        self.below(format_args!("[{key}]"), compare);
    }

    fn below(&mut self, step: impl Display, compare: impl FnOnce(&mut Self)) {
        if self.wants_paths {
            let length = self.path.len();
            write!(self.path, "{step}").expect("a string takes any text");
            compare(self);
            self.path.truncate(length);
        } else if self.found.is_empty() {
            compare(self);
        }
    }
}
