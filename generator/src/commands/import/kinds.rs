//! A kind as the struct that derives `CustomResource`, with its `#[kube]` keys and its markers.

use crdsmith_schemas::{Column, Keyword, RESOURCE_FIELDS, Scale, Service, Webhook};
use serde_json::json;

use super::comments::Comment;
use super::declare::ModuleBuilder;
use super::idents::IdentScope;
use super::items::{self, Body, FieldRole, Item, ItemId, KindLayout, RustField, RustType, TYPE_META};
use super::markers::{self, MarkerContext};
use super::rust_types::keeps_unknown;
use super::syntax::{Code, flag, optional_setting, setting};
use crate::model::{Kind, Property, Resource, Shape};

/// What becomes of a spec that an object need not have. kube's own `spec` is no `Option`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum OptionalSpec {
    /// The spec is an `Option` among the root's fields, which loses nothing.
    Wrapped,
    /// The spec is kube's `spec`, and an object without one gets the default.
    Plain,
}

/// Adds a kind to the module. `name` is that of the struct that kube writes.
pub fn declare(builder: &mut ModuleBuilder, kind: &Kind, name: String, optional_spec: OptionalSpec) {
    let (api, resource) = (builder.api, &kind.resource);
    let properties = kind.root.object().map_or(&[][..], |id| &api[id].properties);
    let status = properties.iter().find(|property| fits_as_status(property));
    let others: Vec<_> = properties.iter().filter(|property| status.is_none() || property.name != "status").collect();
    let (deriving_item, layout) = match others[..] {
        [spec] if fits_as_spec(kind, spec) && (optional_spec == OptionalSpec::Plain || !can_be_missing(spec)) => {
            let deriving_item = spec_or_status(builder, spec, &name, "Spec");
            let is_filled_in = can_be_missing(spec) && builder.module.has_default(&RustType::Item(deriving_item));
            (deriving_item, KindLayout::Spec { is_optional: !spec.required, is_filled_in })
        }
        [spec] if fits_as_spec(kind, spec) => (root_fields(builder, kind, others, &name), KindLayout::WrappedSpec),
        _ => (root_fields(builder, kind, others, &name), KindLayout::RootFields),
    };
    let status = status.map(|status| spec_or_status(builder, status, &name, "Status"));

    let doc = Comment::of(&resource.docs);
    let has_subresource = resource.subresources.status.is_some();
    let mut markers = vec![Code::text("controller_gen")];
    if matches!(layout, KindLayout::Spec { is_optional: true, .. }) {
        markers.push(Code::text("optional_spec"));
    }
    if has_subresource != status.is_some() {
        markers.push(Code::text(has_subresource).named("status_subresource"));
    }
    markers.extend(kind_markers(kind, !doc.is_verbatim));
    let (identity, details) = (identity(resource, &name), details(resource, &doc.text));
    builder.module.kinds.push(items::Kind { name, deriving_item, layout, status, identity, details, markers });
}

fn is_struct(property: &Property) -> bool {
    matches!(property.ty.shape, Shape::Object(_) | Shape::AnyObject)
}

/// kube's `status` is an `Option` that is left out when it is `None`, so a default would replace a null.
fn fits_as_status(property: &Property) -> bool {
    property.name == "status"
        && is_struct(property)
        && !property.required
        && !(property.ty.optional && property.default.is_some())
}

/// Only a field can be both required and defaulted.
fn fits_as_spec(kind: &Kind, property: &Property) -> bool {
    property.name == "spec"
        && is_struct(property)
        && !property.ty.optional
        && !(property.required && property.default.is_some())
        && !keeps_unknown(&kind.root)
}

fn can_be_missing(spec: &Property) -> bool {
    !spec.required && spec.default.is_none()
}

/// Declares the spec or the status, which always gets a struct of its own.
fn spec_or_status(builder: &mut ModuleBuilder, property: &Property, kind: &str, suffix: &str) -> ItemId {
    let (api, ty) = (builder.api, &property.ty);
    let properties = ty.object().map_or(&[][..], |id| &api[id].properties);
    let owner = if suffix == "Spec" { kind.to_owned() } else { format!("{kind}{suffix}") };
    let body = Body::Struct(builder.fields(ty, properties, &[owner], IdentScope::default()));
    let mut markers =
        Vec::from_iter(flag(Keyword::PreserveUnknownFields.field_name(), matches!(ty.shape, Shape::AnyObject)));
    markers.extend(markers::nullable(ty));
    markers.extend(markers::of_node(ty, MarkerContext::default()));
    markers.extend(property.default.as_ref().map(|default| Code::json(default).named(Keyword::Default.field_name())));
    let (name, docs) = (format!("{kind}{suffix}"), property.docs.clone());
    builder.module.add(Item { name, qualifiers: Vec::new(), docs, markers, body })
}

