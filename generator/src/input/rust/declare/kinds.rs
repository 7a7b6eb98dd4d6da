//! All that is said of a kind beside its schema.

use std::collections::BTreeMap;

use crdsmith_markers::{self as written, Marker, Meaning, Place};
use crdsmith_schemas::{ClientConfig, Names, Scope as ResourceScope, Service, StatusSubresource, Webhook};
use syn::LitStr;

use super::markers::{Notes, terraform_options};
use super::{Cause, Declarer};
use crate::diagnostics::Diagnostic;
use crate::input::rust::kube::{self, Options};
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{Entry, is_word};
use crate::input::rust::types::{Scope, Ty};
use crate::model::Resource;
use crate::model::declared::Kind;

impl Declarer<'_> {
    pub(super) fn kind(&mut self, root: &Def) -> Option<Kind> {
        let origin = self.program.origin(root);
        self.cause = Cause { used_at: origin, ..Cause::default() };
        let options = self.or_report(self.syntax(Options::parse(&root.raw.attrs)))?;
        self.cause.kind = options.text("kind");
        if !self.check_keys(&options) {
            return None;
        }
        self.warn_of_disabled_schema(&options);
        let resource = self.or_report(self.resource(&options, root))?;
        let (ty, scope) = (Ty::Adt(root.clone(), Default::default()), Scope::of(root.module));
        let (adt, mut notes) = (self.or_report(self.types.adt(root))?, Notes::default());
        self.read_docs(&adt.attrs, &scope, false, &mut notes);
        let resource = Resource { docs: notes.docs, ..resource };
        let mut kind =
            Kind { resource, root: self.id_of(&ty), declared_in: self.crate_id(root.module)?, metadata: None };
        for marker in self.markers_of_kind(root) {
            self.or_report(self.mark_kind(&mut kind, &marker, &scope));
        }
        Some(kind)
    }

    /// They are written on the spec, whose attributes the root's item has.
    pub(super) fn markers_of_kind(&self, root: &Def) -> Vec<Marker> {
        let is_enum = is_word(root.raw.head().first(), "enum");
        self.parse_markers(&root.raw.attrs, if is_enum { Place::EnumKind } else { Place::Kind })
    }

    fn warn_of_disabled_schema(&self, options: &Options) {
        if let Ok(Some(mode)) = options.string("schema")
            && mode.value() == "disabled"
        {
            let message = "the schema is derived from the types: one that the program puts in its place cannot be seen";
            self.report(
                Diagnostic::warning("schema-disabled", message)
                    .at(self.origin(mode))
                    .help("if the program changes the schema, repeat that under `[[crds.patches]]` in crdsmith.toml")
                    .help("or leave the kind out with `exclude-kinds`, and take its CRD from `crd-files` or `crd-command`"),
            );
        }
    }

    fn check_keys(&self, options: &Options) -> bool {
        let unknown: Vec<_> = options.0.iter().filter(|entry| !kube::KEYS.contains(&entry.key.as_str())).collect();
        for entry in &unknown {
            let error = Diagnostic::error("kube-attribute", format!("unknown key `{}` in `#[kube]`", entry.key));
            self.report(error.at(self.origin(&entry.ident)).suggest(&entry.key, kube::KEYS));
        }
        unknown.is_empty()
    }

    fn resource(&self, options: &Options, root: &Def) -> Result<Resource, Diagnostic> {
        let origin = self.program.origin(root);
        let required = |key: &str| {
            let missing =
                || Diagnostic::error("kube-attribute", format!("`#[kube]` needs `{key} = \"..\"`")).at(origin);
            self.syntax(options.string(key))?.map(LitStr::value).ok_or_else(missing)
        };
        let flag = |key| self.syntax(options.flag(key));
        let deprecated = options.get("deprecated");
        let deprecation_warning = deprecated.and_then(|entry| entry.string().ok()).map(LitStr::value);
        let mut resource = Resource {
            group: required("group")?,
            version: required("version")?,
            names: self.names_of_kind(options, required("kind")?)?,
            scope: if flag("namespaced")? == Some(true) { ResourceScope::Namespaced } else { ResourceScope::Cluster },
            served: flag("served")?.unwrap_or(true),
            storage: flag("storage")?,
            deprecated: deprecation_warning.is_some() || flag("deprecated")? == Some(true),
            deprecation_warning,
            labels: self.pairs(options, "label")?,
            annotations: self.pairs(options, "annotation")?,
            origin,
            ..Resource::default()
        };
        self.add_views(&mut resource, options)?;
        let keywords = [
            ("group", "group"),
            ("version", "version"),
            ("kind", "kind"),
            ("plural", "plural"),
            ("singular", "singular"),
            ("shortname", "shortNames"),
            ("category", "categories"),
        ];
        let places = keywords
            .into_iter()
            .filter_map(|(key, keyword)| Some((keyword, self.origin(options.get(key)?.expr().ok()?))));
        resource.keyword_origins.extend(places);
        Ok(resource)
    }

    fn names_of_kind(&self, options: &Options, kind: String) -> Result<Names, Diagnostic> {
        let one = |key| self.syntax(options.string(key)).map(|name| name.map(LitStr::value));
        let all = |key| self.syntax(options.all(key).map(|entry| entry.string().map(LitStr::value)).collect());
        let singular = one("singular")?.unwrap_or_else(|| kind.to_ascii_lowercase());
        Ok(Names {
            kind,
            list_kind: None,
            plural: one("plural")?.unwrap_or_else(|| kube::plural_of(&singular)),
            singular: Some(singular),
            short_names: all("shortname")?,
            categories: all("category")?,
        })
    }

    fn pairs(&self, options: &Options, key: &str) -> Result<BTreeMap<String, String>, Diagnostic> {
        let pair = |entry: &Entry| match entry.list::<LitStr>()?.as_slice() {
            [name, value] => Ok((name.value(), value.value())),
            _ => Err(syn::Error::new(entry.ident.span(), format!("expected `{key}(\"key\", \"value\")`"))),
        };
        self.syntax(options.all(key).map(pair).collect())
    }

    fn mark_kind(&self, kind: &mut Kind, marker: &Marker, scope: &Scope) -> Result<(), Diagnostic> {
        let (resource, origin) = (&mut kind.resource, self.origin(&marker.span));
        match &marker.meaning {
            Meaning::Builtin => resource.builtin = true,
            Meaning::ControllerGen => resource.controller_gen = true,
            Meaning::Gate(name) => resource.gate = Some(self.gate(name)),
            Meaning::Terraform(options) => resource.terraform = terraform_options(options, origin),
            Meaning::StatusSubresource(is_on) => resource.subresources.status = is_on.then_some(StatusSubresource {}),
            Meaning::MetadataSchema(json) => kind.metadata = Some(self.decode_schema(self.json(json, scope)?, origin)?),
            Meaning::ListKind(name) => {
                resource.names.list_kind = Some(name.value());
                resource.keyword_origins.insert("listKind", self.origin(name));
            }
            Meaning::ConversionWebhook(webhook) => {
                resource.conversion_webhook = Some(self.webhook(webhook, scope)?);
                resource.keyword_origins.insert("conversion", origin);
            }
            _ => {}
        }
        Ok(())
    }

    fn webhook(&self, webhook: &written::Webhook, scope: &Scope) -> Result<Webhook, Diagnostic> {
        let port = |expr: &syn::Expr| {
            let not_a_port = |_| Diagnostic::error("marker", "expected a port number").at(self.origin(expr));
            serde_json::from_value(self.value(expr, scope)?).map_err(not_a_port)
        };
        let service = |service: &written::Service| {
            Ok::<_, Diagnostic>(Service {
                namespace: self.text(&service.namespace, scope)?,
                name: self.text(&service.name, scope)?,
                path: self.optional_text(&service.path, scope)?,
                port: service.port.as_ref().map(port).transpose()?,
            })
        };
        let client = ClientConfig {
            url: self.optional_text(&webhook.url, scope)?,
            service: webhook.service.as_ref().map(service).transpose()?,
            ca_bundle: self.optional_text(&webhook.ca_bundle, scope)?,
        };
        let versions = webhook.review_versions.iter().map(|version| version.text.clone());
        Ok(Webhook { client_config: Some(client), conversion_review_versions: versions.collect() })
    }
}
