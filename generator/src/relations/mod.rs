//! Checks of the markers that relate two types: `mirrors` and `converts_from`.

use crate::declared::Declarations;
use crate::diagnostics::Diagnostics;

pub fn check(_declarations: &Declarations, _diagnostics: &Diagnostics) {} // SKELETON
