//! The table of crdsmith's markers and their parser, and the few definitions that all of crdsmith's crates share.
//!
//! The derive macro and the generator both read `#[crd(..)]` through `parse`, so they accept the same input and
//! refuse the rest in the same words. Expressions, types and names are passed on as they were written: rustc
//! resolves them for the macro, and the source reader for the generator.
//!
//! The table and the parser need syn, and are behind the default feature `parser`. [`FieldPath`], [`AppliesTo`],
//! [`PERCENT_PATTERN`] and [`suggest`] are always available.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod applies_to;
#[cfg(feature = "parser")]
mod argument;
#[cfg(feature = "parser")]
mod compat;
#[cfg(feature = "parser")]
mod compound;
#[cfg(feature = "parser")]
mod error;
mod field_path;
#[cfg(feature = "parser")]
mod json;
#[cfg(feature = "parser")]
mod marker;
#[cfg(feature = "parser")]
mod parser;
pub mod suggest;
#[cfg(feature = "parser")]
mod table;
#[cfg(feature = "parser")]
mod target;
#[cfg(feature = "parser")]
mod word;

#[cfg(feature = "parser")]
#[doc(hidden)]
pub use crate::compat::*;
pub use applies_to::{AppliesTo, ValueType};
pub use field_path::FieldPath;
#[cfg(feature = "parser")]
pub use {
    error::Error,
    json::Json,
    marker::*,
    parser::{MAX_NESTING, parse},
    table::{MarkerDefinition, TABLE, reference},
    target::MarkerTarget,
    word::Word,
};

/// The pattern of the marker `int_or_percent`: `0%` to `100%`.
pub const PERCENT_PATTERN: &str = "^(100|[1-9]?[0-9])%$";
