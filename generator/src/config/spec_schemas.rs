use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// A kind that a server has without a CRD, described by a JSON Schema of its `spec`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SpecSchema {
    /// The schema, in JSON or YAML, such as a chart's `values.schema.json`.
    pub file: PathBuf,
    /// The kind's API group.
    pub group: String,
    /// The version that the schema describes.
    pub version: String,
    /// The kind's name.
    pub kind: String,
    /// The kind's name in URLs. The default is the English plural, in lower case.
    pub plural: Option<String>,
    /// Whether objects are in a namespace. The default is `"Namespaced"`.
    #[serde(default)]
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, JsonSchema, PartialEq)]
pub enum Scope {
    #[default]
    Namespaced,
    Cluster,
}
