//! The types of a CustomResourceDefinition.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::schema::is_false;
use crate::{KeywordOrigins, Origin, Schema};

/// An `apiextensions.k8s.io/v1` CustomResourceDefinition.
///
/// The type can hold a CRD that the server would refuse; [`check`](crate::check::check) finds out. Its `Deserialize`
/// ignores unknown fields, and its `Serialize` leaves out `apiVersion` and `kind`, which [`Self::to_json`] adds.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Crd {
    /// The position of the CRD in its source.
    #[serde(skip)]
    pub origin: Origin,
    /// The positions of `name`, `group`, `scope`, `conversion` and the keys of `names`.
    #[serde(skip)]
    pub keyword_origins: KeywordOrigins,
    /// The CRD's own name, labels and annotations.
    pub metadata: CrdMetadata,
    /// The definition of the kind.
    pub spec: CrdSpec,
}

impl Crd {
    /// The `apiVersion` of a CRD's manifest.
    pub const API_VERSION: &str = "apiextensions.k8s.io/v1";
    /// The `kind` of a CRD's manifest.
    pub const KIND: &str = "CustomResourceDefinition";

    /// Returns the manifest that is sent to the server.
    pub fn to_json(&self) -> Value {
        serde_json::json!({
            "apiVersion": Self::API_VERSION,
            "kind": Self::KIND,
            "metadata": self.metadata,
            "spec": self.spec,
        })
    }

    /// Returns the position of a key such as `group`, or else that of the CRD.
    pub fn origin_of(&self, keyword: &str) -> Origin {
        self.keyword_origins.get(keyword).copied().unwrap_or(self.origin)
    }

    /// Looks a version up by its name, such as `v1`.
    pub fn version(&self, name: &str) -> Option<&Version> {
        self.spec.versions.iter().find(|version| version.name == name)
    }

    /// Returns the version in which objects are stored.
    pub fn storage_version(&self) -> Option<&Version> {
        self.spec.versions.iter().find(|version| version.storage)
    }

    /// Returns whether a webhook converts between the versions. Without one, the server changes only `apiVersion`.
    pub fn has_conversion_webhook(&self) -> bool {
        self.spec.conversion.as_ref().is_some_and(|conversion| conversion.strategy == "Webhook")
    }
}

/// The `metadata` of a CRD.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct CrdMetadata {
    /// The name, which must be `<plural>.<group>`.
    pub name: String,
    /// The labels of the CRD itself.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// The annotations of the CRD itself.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}

/// The `spec` of a CRD.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct CrdSpec {
    /// The API group, such as `apps.example.com`.
    pub group: String,
    /// The names by which clients refer to the kind.
    pub names: Names,
    /// Whether objects belong to a namespace.
    pub scope: Scope,
    /// How objects are converted between versions. `None` means the strategy `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversion: Option<Conversion>,
    /// The versions of the kind, of which exactly one must be the storage version.
    pub versions: Vec<Version>,
}

/// The names of a kind, from `spec.names`.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Names {
    /// The `kind` of an object, such as `Cache`.
    pub kind: String,
    /// The `kind` of a list of objects. The server defaults it to `<kind>List`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_kind: Option<String>,
    /// The lower-case plural that URLs use, such as `caches`.
    pub plural: String,
    /// The lower-case singular. The server defaults it to the kind in lower case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub singular: Option<String>,
    /// Abbreviations that kubectl accepts for the plural.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub short_names: Vec<String>,
    /// The groups of resources that the kind is in, such as `all` for `kubectl get all`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
}

impl Names {
    /// Returns the list kind, or the server's default for it.
    pub fn list_kind(&self) -> String {
        self.list_kind.clone().unwrap_or_else(|| format!("{}List", self.kind))
    }
}

/// Whether the objects of a kind belong to a namespace.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum Scope {
    /// Objects are cluster-wide.
    #[default]
    Cluster,
    /// Each object is in a namespace.
    Namespaced,
}

