use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use super::{Changes, Compare, Mode, Write};

/// An `Option`.
pub struct Optional<S>(pub S);

impl<S> Optional<S> {
    /// Writes `Some(source)` to `target`.
    pub fn write_some<T: Clone>(&self, mode: Mode, target: &mut Option<T>, source: &T)
    where
        S: Write<T>,
    {
        match target {
            Some(target) => self.0.write(mode, target, source),
            None => *target = Some(source.clone()),
        }
    }
}

impl<T, S: Compare<T>> Compare<Option<T>> for Optional<S> {
    fn compare(&self, changes: &mut Changes, old: &Option<T>, new: &Option<T>) {
        changes.optional(&self.0, old.as_ref(), new.as_ref());
    }

    fn is_empty(&self, value: &Option<T>) -> bool {
        value.as_ref().is_some_and(|value| self.0.is_empty(value))
    }
}

impl<T: Clone, S: Write<T>> Write<Option<T>> for Optional<S> {
    fn write(&self, mode: Mode, target: &mut Option<T>, source: &Option<T>) {
        match source {
            Some(source) => self.write_some(mode, target, source),
            None if mode == Mode::Copy => *target = None,
            None => {}
        }
    }
}

/// A struct or map that an override replaces whole.
pub struct Atomic<S>(pub S);

impl<T, S: Write<T>> Write<T> for Atomic<S> {
    fn write(&self, _: Mode, target: &mut T, source: &T) {
        self.0.write(Mode::Copy, target, source);
    }
}

/// A `Box`, `Rc`, `Arc` or `Cow`. Writing never changes a value that others share.
pub struct Pointer<S>(pub S);

impl<P: Deref, S: Compare<P::Target>> Compare<P> for Pointer<S> {
    fn compare(&self, changes: &mut Changes, old: &P, new: &P) {
        self.0.compare(changes, old, new);
    }

    fn is_empty(&self, value: &P) -> bool {
        self.0.is_empty(value)
    }

    fn fingerprint(&self, value: &P) -> String {
        self.0.fingerprint(value)
    }
}

macro_rules! write_through {
    ($($pointer:ty => $make_mut:path),*) => {$(
        impl<T: Clone, S: Write<T>> Write<$pointer> for Pointer<S> {
            fn write(&self, mode: Mode, target: &mut $pointer, source: &$pointer) {
                self.0.write(mode, $make_mut(target), source);
            }
        }
    )*};
}

write_through!(Box<T> => Box::as_mut, Rc<T> => Rc::make_mut, Arc<T> => Arc::make_mut, Cow<'static, T> => Cow::to_mut);
