//! Which form of a CRD the server has while a case runs.

use crdsmith_schemas::manifest::Manifest;
use crdsmith_schemas::{Crd, MAX_REQUEST_BYTES, Origin, Schema, decode, json_size};
use json_patch::{Patch, PatchOperation};
use serde_json::Value;

use super::server::Server;
use crate::commands::conversion::OfflineWebhook;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::suites::Located;

/// A server, and the CRD that a run of cases is about. It installs the CRD again only if a case needs another form.
pub struct Installer<'a> {
    pub server: &'a mut dyn Server,
    pub crd: &'a Crd,
    /// The version for which the unpatched CRD is installed, if it is.
    installed_for: Option<String>,
    /// Converts objects for a server that cannot.
    pub(super) webhook: OfflineWebhook,
}

impl<'a> Installer<'a> {
    pub fn new(server: &'a mut dyn Server, crd: &'a Crd) -> Self {
        Self { server, crd, installed_for: None, webhook: OfflineWebhook::default() }
    }

    /// Installs the CRD for a case on objects of `version`.
    pub(super) fn install(&mut self, version: &str) -> Result<(), Diagnostic> {
        if self.installed_for.as_deref() != Some(version) {
            self.server.install(&without_webhook(self.crd, version))?;
            self.installed_for = Some(version.to_owned());
        }
        Ok(())
    }

    /// Installs the CRD for an update in `version` of the object `stored`, and returns that as it is then stored.
    pub(super) fn install_for_update(&mut self, stored: Value, version: &str) -> Result<Value, Diagnostic> {
        let has_webhook = self.crd.spec.conversion.as_ref().is_some_and(|conversion| conversion.strategy == "Webhook");
        if version_of(&stored) == version || !has_webhook || self.crd.version(version).is_none() {
            return self.install(version_of(&stored)).map(|()| stored);
        }
        self.installed_for = None;
        if self.server.has_conversion_webhook() {
            return self.server.install(self.crd).map(|()| stored);
        }
        // The object is converted here, and put in place while the CRD takes anything.
        let no_verdict = |reason| {
            let message = format!("there is no verdict, since the stored object cannot be converted: {reason}");
            Diagnostic::of(Code::NotConverted, message).help("write `initial` in the version of `updated`")
        };
        let storage = self.crd.spec.versions.iter().filter(|version| version.storage).map(|version| &*version.name);
        let convert = |object, to| self.webhook.convert(&object, &format!("{}/{to}", self.crd.spec.group));
        let converted = storage.chain([version]).try_fold(stored.clone(), convert).map_err(no_verdict)?;
        self.server.install(&without_schemas(without_webhook(self.crd, version)))?;
        let stored = self.server.update(&converted, &stored, false)?.map_err(no_verdict)?;
        self.install(version).map(|()| stored)
    }

    pub(super) fn install_patched(&mut self, version: &str, patch: &Located<Patch>) -> Result<(), Diagnostic> {
        if patch.value.is_empty() {
            return self.install(version);
        }
        let crd = patched(&without_webhook(self.crd, version), &patch.value)
            .map_err(|problem| Diagnostic::of(Code::InvalidSuite, problem).at(patch.origin))?;
        self.installed_for = None;
        self.server.install(&crd)
    }
}

/// A suite tests schemas, so a CRD with a conversion webhook stores the version of the case and calls nobody.
fn without_webhook(crd: &Crd, version: &str) -> Crd {
    let mut crd = crd.clone();
    let had_webhook = crd.spec.conversion.take().is_some_and(|conversion| conversion.strategy == "Webhook");
    if had_webhook && crd.version(version).is_some() {
        for served in &mut crd.spec.versions {
            served.storage = served.name == version;
        }
    }
    crd
}

fn without_schemas(mut crd: Crd) -> Crd {
    for version in &mut crd.spec.versions {
        version.schema.get_or_insert_default().root = Schema { preserve_unknown_fields: true, ..Schema::default() };
        version.subresources = Default::default();
        version.selectable_fields.clear();
    }
    crd
}

pub(super) fn version_of(object: &Value) -> &str {
    object["apiVersion"].as_str().and_then(|api_version| api_version.rsplit('/').next()).unwrap_or_default()
}

fn patched(crd: &Crd, patch: &Patch) -> Result<Crd, String> {
    // Read as text, the result is held to the limits on any other CRD.
    let text = apply(crd.to_json(), patch)?.to_string();
    let Manifest { documents, mut findings } = Manifest::parse(&text, Origin::default());
    let decoded = documents.first().and_then(|document| {
        let decoded = decode::crd(document);
        findings.extend(decoded.findings);
        decoded.value
    });
    let problems: Vec<_> = findings.into_iter().map(|finding| finding.message).collect();
    decoded.ok_or_else(|| format!("the patch breaks the CRD: {}", problems.join("; ")))
}

/// Each `copy` can double the document, so what they copy has a limit, as it has on the server.
fn apply(mut document: Value, patch: &Patch) -> Result<Value, String> {
    let mut copied = 0;
    for operation in patch.iter() {
        if let PatchOperation::Copy(copy) = operation {
            copied += document.pointer(copy.from.as_str()).map_or(0, json_size);
        }
        if copied > MAX_REQUEST_BYTES {
            return Err(format!("the patch copies more than the limit of {} MiB", MAX_REQUEST_BYTES >> 20));
        }
        json_patch::patch(&mut document, std::slice::from_ref(operation))
            .map_err(|error| format!("the patch does not fit the CRD at `{}`: {}", error.path, error.kind))?;
    }
    Ok(document)
}
