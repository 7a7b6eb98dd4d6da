//! The building blocks of generated code. Programs use [`ApiType`](crate::ApiType) instead.
//!
//! Users commit generated code, so every public name here must stay as it is.
//!
//! A *shape* is a small value that says how to treat a Rust type: `Optional(Map(Quantity))` is an optional map of
//! quantities. The type is a parameter of the two traits, so generated code can implement them for types of other
//! crates, and one `Vec` can be a list in one field and a set in the next.

mod changes;
mod lists;
mod maps;
mod opaque;
mod scalars;
mod serialized;
mod wrappers;

pub use changes::Changes;
pub use lists::{AsVec, Keyed, List, Set};
pub use maps::Map;
pub use opaque::{Opaque, witness};
pub use scalars::{Plain, Quantity, Replace, Time, Unseen};
pub use serialized::FreeForm;
pub use wrappers::{Atomic, Optional, Pointer};

pub use crate::__opaque as opaque;

/// A shape that compares values of type `T`.
pub trait Compare<T: ?Sized> {
    /// Records where `new` differs from `old`.
    fn compare(&self, changes: &mut Changes, old: &T, new: &T);

    fn same(&self, old: &T, new: &T) -> bool {
        Changes::none(|changes| self.compare(changes, old, new))
    }

    /// Returns whether `value` is a list or map without entries, which equals an absent one.
    fn is_empty(&self, _value: &T) -> bool {
        false
    }

    /// Returns text that is the same for equal values, so that a set need not compare every pair of items.
    fn fingerprint(&self, _value: &T) -> String {
        String::new()
    }
}

/// A shape that copies or merges values of type `T`.
pub trait Write<T> {
    fn write(&self, mode: Mode, target: &mut T, source: &T);
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Mode {
    /// The target becomes equal to the source.
    Copy,
    /// The target keeps the fields that are unset in the source.
    Overlay,
}

/// Returns a key as it is written on the wire.
fn text_of(key: &(impl serde::Serialize + ?Sized)) -> String {
    match serde_json::to_value(key).unwrap_or_default() {
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    }
}
