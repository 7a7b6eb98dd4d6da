use std::fmt::{Display, Write as _};

use super::{Compare, Optional};

/// The differences that a comparison has found, and the place that it has reached.
#[derive(Debug, Default)]
pub struct Changes {
    /// Without it, no path is built and the comparison ends at the first difference.
    wants_paths: bool,
    path: String,
    found: Vec<String>,
}

impl Changes {
    /// The paths of the differences that `compare` finds.
    pub fn list(compare: impl FnOnce(&mut Self)) -> Vec<String> {
        let mut changes = Self { wants_paths: true, ..Self::default() };
        compare(&mut changes);
        changes.found
    }

    /// Whether `compare` finds no difference.
    pub fn none(compare: impl FnOnce(&mut Self)) -> bool {
        let mut changes = Self::default();
        compare(&mut changes);
        changes.found.is_empty()
    }

    /// Records a difference at the current place.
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
        self.inside(name, |changes| Optional(shape).compare_some(changes, old.as_ref(), Some(new)));
    }

    /// Goes on inside a field. A flattened one has no name.
    pub fn inside(&mut self, name: &str, compare: impl FnOnce(&mut Self)) {
        let dot = if self.path.is_empty() || name.is_empty() { "" } else { "." };
        self.below(format_args!("{dot}{name}"), compare);
    }

    /// Goes on inside an entry of a map or a map list.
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
