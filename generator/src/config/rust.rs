use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// Settings for the generated Rust.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rust {
    /// The folder for the generated Rust. The default is `<out>/rust`.
    pub dir: Option<PathBuf>,
}
