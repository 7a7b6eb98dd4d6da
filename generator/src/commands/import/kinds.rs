//! A kind as the struct that derives `CustomResource`, with its `#[kube]` keys and its markers.

use crdsmith_schemas::{Column, Scale, Service, Webhook};
use serde_json::json;

use super::comments;
use super::declare::{Declarer, keeps_unknown};
use super::idents::Scope;
use super::items::{self, Body, Field, Form, Item, ItemId, Role, RustType, TYPE_META};
use super::markers::{self, MarkerContext};
use super::syntax::{Code, flag, optional_setting, setting};
use crate::model::{ENVELOPE, Kind, Property, Resource, Shape};

/// What becomes of a spec that an object need not have. kube's own `spec` is no `Option`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum OptionalSpec {
    /// It is an `Option` among the root's fields, which loses nothing.
    Wrapped,
    /// It is kube's `spec`, and the default one stands in where there is none.
    Plain,
}

/// Adds a kind to the module. `name` is that of the struct that kube writes.
pub fn declare(declarer: &mut Declarer, kind: &Kind, name: String, optional_spec: OptionalSpec) {
    let (api, resource) = (declarer.api, &kind.resource);
    let properties = kind.root.object().map_or(&[][..], |id| &api[id].properties);
    let status = properties.iter().find(|it| fits_as_status(it));
    let others: Vec<_> = properties.iter().filter(|it| status.is_none() || it.name != "status").collect();
    let (carrier, form) = match others[..] {
        [spec] if fits_as_spec(kind, spec) && (optional_spec == OptionalSpec::Plain || !can_be_missing(spec)) => {
            let carrier = part(declarer, spec, &name, "Spec");
            let is_filled_in = can_be_missing(spec) && declarer.module.has_default(&RustType::Item(carrier));
            (carrier, Form::Spec { is_optional: !spec.required, is_filled_in })
        }
        [spec] if fits_as_spec(kind, spec) => (root_fields(declarer, kind, others, &name), Form::WrappedSpec),
        _ => (root_fields(declarer, kind, others, &name), Form::RootFields),
    };
    let status = status.map(|status| part(declarer, status, &name, "Status"));

    let doc = comments::markdown(&resource.docs);
    let has_subresource = resource.subresources.status.is_some();
    let mut markers = vec![Code::text("controller_gen")];
    markers.extend(flag("optional_spec", matches!(form, Form::Spec { is_optional: true, .. })));
    markers.extend(flag(&format!("status_subresource = {has_subresource}"), has_subresource != status.is_some()));
    markers.extend(kind_markers(kind, doc.is_none()));
    let (identity, details) = (identity(resource, &name), details(resource, doc.as_deref().unwrap_or_default()));
    declarer.module.kinds.push(items::Kind { name, carrier, form, status, identity, details, markers });
}

fn is_struct(property: &Property) -> bool {
    matches!(property.ty.shape, Shape::Object(_) | Shape::AnyObject)
}

/// kube's `status` is an `Option` that is left out when it is `None`, so a default would replace a null.
fn fits_as_status(it: &Property) -> bool {
    it.name == "status" && is_struct(it) && !it.required && !(it.ty.optional && it.default.is_some())
}

/// Only a field can be both required and defaulted.
fn fits_as_spec(kind: &Kind, it: &Property) -> bool {
    it.name == "spec"
        && is_struct(it)
        && !it.ty.optional
        && !(it.required && it.default.is_some())
        && !keeps_unknown(&kind.root)
}

fn can_be_missing(spec: &Property) -> bool {
    !spec.required && spec.default.is_none()
}

/// The spec or the status, which always gets a struct of its own.
fn part(declarer: &mut Declarer, property: &Property, kind: &str, suffix: &str) -> ItemId {
    let (api, ty) = (declarer.api, &property.ty);
    let properties = ty.object().map_or(&[][..], |id| &api[id].properties);
    let owner = if suffix == "Spec" { kind.to_owned() } else { format!("{kind}{suffix}") };
    let body = Body::Struct(declarer.fields(ty, properties, &[owner], Scope::default()));
    let mut markers = Vec::from_iter(flag("preserve_unknown_fields", matches!(ty.shape, Shape::AnyObject)));
    markers.extend(markers::nullable(ty));
    markers.extend(markers::of_node(ty, MarkerContext::default()));
    markers.extend(property.default.as_ref().map(|default| Code::json(default).named("default")));
    let (name, docs) = (format!("{kind}{suffix}"), property.docs.clone());
    declarer.module.add(Item { name, qualifiers: Vec::new(), docs, markers, body })
}

/// The struct whose fields `no_spec` puts beside `metadata`.
fn root_fields(declarer: &mut Declarer, kind: &Kind, properties: Vec<&Property>, name: &str) -> ItemId {
    let mut scope = Scope::default();
    for taken_by_kube in ENVELOPE.into_iter().chain(["status"]) {
        scope.field(taken_by_kube);
    }
    let ident = scope.field("typeMeta");
    let mut body = declarer.fields(&kind.root, properties, &[name.to_owned()], scope);
    if keeps_unknown(&kind.root) {
        let docs = "The `apiVersion` and `kind` that were read, which kube writes by itself.".to_owned();
        let ty = RustType::library(TYPE_META).optional();
        body.fields.insert(body.fields.len() - 1, Field { ident, role: Role::Envelope, docs, ty, markers: Vec::new() });
    }
    let (name, docs) = (format!("{name}Fields"), String::new());
    declarer.module.add(Item { name, qualifiers: Vec::new(), docs, markers: Vec::new(), body: Body::Struct(body) })
}

fn identity(resource: &Resource, name: &str) -> Vec<Code> {
    let names = &resource.names;
    let singular = names.singular.clone().filter(|singular| *singular != names.kind.to_ascii_lowercase());
    let mut keys = vec![setting("group", &resource.group), setting("version", &resource.version)];
    keys.push(setting("kind", &names.kind));
    keys.extend((name != names.kind).then(|| setting("root", name)));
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

/// As JSON, because clippy takes two columns with the same `type_ = ".."` for a mistake.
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
        (versions != &["v1"]).then(|| Code::call("review_versions", versions.iter().map(|it| Code::string(it)))),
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
