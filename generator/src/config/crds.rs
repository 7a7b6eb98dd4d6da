use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// The `[crds]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Crds {
    /// Where the CRDs go.
    pub dir: Option<PathBuf>,
    /// Put into the CRDs what crdsmith infers: list types, enums and defaults of core types, and sets.
    pub conventions: Option<bool>,
}
