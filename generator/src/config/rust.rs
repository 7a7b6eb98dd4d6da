use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// The `[rust]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rust {
    /// Where the generated Rust goes.
    pub dir: Option<PathBuf>,
}
