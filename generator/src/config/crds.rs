use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[doc(hidden)]
pub use crate::compat::config_crds::*;

/// Settings for the CRD files.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Crds {
    /// The main folder for the CRDs. The default is `<out>/crds`.
    pub dir: Option<PathBuf>,
    /// Add what Kubernetes' conventions imply: the list types, enums and defaults of core types, and the list type
    /// `set` for Rust sets. The default is `false`.
    pub conventions: Option<bool>,
    /// Labels for every CRD.
    pub labels: BTreeMap<String, String>,
    /// Annotations for every CRD.
    pub annotations: BTreeMap<String, String>,
    /// JSON patch operations on the CRDs, applied in order.
    pub patches: Vec<Patch>,
    /// Shorten every description to this many characters; 0 removes them. The default is no limit.
    pub max_description_length: Option<usize>,
    /// Limits on the length of the descriptions inside particular fields.
    pub descriptions: Vec<Descriptions>,
    /// More folders that get a copy of the CRDs. An entry without `dir` sets the layout of the main folder instead.
    pub destinations: Vec<Destination>,
}

/// One operation of a JSON patch (RFC 6902).
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Patch {
    /// The kinds to patch: `Redis`, or `Redis.apps.example.com`. All, if empty.
    #[serde(default, skip_serializing)]
    pub kinds: Vec<String>,
    /// The operation.
    pub op: Operation,
    /// A JSON pointer into the CRD, such as `/spec/names/categories`.
    pub path: String,
    /// The source of `move` and `copy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The value of `add`, `replace` and `test`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Add,
    Remove,
    Replace,
    Move,
    Copy,
    Test,
}

/// The length of the descriptions below one field.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Descriptions {
    /// The kinds that have the field. All, if empty.
    #[serde(default)]
    pub kinds: Vec<String>,
    /// The field, such as `spec.affinity`. It keeps its own description.
    pub below: String,
    /// The limit in characters; 0 removes the descriptions.
    #[serde(default)]
    pub max_length: usize,
}

/// A folder that gets the CRDs, and their layout in it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Destination {
    /// The folder. The default is the main one.
    pub dir: Option<PathBuf>,
    /// The format of the files. The default is `"yaml"`.
    pub format: Format,
    /// The kinds that go here. All, if empty.
    pub kinds: Vec<String>,
    /// Write only this feature set, with all its CRDs. Without it, `dir` gets the default set and each other set gets a
    /// folder beside it.
    pub feature_set: Option<String>,
    /// A pattern with `{group}`, `{plural}`, `{singular}`, `{kind}` (lower case) or `{Kind}`, and for JSON Schemas
    /// `{version}`. It may contain `/`. The default is `{group}_{plural}.yaml`, or `{group}/{kind}_{version}.json`.
    pub file_name: Option<String>,
    /// The name of one file that holds all the CRDs.
    pub bundle: Option<String>,
    /// Text for the top of each file, such as a licence comment or Helm's `{{- if .Values.crds.install }}`.
    pub header: Option<String>,
    /// Text for the end of each file.
    pub footer: Option<String>,
    /// Also write a `kustomization.yaml` that lists the files.
    pub kustomization: bool,
    /// Labels for this destination alone. For Helm, values may hold template actions.
    pub labels: BTreeMap<String, String>,
    /// Annotations for this destination alone. For Helm, values may hold template actions.
    pub annotations: BTreeMap<String, String>,
    /// Patches for this destination alone. For Helm, strings in their values may hold template actions.
    pub patches: Vec<Patch>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, JsonSchema, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Manifests for kubectl and kustomize.
    #[default]
    Yaml,
    /// Manifests for a chart's `templates/` folder, with `{{` escaped.
    Helm,
    /// A strict JSON Schema of each served version, for editors and kubeconform.
    JsonSchema,
}
