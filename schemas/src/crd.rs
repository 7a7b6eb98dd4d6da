use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::schema::is_false;
use crate::{KeywordOrigins, Origin, Schema};

/// An `apiextensions.k8s.io/v1` CustomResourceDefinition. It can hold one that the server would refuse.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Crd {
    #[serde(skip)]
    pub origin: Origin,
    /// Where `name`, `group`, `scope`, `conversion` and the keys of `names` were written.
    #[serde(skip)]
    pub keyword_origins: KeywordOrigins,
    pub metadata: CrdMetadata,
    pub spec: CrdSpec,
}

impl Crd {
    pub const API_VERSION: &str = "apiextensions.k8s.io/v1";
    pub const KIND: &str = "CustomResourceDefinition";

    /// The manifest that is sent to the server.
    pub fn to_json(&self) -> Value {
        serde_json::json!({
            "apiVersion": Self::API_VERSION,
            "kind": Self::KIND,
            "metadata": self.metadata,
            "spec": self.spec,
        })
    }

    /// Where `keyword` was written, or else the CRD.
    pub fn origin_of(&self, keyword: &str) -> Origin {
        self.keyword_origins.get(keyword).copied().unwrap_or(self.origin)
    }

    pub fn version(&self, name: &str) -> Option<&Version> {
        self.spec.versions.iter().find(|version| version.name == name)
    }
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct CrdMetadata {
    pub name: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct CrdSpec {
    pub group: String,
    pub names: Names,
    pub scope: Scope,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversion: Option<Conversion>,
    pub versions: Vec<Version>,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Names {
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_kind: Option<String>,
    pub plural: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub singular: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub short_names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
}

impl Names {
    pub fn list_kind(&self) -> String {
        self.list_kind.clone().unwrap_or_else(|| format!("{}List", self.kind))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum Scope {
    #[default]
    Cluster,
    Namespaced,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Version {
    #[serde(skip)]
    pub origin: Origin,
    pub name: String,
    pub served: bool,
    pub storage: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_warning: Option<String>,
    #[serde(rename = "additionalPrinterColumns", skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Column>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selectable_fields: Vec<SelectableField>,
    #[serde(skip_serializing_if = "Subresources::is_empty")]
    pub subresources: Subresources,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Validation>,
}

impl Version {
    pub fn root(&self) -> Option<&Schema> {
        self.schema.as_ref().map(|validation| &validation.root)
    }
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Validation {
    #[serde(rename = "openAPIV3Schema")]
    pub root: Schema,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Column {
    #[serde(skip)]
    pub origin: Origin,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub json_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SelectableField {
    #[serde(skip)]
    pub origin: Origin,
    pub json_path: String,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Subresources {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<StatusSubresource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
}

impl Subresources {
    pub fn is_empty(&self) -> bool {
        self.status.is_none() && self.scale.is_none()
    }
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct StatusSubresource {}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scale {
    #[serde(skip)]
    pub origin: Origin,
    pub spec_replicas_path: String,
    pub status_replicas_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector_path: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct Conversion {
    /// `None` or `Webhook`.
    pub strategy: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook: Option<Webhook>,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Webhook {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_config: Option<ClientConfig>,
    pub conversion_review_versions: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClientConfig {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<Service>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_bundle: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct Service {
    pub namespace: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<i32>,
}
