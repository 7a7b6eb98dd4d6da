//! The table of crdsmith's markers, and their parser.
//!
//! The derive macro and the generator both read `#[crd(..)]` through [`parse`], so they accept the same input and
//! refuse the rest in the same words. Expressions, types and names are handed on as they were written: rustc
//! resolves them for the macro, and the source reader for the generator.
//!
//! ```
//! use crdsmith_markers::{Meaning, Place};
//!
//! let attribute = syn::parse_quote!(#[crd(except(External), max_lenght = 63)]);
//! let (markers, errors) = crdsmith_markers::parse(&[attribute], Place::Field);
//! assert!(matches!(markers[0].meaning, Meaning::Variants { keep_listed: false, .. }));
//! assert_eq!(errors[0].help.as_deref(), Some("did you mean `max_length`?"));
//! ```

mod argument;
mod compound;
mod error;
mod field_path;
mod json;
mod marker;
mod parser;
mod place;
mod table;

pub use error::Error;
pub use field_path::FieldPath;
pub use json::Json;
pub use marker::*;
pub use parser::{MAX_NESTING, parse};
pub use place::Place;
pub use table::{Entry, TABLE, reference};
