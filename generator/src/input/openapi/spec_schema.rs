//! The kinds of `[[spec-schemas]]`.

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, JsonType, Origin, Published, Schema};

use super::keywords::Dialect;
use super::paths::{Endpoint, TypeName};
use super::schemas::SchemaReader;
use super::{PublishedVersion, merge};
use crate::config::spec_schemas::{Scope, SpecSchema};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::words::plural_of;

/// Takes each entry with its origin and the document in its file.
pub fn kinds_of_spec_schemas(entries: &[(&SpecSchema, Origin, Node)], diagnostics: &Diagnostics) -> Vec<Crd> {
    let versions =
        entries.iter().filter_map(|(entry, origin, document)| version(entry, *origin, document, diagnostics));
    merge(versions.collect(), diagnostics)
}

fn version(entry: &SpecSchema, origin: Origin, document: &Node, diagnostics: &Diagnostics) -> Option<PublishedVersion> {
    if ["type", "properties", "$ref", "allOf"].iter().all(|key| document.get(key).is_none()) {
        let error = Diagnostic::of(Code::Openapi, "this is no JSON Schema: it has neither `type` nor `properties`");
        let help = "name a file such as a chart's values.schema.json; CRDs and OpenAPI documents go in `crd-files`";
        diagnostics.push(error.at(document.origin).related(origin, "the file is named here").help(help));
        return None;
    }
    let spec = SchemaReader::new(document, diagnostics).read(document, Dialect::JsonSchema)?;
    let object = || Schema { ty: Some(JsonType::Object), origin, ..Schema::default() };
    let status = Schema { preserve_unknown_fields: true, ..object() };
    let root = Schema {
        description: spec.description.clone(),
        properties: [("spec".to_owned(), spec), ("status".to_owned(), status)].into_iter().collect(),
        ..object()
    };
    let SpecSchema { group, version, kind, plural, scope, file: _ } = entry;
    let endpoint = Endpoint {
        name: TypeName { group: group.clone(), version: version.clone(), kind: kind.clone() },
        origin,
        plural: plural.clone().unwrap_or_else(|| plural_of(&kind.to_lowercase())),
        is_namespaced: *scope == Scope::Namespaced,
        has_status: false,
        operations: Published::VERBS
            .into_iter()
            .filter(|verb| *verb != "deletecollection")
            .map(|verb| (verb, origin))
            .collect(),
    };
    Some(PublishedVersion { endpoint, root, is_go_type: false })
}
