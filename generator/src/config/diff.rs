use schemars::JsonSchema;
use serde::Deserialize;

/// The `[diff]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Diff {}
