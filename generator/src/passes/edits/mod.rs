//! Applies the labels, annotations and JSON patches of `crdsmith.toml` to CRDs.

mod origins;

use std::collections::BTreeMap;

use crdsmith_schemas::{Crd, Origin};
use serde::Deserialize;
use serde_json::Value;

use self::origins::OriginRestorer;
use crate::config::Config;
use crate::config::crds::Patch;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::KindSelector;

/// Applies the edits of the `[crds]` table, which every destination gets.
pub fn apply(crds: &mut [Crd], config: &Config, diagnostics: &Diagnostics) {
    let table = &config.crds;
    let edits = Edits { labels: &table.labels, annotations: &table.annotations, patches: &table.patches };
    for crd in crds.iter_mut().filter(|crd| crd.published().is_none()) {
        diagnostics.extend(edits.apply(crd, |keys| config.origin(&[&["crds"], keys].concat())).err());
    }
}

/// The edits of one table: `[crds]`, or a destination.
pub struct Edits<'a> {
    pub labels: &'a BTreeMap<String, String>,
    pub annotations: &'a BTreeMap<String, String>,
    pub patches: &'a [Patch],
}

impl Edits<'_> {
    /// Returns whether any edit applies to `crd`.
    pub fn affect(&self, crd: &Crd) -> bool {
        let is_patched = self.patches.iter().any(|patch| KindSelector::list_includes_crd(&patch.kinds, crd));
        crd.published().is_none() && (is_patched || !self.labels.is_empty() || !self.annotations.is_empty())
    }

    /// Stops at the first patch that fails, since later ones may build on it. `origin` locates keys of the table.
    pub fn apply(&self, crd: &mut Crd, origin: impl Fn(&[&str]) -> Origin) -> Result<(), Diagnostic> {
        for (key, values) in [("labels", self.labels), ("annotations", self.annotations)] {
            if !values.is_empty() {
                crd.keyword_origins.insert(key, origin(&[key]));
            }
        }
        crd.metadata.labels.extend(self.labels.clone());
        crd.metadata.annotations.extend(self.annotations.clone());
        for (index, patch) in self.patches.iter().enumerate() {
            if !KindSelector::list_includes_crd(&patch.kinds, crd) {
                continue;
            }
            let origin = origin(&["patches", &index.to_string(), "path"]);
            match patched(crd, patch) {
                Ok(mut new) => {
                    OriginRestorer { path: &patch.path, origin }.crd(&mut new, crd);
                    *crd = new;
                }
                Err(cause) => {
                    let kind = &crd.spec.names.kind;
                    let error = Diagnostic::of(Code::CrdPatch, format!("cannot patch the CRD of {kind}: {cause}"));
                    let help = "`path` is a JSON pointer into the CRD; `kinds` limits a patch to the CRDs that it fits";
                    return Err(error.at(origin).of_kind_in(&crd.spec.group, kind).help(help));
                }
            }
        }
        Ok(())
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

/// Returns a pointer to something in `wanted` that `kept` lacks, other than `null` and `false`, which a CRD omits.
fn first_lost(wanted: &Value, kept: &Value) -> Option<String> {
    let inside = |step: &str, wanted, kept| Some(format!("/{step}{}", first_lost(wanted, kept)?));
    match wanted {
        Value::Object(members) => members.iter().find_map(|(key, value)| inside(key, value, &kept[key])),
        Value::Array(items) => items.iter().enumerate().find_map(|(at, item)| inside(&at.to_string(), item, &kept[at])),
        Value::Null | Value::Bool(false) => None,
        _ => (wanted != kept).then(String::new),
    }
}
