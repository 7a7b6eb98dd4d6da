use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::terraform_names::default_provider_name;

/// Settings for the Terraform provider.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Terraform {
    /// The folder for the provider. The default is `<out>/terraform`.
    pub dir: Option<PathBuf>,
    /// The provider's name, which starts every resource's name: lower-case letters, digits and dashes. The default is
    /// the package's name, or for CRD files the first label of the API group.
    pub provider: Option<String>,
    /// The provider's registry address, for the docs and examples, such as `"acme/redis"`. The default is
    /// `local/<provider>`.
    pub source: Option<String>,
    /// The Go import path of the output folder. A `go.mod` with another `module` is an error. The default is
    /// `terraform-provider-<provider>`.
    pub import_path: Option<String>,
    /// Write only the models, for a hand-written provider. It needs `import-path`.
    pub models_only: bool,
    /// With `models-only`, the types to write: Rust paths such as `k8s_openapi::api::core::v1::Affinity`, names such as
    /// `Affinity`, or fields such as `Redis.spec.affinity`. An empty list means those of every kind.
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

/// The `terraform(..)` options of one kind or field.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The kind: `Redis` or `Redis.apps.example.com`.
    pub kind: String,
    /// The version. The default is every version that has the path.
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
    /// Leave the field or kind out of the provider.
    #[serde(default)]
    pub skip: bool,
}
