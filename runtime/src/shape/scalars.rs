use serde::Serialize;

use super::{Changes, Compare, Mode, Write, text_of};
use crate::Amount;

/// Compares with `==`.
pub struct Plain;

impl<T: PartialEq + Serialize + ?Sized> Compare<T> for Plain {
    #[allow(clippy::eq_op, reason = "a copy of NaN must equal its source")]
    fn compare(&self, changes: &mut Changes, old: &T, new: &T) {
        changes.record_unless(old == new || (old != old && new != new));
    }

    fn fingerprint(&self, value: &T) -> String {
        text_of(value)
    }
}

/// Compares quantities by value. Text that is not a quantity equals only itself.
pub struct Quantity;

impl<T: PartialEq + Serialize> Compare<T> for Quantity {
    fn compare(&self, changes: &mut Changes, old: &T, new: &T) {
        changes.record_unless(old == new || text_of(old).parse::<Amount>() == text_of(new).parse());
    }
}

/// Compares times at the precision that they have on the wire.
pub struct Time;

impl<T: PartialEq + Serialize> Compare<T> for Time {
    fn compare(&self, changes: &mut Changes, old: &T, new: &T) {
        changes.record_unless(old == new || text_of(old) == text_of(new));
    }
}

/// Overwrites the value whole.
pub struct Replace;

impl<T: Clone> Write<T> for Replace {
    fn write(&self, _: Mode, target: &mut T, source: &T) {
        target.clone_from(source);
    }
}

/// A field that serde skips: it is copied, but no override sets it.
pub struct Unseen;

impl<T: Clone> Write<T> for Unseen {
    fn write(&self, mode: Mode, target: &mut T, source: &T) {
        if mode == Mode::Copy {
            target.clone_from(source);
        }
    }
}
