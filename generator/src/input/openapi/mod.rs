//! Kinds that have no CRD: those of OpenAPI v3 documents, and those with a JSON Schema of their `spec`.
//!
//! Each becomes a `Crd` that is marked as [`Published`], and is never installed.

mod keywords;
mod paths;
mod schemas;
mod spec_schema;

use std::collections::BTreeMap;

use crdsmith_schemas::manifest::{Data, Node};
use crdsmith_schemas::{
    Conversion, Crd, CrdMetadata, CrdSpec, Names, Published, Schema, Scope, StatusSubresource, Subresources,
    Validation, Version, Webhook, api_version,
};

use self::paths::{Endpoint, TypeName};
use self::schemas::SchemaReader;
pub use self::spec_schema::kinds_of_spec_schemas;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::version_priority;

const TYPE_NAMES: &str = "x-kubernetes-group-version-kind";

/// One version of a kind.
struct PublishedVersion {
    endpoint: Endpoint,
    root: Schema,
    is_go_type: bool,
}

pub fn is_document(document: &Node) -> bool {
    document.text("openapi").starts_with("3.")
}

/// Returns whether a document describes kinds, unlike that of `/version` or of some other program's API.
pub fn has_kinds(document: &Node) -> bool {
    is_document(document) && !paths::endpoints(document).is_empty()
}

/// Says what to read in place of a document that is next to the wanted one.
pub fn advice(document: &Node) -> Option<&'static str> {
    let is_index = entries(document.get("paths")).any(|(_, path)| path.get("serverRelativeURL").is_some());
    if document.get("swagger").is_some() {
        Some(
            "this is OpenAPI v2, which drops defaults; save v3, as in `kubectl get --raw /openapi/v3/apis/GROUP/VERSION`",
        )
    } else if is_index {
        Some("this is the index of `/openapi/v3`; save the documents at its `serverRelativeURL`s")
    } else if is_document(document) {
        Some("no operation in this OpenAPI document has `x-kubernetes-group-version-kind`")
    } else if document.get("properties").is_some() && document.get("kind").is_none() {
        Some(
            "name the JSON Schema of a `spec` in crdsmith.toml, under `[[spec-schemas]]`, with its group, version and kind",
        )
    } else {
        None
    }
}

/// Returns the kinds of `documents`, each with the versions that any of them has.
pub fn kinds(documents: &[&Node], diagnostics: &Diagnostics) -> Vec<Crd> {
    merge(documents.iter().flat_map(|document| versions(document, diagnostics)).collect(), diagnostics)
}

fn versions(document: &Node, diagnostics: &Diagnostics) -> Vec<PublishedVersion> {
    let mut components = BTreeMap::new();
    for (name, schema) in entries(document.get("components").and_then(|components| components.get("schemas"))) {
        let names = match schema.get(TYPE_NAMES) {
            Some(Node { data: Data::List(names), .. }) => names.iter().collect(),
            one => Vec::from_iter(one),
        };
        components.extend(names.into_iter().map(|type_name| (TypeName::of(type_name), (name, schema))));
    }
    let reader = SchemaReader::new(document, diagnostics);
    let version = |endpoint: Endpoint| {
        let Some(&(name, schema)) = components.get(&endpoint.name) else {
            let message =
                format!("the document has paths for `{}`, but no schema with its `{TYPE_NAMES}`", endpoint.name.kind);
            diagnostics.push(Diagnostic::of(Code::Openapi, message).at(endpoint.origin));
            return None;
        };
        // A server names the schema of a CRD's kind after its group, and that of a Go type after its package.
        let TypeName { group, version, kind } = &endpoint.name;
        let is_of_crd = name.split('.').eq(group.rsplit('.').chain([version.as_str(), kind.as_str()]));
        let is_go_type = !is_of_crd && schemas::looks_generated_from_go(schema);
        Some(PublishedVersion { root: reader.root(schema, is_go_type)?, is_go_type, endpoint })
    };
    paths::endpoints(document).into_iter().filter_map(version).collect()
}

/// Makes one `Crd` of all versions of each kind.
fn merge(mut versions: Vec<PublishedVersion>, diagnostics: &Diagnostics) -> Vec<Crd> {
    versions.sort_by_cached_key(|PublishedVersion { endpoint: Endpoint { name, .. }, .. }| {
        (name.group.clone(), name.kind.clone(), version_priority(&name.version))
    });
    versions.dedup_by(|second, first| {
        let is_same = first.endpoint.name == second.endpoint.name;
        if is_same && serde_json::json!(first.root) != serde_json::json!(second.root) {
            let TypeName { group, version, kind } = &first.endpoint.name;
            let message = format!("`{kind}` of `{}` has two different schemas", api_version(group, version));
            let error = Diagnostic::of(Code::Openapi, message).at(second.root.origin);
            diagnostics.push(error.related(first.root.origin, "the other is here").help("name only one of the two"));
        }
        is_same
    });
    let mut crds: Vec<Crd> = Vec::new();
    for version in versions {
        let TypeName { group, kind, .. } = &version.endpoint.name;
        match crds.last_mut().filter(|crd| crd.spec.group == *group && crd.spec.names.kind == *kind) {
            Some(crd) => {
                // The server's own code converts, which is as unknown to us as a webhook's.
                crd.spec.conversion =
                    Some(Conversion { strategy: "Webhook".into(), webhook: Some(Webhook::default()) });
                crd.spec.versions.push(version.into_version());
            }
            None => crds.push(version.into_crd()),
        }
    }
    crds
}

impl PublishedVersion {
    /// Makes the kind that has this as its preferred version, and so has its names and verbs.
    fn into_crd(self) -> Crd {
        let Endpoint { name: TypeName { group, kind, .. }, plural, is_namespaced, operations, .. } = &self.endpoint;
        let origin = self.root.origin;
        let keyword_origins = Published::keyword_origins(origin, self.is_go_type, operations.clone());
        let metadata = CrdMetadata { name: format!("{plural}.{group}"), ..CrdMetadata::default() };
        let spec = CrdSpec {
            group: group.clone(),
            names: Names { kind: kind.clone(), plural: plural.clone(), ..Names::default() },
            scope: if *is_namespaced { Scope::Namespaced } else { Scope::Cluster },
            conversion: None,
            versions: vec![Version { storage: true, ..self.into_version() }],
        };
        Crd { origin, keyword_origins, metadata, spec }
    }

    fn into_version(self) -> Version {
        let status = self.endpoint.has_status.then(StatusSubresource::default);
        Version {
            origin: self.root.origin,
            name: self.endpoint.name.version,
            served: true,
            subresources: Subresources { status, scale: None },
            schema: Some(Validation { root: self.root }),
            ..Version::default()
        }
    }
}

/// Lists the entries of a map; none of anything else.
fn entries(node: Option<&Node>) -> impl Iterator<Item = (&String, &Node)> {
    node.into_iter().filter_map(|node| if let Data::Map(map) = &node.data { Some(map) } else { None }).flatten()
}

/// Returns the items of a list; none of anything else.
fn items(node: Option<&Node>) -> &[Node] {
    match node.map(|node| &node.data) {
        Some(Data::List(items)) => items,
        _ => &[],
    }
}
