//! The markers that relate two types: `mirrors` and `converts_from`. Each is checked, and resolved to the pairs of
//! fields that [`crate::emit::rust`] writes code for.

mod carry;
mod conversions;
mod coverage;
mod mirrors;
pub(crate) mod types;

pub use carry::{Carry, Fill};
pub use conversions::{Conversion, Link, Links, VariantLink, conversions};
pub use coverage::unaccounted;
pub use mirrors::{MirroredField, Mirroring, mirrors};

use crate::diagnostics::Diagnostics;
use crate::model::declared::Declarations;

pub fn check(declarations: &Declarations, diagnostics: &Diagnostics) {
    mirrors(declarations, diagnostics);
    conversions(declarations, diagnostics);
}
