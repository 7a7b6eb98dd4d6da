//! What `#[deprecated]` says of fields and variants.

use std::collections::BTreeMap;

/// The deprecations at one use of a type. Each is a sentence in plain text that starts with "Deprecated".
#[derive(Clone, Debug, Default)]
pub struct Deprecations {
    /// That of the field which has this type.
    pub field: Option<String>,
    /// Those of an enum's variants, by their wire names.
    pub values: BTreeMap<String, String>,
}
