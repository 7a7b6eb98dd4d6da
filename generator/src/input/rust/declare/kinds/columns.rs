//! Reads a kind's printer columns, selectable fields and subresources from `#[kube]`.

use crdsmith_schemas::{Column, Origin, Scale, SelectableField, StatusSubresource};
use heck::ToLowerCamelCase;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::diagnostics::{Code, Diagnostic, Level};
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::kube::KubeOptions;
use crate::input::rust::syntax::{AttributeEntry, EntryValue, Files};
use crate::model::Resource;

pub fn read(
    options: &KubeOptions,
    resource: &mut Resource,
    files: &Files<'_>,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    for entry in options.all("printcolumn") {
        let (required, optional) = (["name", "type", "jsonPath"], ["description", "format", "priority"]);
        for column in decode(entry, &required, &optional, files, reporter)? {
            resource.columns.push(Column { origin: origin_of(entry, files), ..column });
        }
    }
    for entry in options.all("selectable") {
        let json_path = files.parsed(entry.string())?.value();
        resource.selectable_fields.push(SelectableField { origin: origin_of(entry, files), json_path });
    }
    if let Some(entry) = options.get("scale") {
        let (required, optional) = (["specReplicasPath", "statusReplicasPath"], ["labelSelectorPath"]);
        let scale = decode(entry, &required, &optional, files, reporter)?.pop();
        resource.subresources.scale = scale.map(|scale| Scale { origin: origin_of(entry, files), ..scale });
    }
    resource.subresources.status = options.get("status").map(|_| StatusSubresource {});
    Ok(())
}

/// Returns the location of the value in `key = value`, or else of the whole entry.
fn origin_of(entry: &AttributeEntry, files: &Files<'_>) -> Origin {
    entry.expr().map_or_else(|_| files.origin(entry), |value| files.origin(value))
}

fn invalid(entry: &AttributeEntry, problem: String, files: &Files<'_>) -> Diagnostic {
    Diagnostic::of(Code::KubeAttribute, format!("`{}` {problem}", entry.key)).at(origin_of(entry, files))
}

/// Decodes the objects in an entry, and checks their keys.
fn decode<T: DeserializeOwned>(
    entry: &AttributeEntry,
    required: &[&str],
    optional: &[&str],
    files: &Files<'_>,
    reporter: &Reporter<'_>,
) -> Result<Vec<T>, Diagnostic> {
    let known = [required, optional].concat();
    let decode_one = |members: Map<String, Json>| {
        for key in members.keys().filter(|key| !known.contains(&key.as_str())) {
            let warning = invalid(entry, format!("has no `{key}`, so it is left out"), files).level(Level::Warning);
            reporter.report(warning.suggest(key, known.iter().copied()));
        }
        if let Some(key) = required.iter().find(|key| !members.contains_key(**key)) {
            return Err(invalid(entry, format!("needs `{key}`"), files));
        }
        serde_json::from_value(members.into())
            .map_err(|cause| invalid(entry, format!("has a wrong value: {cause}"), files))
    };
    objects(entry, files)?.into_iter().map(decode_one).collect()
}

/// Reads `key(snake_case = .., ..)` or `key = "<JSON>"`. Older kube joins the strings into an array, so one string
/// can hold several objects.
fn objects(entry: &AttributeEntry, files: &Files<'_>) -> Result<Vec<Map<String, Json>>, Diagnostic> {
    if !matches!(entry.value, EntryValue::List(_)) {
        let objects = serde_json::from_str(&format!("[{}]", files.parsed(entry.string())?.value()));
        return objects.map_err(|cause| invalid(entry, format!("is not a JSON object: {cause}"), files));
    }
    let member = |part: AttributeEntry| {
        let value = match part.key.as_str() {
            "priority" => Json::from(part.code::<syn::LitInt>()?.base10_parse::<i32>()?),
            _ => part.string()?.value().into(),
        };
        Ok((part.key.to_lower_camel_case(), value))
    };
    Ok(vec![files.parsed(entry.list().and_then(|parts| parts.into_iter().map(member).collect()))?])
}
