//! The values of a Helm destination that hold template actions, such as `{{ .Release.Name }}`.
//!
//! Only Helm can render them, so a placeholder takes the place of each until the YAML is written.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::crds::{Destination, Format};

const PLACEHOLDER_PREFIX: &str = "crdsmith-helm-value-";

/// The text of each template value, by its placeholder.
#[derive(Default)]
pub struct TemplateValues(pub BTreeMap<String, String>);

impl TemplateValues {
    /// Returns the destination with placeholders for its template values, and those values.
    pub fn split_off(destination: &Destination) -> (Destination, Self) {
        let (mut destination, mut values) = (destination.clone(), Self::default());
        if destination.format == Format::Helm {
            for text in destination.labels.values_mut().chain(destination.annotations.values_mut()) {
                values.take(text);
            }
            for value in destination.patches.iter_mut().filter_map(|patch| patch.value.as_mut()) {
                values.take_within(value);
            }
        }
        (destination, values)
    }

    /// A placeholder depends only on its text, so `diff` sees no change when another value is added before it.
    fn take(&mut self, text: &mut String) {
        if text.contains("{{") {
            let mut hasher = DefaultHasher::new();
            text.hash(&mut hasher);
            let placeholder = format!("{PLACEHOLDER_PREFIX}{:016x}", hasher.finish());
            self.0.insert(placeholder.clone(), std::mem::replace(text, placeholder));
        }
    }

    fn take_within(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.take(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.take_within(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.take_within(member)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}

pub fn holds_placeholder(text: &str) -> bool {
    text.contains(PLACEHOLDER_PREFIX)
}
