use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// The `[docs]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Docs {
    /// Where the docs go.
    pub dir: Option<PathBuf>,
}