/// One version of a kind, from `spec.versions`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Version {
    /// The position of the version in its source.
    #[serde(skip)]
    pub origin: Origin,
    /// The name, such as `v1alpha1`.
    pub name: String,
    /// Whether the API serves this version.
    pub served: bool,
    /// Whether objects are stored in this version.
    pub storage: bool,
    /// Whether requests for this version get a deprecation warning.
    #[serde(skip_serializing_if = "is_false")]
    pub deprecated: bool,
    /// The text that replaces the server's standard deprecation warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_warning: Option<String>,
    /// The extra columns of `kubectl get`, from `additionalPrinterColumns`.
    #[serde(rename = "additionalPrinterColumns", skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Column>,
    /// The fields that a field selector can use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selectable_fields: Vec<SelectableField>,
    /// The status and scale subresources.
    #[serde(skip_serializing_if = "Subresources::is_empty")]
    pub subresources: Subresources,
    /// The schema of objects. The server refuses a version without one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Validation>,
}

impl Version {
    /// Returns the schema of a whole object, from `schema.openAPIV3Schema`.
    pub fn root(&self) -> Option<&Schema> {
        self.schema.as_ref().map(|validation| &validation.root)
    }
}

/// The `schema` of a version.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Validation {
    /// The schema of a whole object, from `openAPIV3Schema`.
    #[serde(rename = "openAPIV3Schema")]
    pub root: Schema,
}

/// A column that `kubectl get` prints.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Column {
    /// The position of the column in its source.
    #[serde(skip)]
    pub origin: Origin,
    /// The heading.
    pub name: String,
    /// The type: `integer`, `number`, `string`, `boolean` or `date`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The JSONPath of the value, such as `.spec.replicas`.
    pub json_path: String,
    /// A description of the column for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// An OpenAPI format that refines the type, such as `int32`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// A column with a priority above 0 is printed only by `kubectl get -o wide`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
}

/// A field that a field selector can use.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SelectableField {
    /// The position of the entry in its source.
    #[serde(skip)]
    pub origin: Origin,
    /// The dotted path of a string, an integer or a boolean, such as `.spec.color`.
    pub json_path: String,
}

/// The subresources of a version.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Subresources {
    /// If this is set, `status` can be written only through the `/status` endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<StatusSubresource>,
    /// If this is set, the server has a `/scale` endpoint for `kubectl scale` and autoscalers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
}

impl Subresources {
    /// Returns whether there is no subresource.
    pub fn is_empty(&self) -> bool {
        self.status.is_none() && self.scale.is_none()
    }
}

/// The status subresource, which has no settings.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct StatusSubresource {}

/// The settings of the scale subresource.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scale {
    /// The position of the settings in their source.
    #[serde(skip)]
    pub origin: Origin,
    /// The path of the desired number of replicas, which starts with `.spec.`.
    pub spec_replicas_path: String,
    /// The path of the observed number of replicas, which starts with `.status.`.
    pub status_replicas_path: String,
    /// The path of a string that holds the label selector of the replicas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector_path: Option<String>,
}

/// How the server converts objects between versions.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct Conversion {
    /// The strategy: `None` changes only `apiVersion`, and `Webhook` calls [`Self::webhook`].
    pub strategy: String,
    /// The webhook, which only the strategy `Webhook` may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook: Option<Webhook>,
}

/// A conversion webhook.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Webhook {
    /// How the server reaches the webhook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_config: Option<ClientConfig>,
    /// The versions of `ConversionReview` that the webhook understands, in order of preference.
    pub conversion_review_versions: Vec<String>,
}

/// How the server reaches a webhook. Exactly one of `url` and `service` must be set.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClientConfig {
    /// The webhook's `https://` URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The Service in front of the webhook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<Service>,
    /// The CA certificates that verify the webhook's own, as PEM in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_bundle: Option<String>,
}

/// A reference to the Service in front of a webhook.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct Service {
    /// The Service's namespace.
    pub namespace: String,
    /// The Service's name.
    pub name: String,
    /// The URL path of requests to the webhook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The Service's port. The server defaults it to 443.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<i32>,
}
