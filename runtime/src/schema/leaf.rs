//! Finds the type at the bottom of options, lists, maps and pointers, though that type implements no trait of ours.
//!
//! An inherent constant hides a trait's constant of the same name where its bounds hold. That tells, for a concrete
//! type, whether it is a container, and a const parameter turns the answer back into a type.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::inlining::RenameTable;

/// Declares `$leaf` as what is left of `$ty` after eight layers of containers.
#[doc(hidden)]
#[macro_export]
macro_rules! __leaf {
    (@peel $ty:ty =>) => {};
    (@peel $ty:ty => $inner:ident $($rest:ident)*) => {
        type $inner = <$ty as $crate::__private::Peel<
            { $crate::__private::Probe::<$ty>::WRAPS },
            { $crate::__private::Probe::<$ty>::ITERATES },
        >>::Inner;
        $crate::__leaf!(@peel $inner => $($rest)*);
    };
    ($ty:ty => $leaf:ident) => {
        use $crate::__private::ProbeDefaults as _;
        $crate::__leaf!(@peel $ty => __1 __2 __3 __4 __5 __6 __7 $leaf);
    };
}

/// Tells through its constants which traits `T` implements.
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// The answers of a [`Probe`] for a type that lacks the trait.
pub trait ProbeDefaults {
    const WRAPS: bool = false;
    const ITERATES: bool = false;
    const NAMES_VARIANTS: bool = false;
    const RENAMES: RenameTable = &[];
}

impl<T: ?Sized> ProbeDefaults for Probe<T> {}

impl<T: Wrapper + ?Sized> Probe<T> {
    pub const WRAPS: bool = true;
}

impl<T: IntoIterator> Probe<T> {
    pub const ITERATES: bool = true;
}

impl<T: Renames> Probe<T> {
    pub const RENAMES: RenameTable = T::RENAMES;
}

/// A struct that derives `Api` and renames a field.
pub trait Renames {
    const RENAMES: RenameTable;
}

/// Removes one layer of containers.
pub trait Peel<const WRAPS: bool, const ITERATES: bool> {
    type Inner: ?Sized;
}

impl<T: ?Sized> Peel<false, false> for T {
    type Inner = T;
}

impl<T: IntoIterator> Peel<false, true> for T {
    type Inner = T::Item;
}

impl<T: Wrapper + ?Sized, const ITERATES: bool> Peel<true, ITERATES> for T {
    type Inner = T::Inner;
}

/// A container whose content is not found through `IntoIterator`.
pub trait Wrapper {
    type Inner: ?Sized;
}

/// The entry of a map.
impl<K, V> Wrapper for (K, V) {
    type Inner = V;
}

impl<T> Wrapper for [T] {
    type Inner = T;
}

impl<T: ?Sized> Wrapper for Box<T> {
    type Inner = T;
}

impl<T: ?Sized> Wrapper for Rc<T> {
    type Inner = T;
}

impl<T: ?Sized> Wrapper for Arc<T> {
    type Inner = T;
}

impl<T: ToOwned + ?Sized> Wrapper for Cow<'_, T> {
    type Inner = T;
}
