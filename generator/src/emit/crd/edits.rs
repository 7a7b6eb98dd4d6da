//! Labels, annotations and JSON patches from `crdsmith.toml`.

use std::collections::BTreeMap;

use crdsmith_schemas::{AdditionalProperties, Crd, Origin, Schema};
use json_patch::jsonptr::Token;
use serde::Deserialize;
use serde_json::Value;

use super::is_among;
use crate::config::crds::Patch;
use crate::diagnostics::Diagnostic;

pub struct Edits<'a> {
    pub labels: &'a BTreeMap<String, String>,
    pub annotations: &'a BTreeMap<String, String>,
    pub patches: &'a [Patch],
}

impl Edits<'_> {
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.annotations.is_empty() && self.patches.is_empty()
    }

    /// Stops at the first patch that fails, since later ones may build on it. `origin` takes keys of the table.
    pub fn apply(&self, crd: &mut Crd, origin: impl Fn(&[&str]) -> Origin) -> Option<Diagnostic> {
        for (key, values) in [("labels", self.labels), ("annotations", self.annotations)] {
            crd.keyword_origins.extend((!values.is_empty()).then(|| (key, origin(&[key]))));
        }
        crd.metadata.labels.extend(self.labels.clone());
        crd.metadata.annotations.extend(self.annotations.clone());
        for (index, patch) in self.patches.iter().enumerate() {
            if !is_among(&patch.kinds, crd) {
                continue;
            }
            let origin = origin(&["patches", &index.to_string(), "path"]);
            match patched(crd, patch) {
                Ok(mut new) => {
                    Restorer { path: &patch.path, origin }.crd(&mut new, crd);
                    *crd = new;
                }
                Err(cause) => {
                    let kind = &crd.spec.names.kind;
                    let error = Diagnostic::error("crd-patch", format!("cannot patch the CRD of {kind}: {cause}"));
                    let help = "`path` is a JSON pointer into the CRD; `kinds` limits a patch to the CRDs that it fits";
                    return Some(error.at(origin).of_kind(kind).help(help));
                }
            }
        }
        None
    }
}

fn patched(crd: &Crd, patch: &Patch) -> Result<Crd, String> {
    let operation = json_patch::PatchOperation::deserialize(serde_json::json!(patch)).map_err(|e| e.to_string())?;
    let mut manifest = crd.to_json();
    // Empty ones are not written, but a patch may well add to them.
    for key in ["labels", "annotations"] {
        if manifest["metadata"][key].is_null() {
            manifest["metadata"][key] = serde_json::json!({});
        }
    }
    json_patch::patch(&mut manifest, &[operation]).map_err(|error| format!("{} at `{}`", error.kind, error.path))?;
    let new = Crd::deserialize(&manifest).map_err(|error| format!("the result is not a CRD: {error}"))?;
    match first_lost(&manifest, &new.to_json()) {
        Some(pointer) => Err(format!("a CRD cannot hold that at `{pointer}`")),
        None => Ok(new),
    }
}

/// A pointer to something in `wanted` that `kept` lacks, other than values that a CRD leaves unsaid.
fn first_lost(wanted: &Value, kept: &Value) -> Option<String> {
    let inside = |step: &str, wanted, kept| Some(format!("/{step}{}", first_lost(wanted, kept)?));
    match wanted {
        Value::Object(members) => members.iter().find_map(|(key, value)| inside(key, value, &kept[key])),
        Value::Array(items) => items.iter().enumerate().find_map(|(at, item)| inside(&at.to_string(), item, &kept[at])),
        Value::Null | Value::Bool(false) => None,
        _ => (wanted != kept).then(String::new),
    }
}

/// Gives a patched CRD the origins of its former self, and what the patch touched the origin of the patch.
struct Restorer<'a> {
    path: &'a str,
    origin: Origin,
}

impl Restorer<'_> {
    fn crd(&self, new: &mut Crd, old: &Crd) {
        (new.origin, new.keyword_origins) = (old.origin, old.keyword_origins.clone());
        if !self.path.starts_with("/spec/versions/") {
            new.origin = self.origin;
            new.keyword_origins.retain(|keyword, _| !self.path.contains(keyword));
        }
        for (index, version) in new.spec.versions.iter_mut().enumerate() {
            let before = old.version(&version.name).cloned().unwrap_or_default();
            version.origin = before.origin.or(self.origin);
            for column in &mut version.columns {
                let same =
                    before.columns.iter().find(|old| old.name == column.name && old.json_path == column.json_path);
                column.origin = same.map_or(self.origin, |old| old.origin);
            }
            for field in &mut version.selectable_fields {
                let same = before.selectable_fields.iter().find(|old| old.json_path == field.json_path);
                field.origin = same.map_or(self.origin, |old| old.origin);
            }
            if let Some(scale) = &mut version.subresources.scale {
                let same = before.subresources.scale.as_ref().filter(|_| !self.path.contains("/subresources"));
                scale.origin = same.map_or(self.origin, |old| old.origin);
            }
            if let Some(validation) = &mut version.schema {
                let pointer = format!("/spec/versions/{index}/schema/openAPIV3Schema");
                self.schema(&mut validation.root, before.root(), &pointer);
            }
        }
    }

    fn schema(&self, new: &mut Schema, old: Option<&Schema>, pointer: &str) {
        let old = old.filter(|_| self.path != pointer);
        let keyword = self.path.strip_prefix(pointer).and_then(|rest| rest.split('/').nth(1));
        let touched = keyword.is_some_and(|key| !["properties", "items", "additionalProperties"].contains(&key));
        match old {
            Some(old) if !touched => (new.origin, new.keyword_origins) = (old.origin, old.keyword_origins.clone()),
            _ => new.origin = self.origin,
        }
        for rule in &mut new.rules {
            let same = old.and_then(|old| old.rules.iter().find(|old| old.rule == rule.rule));
            rule.origin = same.map_or(self.origin, |old| old.origin);
        }
        for (name, child) in &mut new.properties {
            let pointer = format!("{pointer}/properties/{}", Token::new(name).encoded());
            self.schema(child, old.and_then(|old| old.properties.get(name)), &pointer);
        }
        if let Some(items) = &mut new.items {
            self.schema(items, old.and_then(|old| old.items.as_deref()), &format!("{pointer}/items"));
        }
        if let Some(AdditionalProperties::Schema(values)) = &mut new.additional_properties {
            self.schema(values, old.and_then(Schema::map_values), &format!("{pointer}/additionalProperties"));
        }
        let members = new.all_of.iter_mut().chain(&mut new.any_of).chain(&mut new.one_of).chain(new.not.as_deref_mut());
        let within = Restorer { origin: new.origin, ..*self };
        members.for_each(|member| within.schema(member, None, pointer));
    }
}
