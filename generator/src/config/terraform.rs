use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::terraform_names::default_provider_name;

/// The `[terraform]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Terraform {
    /// Where the provider goes.
    pub dir: Option<PathBuf>,
    /// The provider's name, which starts the name of every resource. It defaults to the project's.
    pub provider: Option<String>,
    /// The provider's address in a registry, such as "acme/redis". It defaults to "local/<provider>".
    pub source: Option<String>,
    /// The Go import path of the output folder. It defaults to "terraform-provider-<provider>".
    pub import_path: Option<String>,
    /// Write only the models, for a hand-written provider. It needs `import-path`.
    pub models_only: bool,
    /// For `models-only`, the types to write, if not all: Rust paths such as "k8s_openapi::api::core::v1::Affinity",
    /// names such as "Affinity", or places such as "Redis.spec.affinity".
    pub types: Vec<String>,
    /// `terraform(..)` markers for kinds and fields whose source you cannot mark.
    pub options: Vec<Options>,
}

impl Terraform {
    /// Returns the provider's configured name, or else one derived from the project's.
    pub(crate) fn provider_name(&self, project: &str) -> String {
        self.provider.clone().unwrap_or_else(|| default_provider_name(project))
    }
}

/// One `[[terraform.options]]`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// `Redis`, or `Redis.apps.example.com`.
    pub kind: String,
    /// It defaults to every version that has the path.
    pub version: Option<String>,
    /// A field by its wire names, such as "spec.users.password". Without it the options are the kind's.
    pub path: Option<String>,
    /// The attribute's name, or the kind's part of the resource's name.
    pub name: Option<String>,
    /// Keep the value out of plans and messages.
    #[serde(default)]
    pub sensitive: bool,
    /// A controller fills the value in unless it is configured.
    #[serde(default)]
    pub computed: bool,
    /// Take the value as JSON text.
    #[serde(default)]
    pub json: bool,
    /// Leave it out of the provider.
    #[serde(default)]
    pub skip: bool,
}
