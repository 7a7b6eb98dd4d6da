//! Decodes a CRD, apart from its schemas.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::fields::Fields;
use super::schema::SchemaDecoder;
use crate::finding_names::{FORBIDDEN_KEYWORD, MISSING_SCOPE, ROOT_KEYWORD_WITH_STATUS, UNDECODABLE};
use crate::manifest::{Data, Node};
use crate::{
    ClientConfig, Column, Conversion, Crd, CrdMetadata, CrdSpec, Finding, KeywordOrigins, Names, Release, Scale, Scope,
    SelectableField, Service, StatusSubresource, Subresources, Validation, Version, Webhook, object_meta,
};

pub fn crd(fields: &mut Fields) -> Crd {
    let mut origins = KeywordOrigins::new();
    for known in ["apiVersion", "kind", "status"] {
        fields.get(known);
    }
    let metadata = metadata(fields, &mut origins);
    let spec = fields.nested("spec", |fields| spec(fields, &mut origins)).unwrap_or_default();
    let origin = origins.get("name").copied().unwrap_or(fields.node.origin);
    Crd { origin, keyword_origins: origins, metadata, spec }
}

fn metadata(fields: &mut Fields, origins: &mut KeywordOrigins) -> CrdMetadata {
    let Some(node) = fields.get("metadata") else { return CrdMetadata::default() };
    let mut value = node.to_json();
    let mut findings = object_meta::decode(&mut value, "metadata");
    // A `Crd` has no fields for these, so they are checked here.
    findings.extend(object_meta::owners_and_finalizers(&value, "metadata", Release::default()));
    for finding in findings {
        let origin = fields.node.find(&finding.path).0.label();
        fields.sink.push(Finding { origin, path: String::new(), ..finding });
    }
    origins.extend(
        ["name", "labels", "annotations"].into_iter().filter_map(|key| Some((key, node.get(key)?.value_origin()))),
    );
    let is_filled = |list: &&Node| matches!(&list.data, Data::List(items) if !items.is_empty());
    for key in ["finalizers", "ownerReferences"] {
        origins.extend(node.get(key).filter(is_filled).map(|list| (key, list.label())));
    }
    serde_json::from_value(value).unwrap_or_default()
}

fn spec(fields: &mut Fields, origins: &mut KeywordOrigins) -> CrdSpec {
    if fields.flag("preserveUnknownFields") {
        let origin = fields.origin_of("preserveUnknownFields");
        let finding = Finding::error(FORBIDDEN_KEYWORD, origin, "`preserveUnknownFields` cannot be true");
        fields.sink.push(finding.help("set `x-kubernetes-preserve-unknown-fields: true` in the schema"));
    }
    if fields.get("scope").is_none() {
        let finding = Finding::error(MISSING_SCOPE, fields.node.label(), "the CRD has no `scope`");
        fields.sink.push(finding.help("add `scope: Namespaced` or `scope: Cluster`"));
    }
    let spec = CrdSpec {
        group: fields.string("group"),
        names: fields.nested("names", |fields| names(fields, origins)).unwrap_or_default(),
        scope: fields
            .choice("scope", &[("Namespaced", Scope::Namespaced), ("Cluster", Scope::Cluster)])
            .unwrap_or_default(),
        conversion: fields.nested("conversion", conversion),
        versions: fields.each("versions", version),
    };
    origins.extend(fields.origins());
    spec
}

fn names(fields: &mut Fields, origins: &mut KeywordOrigins) -> Names {
    let names = Names {
        kind: fields.string("kind"),
        list_kind: fields.optional_string("listKind"),
        plural: fields.string("plural"),
        singular: fields.optional_string("singular"),
        short_names: fields.strings("shortNames"),
        categories: fields.strings("categories"),
    };
    origins.extend(fields.origins());
    names
}

fn version(fields: &mut Fields) -> Version {
    let root =
        |fields: &mut Fields| fields.get("openAPIV3Schema").map(|node| SchemaDecoder::new(fields.sink).schema(node));
    let version = Version {
        origin: fields.origin_of("name"),
        name: fields.string("name"),
        served: fields.flag("served"),
        storage: fields.flag("storage"),
        deprecated: fields.flag("deprecated"),
        deprecation_warning: fields.given_string("deprecationWarning"),
        columns: fields.each("additionalPrinterColumns", column),
        selectable_fields: fields.each("selectableFields", |fields| SelectableField {
            origin: fields.origin_of("jsonPath"),
            json_path: fields.string("jsonPath"),
        }),
        subresources: fields.nested("subresources", subresources).unwrap_or_default(),
        schema: fields.nested("schema", root).flatten().map(|root| Validation { root }),
    };
    if let (Some(_), (root, true)) = (&version.subresources.status, fields.node.find("schema.openAPIV3Schema")) {
        for finding in empty_beside_status(root) {
            fields.sink.push(finding);
        }
    }
    version
}

/// With a status subresource the root cannot have these keywords even if they are empty, which a `Schema` cannot tell
/// from absent.
fn empty_beside_status(root: &Node) -> impl Iterator<Item = Finding> {
    let keywords =
        ["enum", "allOf", "anyOf", "oneOf", "definitions", "patternProperties", "x-kubernetes-list-map-keys"];
    keywords.into_iter().filter_map(|keyword| {
        let node = root.get(keyword).filter(|node| node.to_json() == json!([]) || node.to_json() == json!({}))?;
        let message = format!("the root cannot have `{keyword}` if there is a status subresource");
        Some(Finding::error(ROOT_KEYWORD_WITH_STATUS, node.label(), message).help("remove it"))
    })
}

fn column(fields: &mut Fields) -> Column {
    Column {
        origin: fields.origin_of("name"),
        name: fields.string("name"),
        ty: fields.string("type"),
        json_path: fields.string("jsonPath"),
        description: fields.optional_string("description"),
        format: fields.optional_string("format"),
        priority: fields.integer("priority"),
    }
}

fn subresources(fields: &mut Fields) -> Subresources {
    Subresources {
        status: fields.nested("status", |_| StatusSubresource {}),
        scale: fields.nested("scale", |fields| Scale {
            origin: fields.node.label(),
            spec_replicas_path: fields.string("specReplicasPath"),
            status_replicas_path: fields.string("statusReplicasPath"),
            label_selector_path: fields.optional_string("labelSelectorPath"),
        }),
    }
}

fn conversion(fields: &mut Fields) -> Conversion {
    Conversion {
        strategy: fields.string("strategy"),
        webhook: fields.nested("webhook", |fields| Webhook {
            client_config: fields.nested("clientConfig", client_config),
            conversion_review_versions: fields.strings("conversionReviewVersions"),
        }),
    }
}

fn client_config(fields: &mut Fields) -> ClientConfig {
    let ca_bundle = fields.optional_string("caBundle");
    if ca_bundle.as_ref().is_some_and(|text| BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).is_err()) {
        let finding = Finding::error(UNDECODABLE, fields.origin_of("caBundle"), "`caBundle` must be base64");
        fields.sink.push(finding.help("leave it out if a controller fills it in"));
    }
    ClientConfig {
        url: fields.given_string("url"),
        service: fields.nested("service", |fields| Service {
            namespace: fields.string("namespace"),
            name: fields.string("name"),
            path: fields.given_string("path"),
            port: fields.integer("port"),
        }),
        ca_bundle,
    }
}
