use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// The `[terraform]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Terraform {
    /// Where the provider goes.
    pub dir: Option<PathBuf>,
    /// The provider's name, which starts the name of every resource.
    pub provider: Option<String>,
    /// For models-only mode: Rust paths of the types to write, such as `k8s_openapi::api::core::v1::Affinity`.
    pub types: Vec<String>,
}
