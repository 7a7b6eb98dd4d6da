//! Errors, warnings and notes, collected so that one run shows every mistake.
//!
//! `table` lists every finding. A pass makes a [`Diagnostic`] of one and pushes it into the [`Diagnostics`] sink, and
//! [`render`] shows it with its line from [`Sources`].

mod allow_list;
mod diagnostic;
pub mod render;
mod row;
mod sink;
mod sources;
mod table;

pub(crate) use allow_list::AllowFilter;
pub use diagnostic::{Details, Diagnostic};
pub use row::Level;
pub(crate) use row::Stage;
pub use sink::{Diagnostics, Failed};
pub use sources::{MAX_FILE_BYTES, Source, Sources};
pub(crate) use table::{Area, Code};

#[doc(hidden)]
pub use crate::compat::diagnostics::Allowance;
