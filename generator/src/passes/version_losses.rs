//! Warns of the fields that are lost between the versions of a CRD that has no conversion webhook.
//!
//! Without a webhook, the server converts an object by changing its `apiVersion` and pruning what does not fit.

use crdsmith_schemas::{Crd, Schema, SchemaStep, Version};

use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::FieldPath;
use crate::model::words::listed;

/// A warning names this many fields, and only counts the rest.
const MAX_NAMED_FIELDS: usize = 20;

/// Warns once for each served version whose fields differ from those of the storage version.
pub fn check(crds: &[Crd], diagnostics: &Diagnostics) {
    for crd in crds.iter().filter(|crd| crd.spec.conversion.is_none()) {
        let versions = &crd.spec.versions;
        let Some(stored) = versions.iter().find(|version| version.storage) else { continue };
        for served in versions.iter().filter(|version| version.served && !version.storage) {
            let losses = describe(served, stored);
            if losses.is_empty() {
                continue;
            }
            let (own, other, kind) = (&served.name, &stored.name, &crd.spec.names.kind);
            let message = format!("`{own}` and `{other}` of `{kind}` have different fields and no conversion webhook");
            let warning = Diagnostic::of(Code::VersionsLoseFields, message)
                .at(served.origin)
                .of_kind_in(&crd.spec.group, kind)
                .related(stored.origin, "the storage version");
            let warning = losses
                .into_iter()
                .fold(warning, Diagnostic::help)
                .help(
                    "add `#[crd(conversion_webhook(..))]`, or stop serving this version with `#[kube(served = false)]`",
                )
                .help("in a CRD file, those are `spec.conversion` and `served: false`");
            diagnostics.push(warning);
        }
    }
}

/// Describes each way in which fields are lost between two versions.
fn describe(served: &Version, stored: &Version) -> Vec<String> {
    let Some((served_root, stored_root)) = served.root().zip(stored.root()) else { return Vec::new() };
    let (written, read) = (Losses::between(served_root, stored_root), Losses::between(stored_root, served_root));
    let (own, other) = (&served.name, &stored.name);
    let groups = [
        (written.pruned, format!("these fields are lost when written through `{own}`, as `{other}` lacks them")),
        (read.pruned, format!("these fields are lost on an update through `{own}`, as only `{other}` has them")),
        (written.retyped, "these fields have a different type in each version".into()),
    ];
    let groups = groups.into_iter().filter(|(paths, _)| !paths.is_empty());
    groups.map(|(paths, effect)| format!("{effect}: {}", listed(&paths, MAX_NAMED_FIELDS))).collect()
}

/// The paths of one schema that do not survive in another.
#[derive(Default)]
struct Losses {
    pruned: Vec<String>,
    retyped: Vec<String>,
}

impl Losses {
    fn between(from: &Schema, to: &Schema) -> Self {
        let mut losses = Self::default();
        losses.compare(from, to, &FieldPath::default());
        losses
    }

    fn compare(&mut self, from: &Schema, to: &Schema, path: &FieldPath) {
        let is_untyped = |node: &Schema| node.ty.is_none() && !node.int_or_string;
        if from.ty != to.ty && !is_untyped(from) && !is_untyped(to) {
            return self.retyped.push(path.to_string());
        }
        for (name, child) in &from.properties {
            match to.field(name) {
                Some(counterpart) => self.compare(child, counterpart, &path.field(name)),
                None if to.preserve_unknown_fields => {}
                None => self.pruned.push(path.field(name).into()),
            }
        }
        let has_any_keys = |node: &Schema| node.preserve_unknown_fields || node.map_values().is_some();
        if has_any_keys(from) && !has_any_keys(to) {
            self.pruned.push(path.elements().into());
        }
        for step in [SchemaStep::Items, SchemaStep::Values] {
            if let Some((from, to)) = from.child(step).zip(to.child(step)) {
                self.compare(from, to, &path.elements());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn with_members(properties: Value) -> Schema {
        let members = json!({"type": "array", "items": {"type": "object", "properties": properties}});
        serde_json::from_value(json!({"type": "object", "properties": {"members": members}})).unwrap()
    }

    #[test]
    fn pruned_and_retyped_fields_are_named_by_their_paths() {
        let from = with_members(json!({
            "mode": {"type": "string"},
            "size": {"type": "string"},
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        }));
        let to = with_members(json!({"size": {"type": "integer"}, "labels": {"type": "object"}}));
        let mut losses = Losses::between(&from, &to);
        losses.pruned.sort();
        assert_eq!(losses.pruned, ["members[*].labels[*]", "members[*].mode"]);
        assert_eq!(losses.retyped, ["members[*].size"]);
    }
}
