//! The printer columns, the selectable fields and the subresources of a kind.

use crdsmith_schemas::{Column, Origin, Scale, SelectableField, StatusSubresource};
use heck::ToLowerCamelCase;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::Declarer;
use crate::diagnostics::{Diagnostic, Level};
use crate::input::rust::kube::Options;
use crate::input::rust::syntax::{Entry, EntryValue};
use crate::model::Resource;

impl Declarer<'_> {
    pub(super) fn add_views(&self, resource: &mut Resource, options: &Options) -> Result<(), Diagnostic> {
        for entry in options.all("printcolumn") {
            let columns = self.records(entry, &["name", "type", "jsonPath"], &["description", "format", "priority"])?;
            resource
                .columns
                .extend(columns.into_iter().map(|column| Column { origin: self.place_of(entry), ..column }));
        }
        for entry in options.all("selectable") {
            let json_path = self.syntax(entry.string())?.value();
            resource.selectable_fields.push(SelectableField { origin: self.place_of(entry), json_path });
        }
        if let Some(entry) = options.get("scale") {
            let scale = self.records(entry, &["specReplicasPath", "statusReplicasPath"], &["labelSelectorPath"])?.pop();
            resource.subresources.scale = scale.map(|scale| Scale { origin: self.place_of(entry), ..scale });
        }
        resource.subresources.status = options.get("status").map(|_| StatusSubresource {});
        Ok(())
    }

    fn place_of(&self, entry: &Entry) -> Origin {
        entry.expr().map_or_else(|_| self.origin(entry), |value| self.origin(value))
    }

    fn complaint(&self, entry: &Entry, complaint: String) -> Diagnostic {
        Diagnostic::error("kube-attribute", format!("`{}` {complaint}", entry.key)).at(self.place_of(entry))
    }

    fn records<T: DeserializeOwned>(
        &self,
        entry: &Entry,
        required: &[&str],
        optional: &[&str],
    ) -> Result<Vec<T>, Diagnostic> {
        let known = [required, optional].concat();
        let record = |members: Map<String, Json>| {
            for key in members.keys().filter(|key| !known.contains(&key.as_str())) {
                let warning = self.complaint(entry, format!("has no `{key}`, so it is left out")).level(Level::Warning);
                self.report(warning.suggest(key, known.iter().copied()));
            }
            if let Some(key) = required.iter().find(|key| !members.contains_key(**key)) {
                return Err(self.complaint(entry, format!("needs `{key}`")));
            }
            serde_json::from_value(members.into())
                .map_err(|cause| self.complaint(entry, format!("has a wrong value: {cause}")))
        };
        self.objects(entry)?.into_iter().map(record).collect()
    }

    /// Reads `key(snake_case = .., ..)` or `key = "<JSON>"`. Older kube joins the strings into an array, so one string
    /// can hold several objects.
    fn objects(&self, entry: &Entry) -> Result<Vec<Map<String, Json>>, Diagnostic> {
        if !matches!(entry.value, EntryValue::List(_)) {
            let objects = serde_json::from_str(&format!("[{}]", self.syntax(entry.string())?.value()));
            return objects.map_err(|cause| self.complaint(entry, format!("is not a JSON object: {cause}")));
        }
        let member = |part: Entry| {
            let value = match part.key.as_str() {
                "priority" => Json::from(part.code::<syn::LitInt>()?.base10_parse::<i32>()?),
                _ => part.string()?.value().into(),
            };
            Ok((part.key.to_lower_camel_case(), value))
        };
        Ok(vec![self.syntax(entry.list().and_then(|parts| parts.into_iter().map(member).collect()))?])
    }
}