/// Declares the struct whose fields `no_spec` puts beside `metadata`.
fn root_fields(builder: &mut ModuleBuilder, kind: &Kind, properties: Vec<&Property>, name: &str) -> ItemId {
    let mut scope = IdentScope::default();
    for taken_by_kube in RESOURCE_FIELDS.into_iter().chain(["status"]) {
        scope.field(taken_by_kube);
    }
    let ident = scope.field("typeMeta");
    let mut body = builder.fields(&kind.root, properties, &[name.to_owned()], scope);
    if keeps_unknown(&kind.root) {
        let docs = "The `apiVersion` and `kind` that were read, which kube writes by itself.".to_owned();
        let ty = RustType::library(TYPE_META).optional();
        let type_meta = RustField { ident, role: FieldRole::TypeMeta, docs, ty, markers: Vec::new() };
        body.fields.insert(body.fields.len() - 1, type_meta);
    }
    let (name, docs) = (format!("{name}Fields"), String::new());
    builder.module.add(Item { name, qualifiers: Vec::new(), docs, markers: Vec::new(), body: Body::Struct(body) })
}

fn identity(resource: &Resource, name: &str) -> Vec<Code> {
    let names = &resource.names;
    let singular = names.singular.clone().filter(|singular| *singular != names.kind.to_ascii_lowercase());
    let mut keys = vec![setting("group", &resource.group), setting("version", &resource.version)];
    keys.push(setting("kind", &names.kind));
    if name != names.kind {
        keys.push(setting("root", name));
    }
    keys.push(setting("plural", &names.plural));
    keys.extend(optional_setting("singular", &singular));
    keys.extend(names.short_names.iter().map(|name| setting("shortname", name)));
    keys.extend(names.categories.iter().map(|name| setting("category", name)));
    keys.extend(flag("namespaced", resource.is_namespaced()));
    keys.extend(flag("served = false", !resource.served));
    keys.extend(flag("storage = false", resource.storage == Some(false)));
    keys.extend(
        optional_setting("deprecated", &resource.deprecation_warning).or(flag("deprecated", resource.deprecated)),
    );
    keys
}

fn details(resource: &Resource, doc: &str) -> Vec<Vec<Code>> {
    let pair =
        |name| move |(key, value): (&String, &String)| Code::call(name, [Code::string(key), Code::string(value)]);
    let metadata = resource.labels.iter().map(pair("label")).chain(resource.annotations.iter().map(pair("annotation")));
    let mut views: Vec<_> = resource.columns.iter().map(column).collect();
    views.extend(resource.selectable_fields.iter().map(|field| setting("selectable", &field.json_path)));
    views.extend(resource.subresources.scale.as_ref().map(scale));
    vec![vec![setting("doc", doc)], views, metadata.collect()]
}

/// Writes a column as JSON, because clippy takes two columns with the same `type_ = ".."` for a mistake.
fn column(column: &Column) -> Code {
    setting("printcolumn", &json!(column).to_string())
}

fn scale(scale: &Scale) -> Code {
    let keys = [
        Some(setting("spec_replicas_path", &scale.spec_replicas_path)),
        Some(setting("status_replicas_path", &scale.status_replicas_path)),
        optional_setting("label_selector_path", &scale.label_selector_path),
    ];
    Code::call("scale", keys.into_iter().flatten())
}

fn kind_markers(kind: &Kind, needs_description: bool) -> impl Iterator<Item = Code> {
    let Resource { names, docs, conversion_webhook, .. } = &kind.resource;
    let list_kind = names.list_kind.clone().filter(|list_kind| *list_kind != format!("{}List", names.kind));
    let description = needs_description.then_some(docs.as_str());
    let root = markers::of_node(&kind.root, MarkerContext { description, ..MarkerContext::default() });
    let markers = [
        optional_setting("list_kind", &list_kind),
        conversion_webhook.as_ref().map(webhook),
        kind.metadata.as_ref().map(|schema| Code::json(&json!(schema)).named("metadata_schema")),
        (!root.is_empty()).then(|| Code::call("root", root)),
    ];
    markers.into_iter().flatten()
}

fn webhook(webhook: &Webhook) -> Code {
    let (client, versions) = (webhook.client_config.clone().unwrap_or_default(), &webhook.conversion_review_versions);
    let options = [
        client.service.as_ref().map(service),
        optional_setting("url", &client.url),
        optional_setting("ca_bundle", &client.ca_bundle),
        (versions != &["v1"])
            .then(|| Code::call("review_versions", versions.iter().map(|version| Code::string(version)))),
    ];
    Code::call("conversion_webhook", options.into_iter().flatten())
}

fn service(service: &Service) -> Code {
    let options = [
        Some(setting("namespace", &service.namespace)),
        Some(setting("name", &service.name)),
        optional_setting("path", &service.path),
        service.port.map(|port| Code::text(port).named("port")),
    ];
    Code::call("service", options.into_iter().flatten())
}
