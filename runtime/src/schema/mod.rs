//! The part of `#[derive(Api)]` that is not a macro: it puts markers into the schemas that schemars derives.
//!
//! kube rewrites these schemas once more before they reach a CRD, so each form here is one that survives that.
//!
//! A marker that does not fit its value is never ignored. [`outline`] lets rustc refuse it where the types are known
//! at compile time, and [`steps`] panics on the rest when the schema is built.

mod flatten;
mod inlining;
mod keywords;
mod leaf;
mod lookup;
mod narrow;
mod outline;
mod rules;
mod steps;
mod unions;
mod variants;

pub use flatten::{Flattened, FlattenedField, finish_struct, finish_variant};
pub use inlining::{RenameTable, RustNames, SchemaFn};
pub use leaf::*;
pub use narrow::VariantFilter;
pub use outline::*;
pub use steps::{Blank, Marker, Markers, Step};
pub use unions::merge_variants;
pub use variants::*;

/// One schema object.
type Node = serde_json::Map<String, serde_json::Value>;
