//! Compares a value whose type the generator did not read, by whichever trait that type has.

use super::{Changes, Compare};

/// The shape of the value that `$value` refers to: it compares by `PartialEq`, or else `Serialize`, or else `Debug`.
#[doc(hidden)]
#[macro_export]
macro_rules! __opaque {
    ($value:expr) => {{
        #[allow(unused_imports)]
        use $crate::shape::witness::{ByDebug as _, ByEq as _, BySerialize as _};
        (&&&$crate::shape::witness::Witness($value)).shape()
    }};
}

/// The shape that `opaque!` returns.
pub struct Opaque<T>(fn(&T, &T) -> bool);

impl<T> Compare<T> for Opaque<T> {
    fn compare(&self, changes: &mut Changes, old: &T, new: &T) {
        changes.record_unless(self.0(old, new));
    }
}

/// Method look-up tries the implementation with the most references first.
#[doc(hidden)]
pub mod witness {
    use super::Opaque;
    use crate::shape::{Compare, FreeForm};

    pub struct Witness<'a, T>(pub &'a T);

    pub trait ByEq<T> {
        fn shape(&self) -> Opaque<T>;
    }

    impl<T: PartialEq> ByEq<T> for &&Witness<'_, T> {
        fn shape(&self) -> Opaque<T> {
            Opaque(T::eq)
        }
    }

    pub trait BySerialize<T> {
        fn shape(&self) -> Opaque<T>;
    }

    impl<T: serde::Serialize> BySerialize<T> for &Witness<'_, T> {
        fn shape(&self) -> Opaque<T> {
            Opaque(|old, new| FreeForm.same(old, new))
        }
    }

    pub trait ByDebug<T> {
        fn shape(&self) -> Opaque<T>;
    }

    impl<T: std::fmt::Debug> ByDebug<T> for Witness<'_, T> {
        fn shape(&self) -> Opaque<T> {
            Opaque(|old, new| format!("{old:?}") == format!("{new:?}"))
        }
    }
}
