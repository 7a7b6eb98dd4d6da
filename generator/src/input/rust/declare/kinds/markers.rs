//! Reads the `#[crd]` markers that are about a kind.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crdsmith_markers::{self as written, Marker, MarkerTarget, Meaning};
use crdsmith_schemas::{ClientConfig, Origin, Service, StatusSubresource, Webhook};
use syn::LitStr;

use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::declare::attributes::markers;
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::schema;
use crate::input::rust::declare::values::{Values, terraform_options};
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{Files, is_word};
use crate::model::TerraformOptions;
use crate::model::declared::Kind;

/// The markers of a kind, with their expressions not yet evaluated.
#[derive(Default)]
pub struct KindMarkers {
    /// The markers in `root(..)`, which apply to the root struct.
    pub root: Vec<Marker>,
    pub has_optional_spec: bool,
    is_builtin: bool,
    follows_controller_gen: bool,
    gate: Option<LitStr>,
    terraform: TerraformOptions,
    has_status_subresource: Option<bool>,
    list_kind: Option<LitStr>,
    metadata_schema: Option<(written::Json, Origin)>,
    conversion_webhook: Option<(Box<written::Webhook>, Origin)>,
}

impl KindMarkers {
    /// Parses the markers on the spec, whose attributes `root` shares.
    pub fn parse(root: &Def, files: &Files<'_>, reporter: &Reporter<'_>) -> Self {
        let is_enum = is_word(root.raw.head().first(), "enum");
        let target = if is_enum { MarkerTarget::EnumKind } else { MarkerTarget::Kind };
        let mut parsed = Self::default();
        for marker in markers::parse(&root.raw.attrs, target, files, reporter) {
            let origin = files.origin(&marker.span);
            match marker.meaning {
                Meaning::Root(inner) => parsed.root.extend(inner),
                Meaning::OptionalSpec => parsed.has_optional_spec = true,
                Meaning::Builtin => parsed.is_builtin = true,
                Meaning::ControllerGen => parsed.follows_controller_gen = true,
                Meaning::Gate(name) => parsed.gate = Some(name),
                Meaning::Terraform(options) => parsed.terraform = terraform_options(&options, origin),
                Meaning::StatusSubresource(is_on) => parsed.has_status_subresource = Some(is_on),
                Meaning::ListKind(name) => parsed.list_kind = Some(name),
                Meaning::MetadataSchema(json) => parsed.metadata_schema = Some((json, origin)),
                Meaning::ConversionWebhook(webhook) => parsed.conversion_webhook = Some((webhook, origin)),
                // These are about the spec, and are read with its other attributes.
                Meaning::Variants { .. }
                | Meaning::Values(_)
                | Meaning::Keyword(..)
                | Meaning::Each(_)
                | Meaning::At(..)
                | Meaning::IntOrPercent
                | Meaning::Required
                | Meaning::ListType(_)
                | Meaning::ListKeys(_)
                | Meaning::MapType(_)
                | Meaning::Immutable { .. }
                | Meaning::Rule(_)
                | Meaning::PreserveUnknownFields
                | Meaning::EmbeddedResource
                | Meaning::Schemaless
                | Meaning::Nullable(_)
                | Meaning::Example(_)
                | Meaning::ExternalDocs(_)
                | Meaning::Descriptions(_)
                | Meaning::Default(_)
                | Meaning::Schema(_)
                | Meaning::Keywords(_)
                | Meaning::From(_)
                | Meaning::OneOf(..)
                | Meaning::Mirrors(_)
                | Meaning::ConvertsFrom(_) => {}
            }
        }
        parsed
    }

    /// Applies the markers that are not about the root struct.
    pub(super) fn apply(self, kind: &mut Kind, values: Values<'_>, reporter: &Reporter<'_>) {
        let Self {
            root: _,
            has_optional_spec: _,
            is_builtin,
            follows_controller_gen,
            gate,
            terraform,
            has_status_subresource,
            list_kind,
            metadata_schema,
            conversion_webhook,
        } = self;
        let resource = &mut kind.resource;
        resource.builtin = is_builtin;
        resource.controller_gen = follows_controller_gen;
        resource.gate = gate.map(|name| values.gate(&name));
        resource.terraform = terraform;
        if let Some(is_on) = has_status_subresource {
            resource.subresources.status = is_on.then_some(StatusSubresource {});
        }
        if let Some(name) = list_kind {
            resource.names.list_kind = Some(name.value());
            resource.keyword_origins.insert("listKind", values.origin(&name));
        }
        if let Some((json, origin)) = metadata_schema {
            kind.metadata =
                reporter.ok(values.json_literal(&json).and_then(|json| schema::decode(json, origin, reporter)));
        }
        if let Some((webhook, origin)) = conversion_webhook
            && let Some(webhook) = reporter.ok(evaluate_webhook(&webhook, values))
        {
            resource.conversion_webhook = Some(webhook);
            resource.keyword_origins.insert("conversion", origin);
        }
    }
}

fn evaluate_webhook(webhook: &written::Webhook, values: Values<'_>) -> Result<Webhook, Diagnostic> {
    let written::Webhook { service, url, ca_bundle, review_versions } = webhook;
    let client = ClientConfig {
        url: values.optional_text(url)?,
        service: service.as_ref().map(|service| evaluate_service(service, values)).transpose()?,
        ca_bundle: values.optional_text(ca_bundle)?,
    };
    let versions = review_versions.iter().map(|version| version.text.clone());
    Ok(Webhook { client_config: Some(client), conversion_review_versions: versions.collect() })
}

fn evaluate_service(service: &written::Service, values: Values<'_>) -> Result<Service, Diagnostic> {
    let written::Service { namespace, name, path, port } = service;
    let port_number = |expr: &syn::Expr| {
        let not_a_port = |_| Diagnostic::of(Code::Marker, "expected a port number").at(values.origin(expr));
        serde_json::from_value(values.json(expr)?).map_err(not_a_port)
    };
    Ok(Service {
        namespace: values.text(namespace)?,
        name: values.text(name)?,
        path: values.optional_text(path)?,
        port: port.as_ref().map(port_number).transpose()?,
    })
}
