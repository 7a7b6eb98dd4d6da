//! Manifests as Helm templates: the CRD's own text stays text, and the destination's template values are rendered.

use serde_json::Value;

use crate::config::helm::TemplateValues;
use crate::emit::text::yaml::HELM_NO_VALUE;

/// Returns the template that renders to `yaml`, with each placeholder replaced by its rendered and quoted value.
pub fn template(yaml: &str, values: &TemplateValues) -> String {
    let mut text = yaml.replace("{{", r#"{{ "{{" }}"#).replace(HELM_NO_VALUE, r"\x3cno value>");
    for (placeholder, value) in &values.0 {
        // A JSON string is also a Go one.
        text = text.replace(placeholder, &format!("{{{{ tpl {} $ | toJson }}}}", Value::from(value.as_str())));
    }
    text
}
