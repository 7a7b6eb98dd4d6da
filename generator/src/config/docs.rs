use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// Settings for the reference docs.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Docs {
    /// The folder for the docs. The default is `<out>/docs`.
    pub dir: Option<PathBuf>,
    /// The name of one file that holds all the docs, in place of an index and a page for each kind.
    pub file: Option<String>,
    /// The heading of the index, or of the single file. The default is `"API reference"`.
    pub title: Option<String>,
    /// YAML front matter for every page. In its strings, `{title}` stands for the page's title.
    #[schemars(with = "serde_json::Map<String, Value>")]
    pub front_matter: IndexMap<String, Value>,
    /// Show the Terraform names of resources and fields. The default is whether `outputs` includes Terraform.
    pub terraform_names: Option<bool>,
}
