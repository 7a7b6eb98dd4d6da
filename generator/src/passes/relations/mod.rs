//! Checks the markers that relate two types, `mirrors` and `converts_from`, and pairs the fields of those types.

mod carry;
mod conversions;
mod differences;
mod encoding;
mod mirrors;
mod paths;
mod plan;
mod types;

use crate::diagnostics::Diagnostics;
use crate::model::declared::{Declarations, Relations};

/// Conventions do not change the result: they add no field, change no type and make no field required or optional.
pub(crate) fn resolve(declarations: &Declarations, diagnostics: &Diagnostics) -> Relations {
    let mirrors = resolve_mirrors(declarations, diagnostics);
    let conversions = resolve_conversions(declarations, diagnostics);
    Relations { mirrors, plans: plan::of_kinds(declarations, &conversions), conversions }
}

pub(crate) use conversions::resolve as resolve_conversions;
pub(crate) use mirrors::resolve as resolve_mirrors;
