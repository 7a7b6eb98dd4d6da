//! Warns of the fields that are lost between the versions of a CRD that has no conversion webhook.
//!
//! Without a webhook, the server converts an object by changing its `apiVersion` and pruning what does not fit.

use crdsmith_schemas::{Crd, Schema, SchemaStep, Version};

use crate::diagnostics::{Diagnostic, Diagnostics};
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
            let Some(losses) = describe(served, stored) else { continue };
            let (own, other, kind) = (&served.name, &stored.name, &crd.spec.names.kind);
            let message = format!("`{own}` and `{other}` of `{kind}` differ and have no conversion; {losses}");
            let help =
                "add `#[crd(conversion_webhook(..))]`, or stop serving this version with `#[kube(served = false)]`";
            let warning = Diagnostic::warning("versions-lose-fields", message)
                .at(served.origin)
                .of_kind_in(&crd.spec.group, kind);
            diagnostics.push(warning.related(stored.origin, "the storage version").help(help));
        }
    }
}

/// Describes what is lost between two versions; `None` if nothing is.
fn describe(served: &Version, stored: &Version) -> Option<String> {
    let (own, other) = (&served.name, &stored.name);
    let (written, read) =
        (Losses::between(served.root()?, stored.root()?), Losses::between(stored.root()?, served.root()?));
    let groups = [
        (written.pruned, format!("lost when written through `{own}`, as `{other}` lacks them")),
        (read.pruned, format!("lost when a client of `{own}` updates an object, as only `{other}` has them")),
        (written.retyped, "of different types".into()),
    ];
    let groups = groups.into_iter().filter(|(paths, _)| !paths.is_empty());
    let sentences: Vec<_> =
        groups.map(|(paths, effect)| format!("{effect}: {}", listed(&paths, MAX_NAMED_FIELDS))).collect();
    (!sentences.is_empty()).then(|| sentences.join("; "))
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
