//! Models types as rustc sees them.
//!
//! The reader's `Ty` says what a type is on the wire, so it takes `HashSet` for `BTreeSet` and `usize` for `u64`. An
//! evaluation needs the exact type, and variables to infer it with.

mod env;
mod inference;
mod library_types;
mod obligations;
mod resolver;
mod stand_ins;
mod ty;

pub use env::{Env, Item};
pub use inference::{Class, Inference};
pub use obligations::{Obligations, operator_trait};
pub use resolver::Resolver;
pub use stand_ins::KUBE_TYPES;
pub use ty::{FLOATS, Head, LISTS, MAPS, POINTERS, SETS, Type};
