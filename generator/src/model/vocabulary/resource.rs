//! The names and settings of a kind.

use std::collections::BTreeMap;

use crdsmith_schemas::{Column, KeywordOrigins, Names, Origin, Scope, SelectableField, Subresources, Webhook};

use super::{Gate, TerraformOptions};

/// One version of a kind, without its schema.
#[derive(Clone, Debug, Default)]
pub struct Resource {
    /// The API group, which is empty for Kubernetes' core group.
    pub group: String,
    pub version: String,
    pub names: Names,
    pub scope: Scope,
    /// The description, in Markdown.
    pub docs: String,
    pub served: bool,
    /// Whether this is the storage version; `None` if the source does not say.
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
    /// The schema is written as controller-gen writes that of the same types in Go.
    pub controller_gen: bool,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    pub origin: Origin,
    /// Where `group`, `version` and the keys of `names` were written.
    pub keyword_origins: KeywordOrigins,
}

impl Resource {
    pub fn api_version(&self) -> String {
        crdsmith_schemas::api_version(&self.group, &self.version)
    }

    /// Returns the facts on a kind that comes from OpenAPI or a JSON Schema, and so has no CRD to install.
    pub(crate) fn published(&self) -> Option<crdsmith_schemas::Published<'_>> {
        crdsmith_schemas::Published::of(&self.keyword_origins)
    }

    pub fn is_namespaced(&self) -> bool {
        self.scope == Scope::Namespaced
    }
}
