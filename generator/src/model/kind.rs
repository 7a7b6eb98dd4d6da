//! Kinds: the resources that an API serves.

use std::collections::BTreeMap;

use crdsmith_schemas::{Column, KeywordOrigins, Names, Origin, Schema, Scope, SelectableField, Subresources, Webhook};

use super::{TerraformOptions, Type};

/// The properties that every resource has, and that the server describes itself.
pub const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// One version of a kind.
#[derive(Clone, Debug)]
pub struct Kind {
    pub resource: Resource,
    /// An object with the properties beside `apiVersion`, `kind` and `metadata`, and the rules on the whole.
    pub root: Type,
    /// What a CRD file demands of `metadata.name` and `metadata.generateName`.
    pub metadata: Option<Schema>,
}

/// All that is said of one version of a kind, but for its schema.
#[derive(Clone, Debug, Default)]
pub struct Resource {
    /// Empty for Kubernetes' core group.
    pub group: String,
    pub version: String,
    pub names: Names,
    pub scope: Scope,
    /// Markdown.
    pub docs: String,
    pub served: bool,
    /// `None` where the source does not say.
    pub storage: Option<bool>,
    pub deprecated: bool,
    pub deprecation_warning: Option<String>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    pub columns: Vec<Column>,
    pub selectable_fields: Vec<SelectableField>,
    pub subresources: Subresources,
    pub conversion_webhook: Option<Webhook>,
    /// The server already has this kind, so it gets no CRD.
    pub builtin: bool,
    /// Its schema is written as controller-gen writes that of the same types in Go.
    pub controller_gen: bool,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    pub origin: Origin,
    /// Where `group`, `version` and the keys of `names` were written.
    pub keyword_origins: KeywordOrigins,
}

impl Resource {
    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }

    pub fn is_namespaced(&self) -> bool {
        self.scope == Scope::Namespaced
    }
}

/// A feature gate: what carries one exists only in the feature sets that turn it on.
#[derive(Clone, Debug)]
pub struct Gate {
    pub name: String,
    pub origin: Origin,
}
