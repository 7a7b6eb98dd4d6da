//! Manifests as Helm templates: the CRD's own text stays text, and the destination's values are rendered.

use serde_json::Value;

use crate::config::crds::Destination;
use crate::emit::yaml::HELM_NO_VALUE;

/// The values of a destination that hold template actions. Stand-ins take their places until the YAML is written.
#[derive(Default)]
pub struct Actions(Vec<String>);

impl Actions {
    pub fn take_from(destination: &mut Destination) -> Self {
        let mut actions = Self::default();
        destination.labels.values_mut().chain(destination.annotations.values_mut()).for_each(|text| actions.take(text));
        for value in destination.patches.iter_mut().filter_map(|patch| patch.value.as_mut()) {
            actions.take_within(value);
        }
        actions
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn take(&mut self, text: &mut String) {
        if text.contains("{{") {
            let stand_in = stand_in(self.0.len());
            self.0.push(std::mem::replace(text, stand_in));
        }
    }

    fn take_within(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.take(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.take_within(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.take_within(member)),
            _ => {}
        }
    }

    /// The template that renders to `yaml`, with each stand-in replaced by its rendered and quoted value.
    pub fn template(&self, yaml: &str) -> String {
        let escaped = yaml.replace("{{", r#"{{ "{{" }}"#).replace(HELM_NO_VALUE, r"\x3cno value>");
        self.0.iter().enumerate().fold(escaped, |text, (index, action)| {
            // A JSON string is also a Go one.
            text.replace(&stand_in(index), &format!("{{{{ tpl {} $ | toJson }}}}", Value::from(action.as_str())))
        })
    }
}

fn stand_in(index: usize) -> String {
    format!("crdsmith-{index}-template-action")
}
