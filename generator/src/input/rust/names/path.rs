//! Holds a path as it is written.

use crate::input::rust::syntax::name_of;

/// A path without generic arguments.
#[derive(Clone, Debug, Default)]
pub struct SimplePath {
    pub segments: Vec<String>,
    /// The path starts with `::`.
    pub(super) is_global: bool,
    /// The path is in a `use` item.
    pub(super) is_import: bool,
}

impl SimplePath {
    pub(super) fn import(is_global: bool) -> Self {
        Self { segments: Vec::new(), is_global, is_import: true }
    }

    pub fn of(path: &syn::Path) -> Self {
        let segments = path.segments.iter().map(|segment| name_of(&segment.ident)).collect();
        Self { segments, is_global: path.leading_colon.is_some(), is_import: false }
    }

    pub fn parse(text: &str) -> Self {
        let segments = text.trim_start_matches("::").split("::").map(|segment| segment.trim().to_owned()).collect();
        Self { segments, ..Self::default() }
    }
}
