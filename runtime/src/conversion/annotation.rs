//! Keeps what conversions have lost in the annotations of an object.
//!
//! `<group>/dropped-fields` holds the values. That is not enough for server-side apply. To find the fields that a
//! manager has given up, the server removes them, converts the rest to the version of each other manager, and keeps
//! of the whole object what has a key in that rest. A removal survives this only if it removes a key. So on an applied
//! object each saved value also has a *marker*, an annotation of its own, and is not restored without it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::json::{as_object, without_null_members};
use super::loss::Loss;
use super::step::ConversionStep;

/// A loss with more values gets no markers, since all annotations together may have only 256 KiB.
const MAX_MARKERS: usize = 256;

/// One version's entry in the annotation. Clusters store these, so the names of the fields must not change.
#[derive(Deserialize, Serialize)]
struct Entry {
    was: Value,
    became: Value,
    /// A null in `was` is one that the client wrote. Otherwise it is a `None` that a Rust type wrote.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    nulls: bool,
    /// Each value has a marker.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    marked: bool,
}

/// The annotations of one object, while it is converted.
pub struct DroppedFields<'a> {
    metadata: &'a mut Map<String, Value>,
    annotations: Map<String, Value>,
    group: &'a str,
    /// By the API version that each was lost from.
    entries: BTreeMap<String, Entry>,
}

impl<'a> DroppedFields<'a> {
    /// Ignores a malformed annotation, because refusing it would make the object unreadable.
    pub fn read(metadata: &'a mut Value, api_version: &'a str) -> Self {
        let (metadata, group) = (as_object(metadata), api_version.split('/').next().unwrap_or_default());
        let mut annotations = std::mem::take(as_object(&mut metadata.remove("annotations").unwrap_or_default()));
        let text = annotations.remove(&format!("{group}/dropped-fields")).unwrap_or_default();
        let entries = text.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        Self { metadata, annotations, group, entries }
    }

    /// Removes and returns what was lost from a version, which `schema` describes.
    pub fn take(&mut self, api_version: &str, schema: &Value) -> Option<Loss> {
        let loss = self.entries.remove(api_version).map(|Entry { was, became, nulls, marked }| {
            let mut loss = Loss { was: if nulls { was } else { without_null_members(was) }, became };
            if marked {
                loss.retain(schema, |path, _| self.annotations.contains_key(&self.marker(api_version, path)));
            }
            loss
        });
        let prefix = self.marker_prefix(api_version);
        self.annotations.retain(|key, _| !key.starts_with(&prefix));
        loss
    }

    /// Saves what `step` loses of `object`, which `schema` describes.
    pub fn save(&mut self, step: &ConversionStep, object: &Value, mut loss: Loss, schema: &Value) {
        self.take(&step.from, schema);
        let (values, has_applier) = (loss.owned_values(schema), self.has_applier_outside(&step.to));
        let is_applied = has_applier || is_of_remainder(self.metadata);
        // To server-side apply, a null or an absent field differs from a value that is filled in. And an entry without
        // values keeps the annotation's key in a rest of the object, so that the absence of the markers counts.
        let is_rest = object.get("spec").is_none() && schema["properties"].get("spec").is_some();
        let matters_to_apply = (is_applied && (is_rest || !loss.is_empty())) || (has_applier && step.fills_on_return());
        if !matters_to_apply && values.iter().all(|(_, value)| value.is_null()) {
            return;
        }
        let marked = is_applied && values.len() <= MAX_MARKERS;
        for (path, _) in values.iter().filter(|_| marked) {
            self.annotations.insert(self.marker(&step.from, path), path.as_str().into());
        }
        loss.accept_defaults(schema);
        let Loss { was, became } = loss;
        let nulls = was != without_null_members(was.clone());
        self.entries.insert(step.from.clone(), Entry { was, became, nulls, marked });
    }

    pub fn write(mut self) {
        if !self.entries.is_empty() {
            self.annotations.insert(format!("{}/dropped-fields", self.group), json!(self.entries).to_string().into());
        }
        if !self.annotations.is_empty() {
            self.metadata.insert("annotations".into(), self.annotations.into());
        }
    }

    /// Returns whether a manager has applied the object in another version than this.
    fn has_applier_outside(&self, api_version: &str) -> bool {
        let mut managers = self.metadata.get("managedFields").and_then(Value::as_array).into_iter().flatten();
        managers.any(|entry| entry["operation"] == "Apply" && entry["apiVersion"] != api_version)
    }

    fn marker(&self, api_version: &str, path: &str) -> String {
        format!("{}{:016x}", self.marker_prefix(api_version), fnv1a(path))
    }

    fn marker_prefix(&self, api_version: &str) -> String {
        format!("{}/dropped-field-{:08x}-", self.group, fnv1a(api_version) as u32)
    }
}

/// Returns whether the server's own metadata is gone. Server-side apply removes it along with a manager's labels and
/// annotations, while it works out what that manager has given up.
pub fn is_of_remainder(metadata: &Map<String, Value>) -> bool {
    !metadata.contains_key("managedFields") && !metadata.contains_key("uid")
}

/// Hashes a text to fit an annotation's name. Unlike the hashers of `std`, this never changes.
fn fnv1a(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
