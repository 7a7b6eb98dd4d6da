//! Changes to defaults.

use crdsmith_schemas::{Keyword, Schema, whole_as_integer};
use serde_json::{Map, Value};

use super::schemas::NodeComparison;
use crate::model::change_rule::Rule;

impl NodeComparison<'_> {
    pub fn defaults(&mut self, was_required: bool) {
        let (old, new) = (self.old, self.new);
        let predicate = match (&old.default, &new.default) {
            (None, Some(added)) if !was_required => format!("now has the default `{added}`"),
            (Some(removed), None) => format!("no longer has the default `{removed}`"),
            (Some(from), Some(to)) if effective_default(from, old, new) != effective_default(to, old, new) => {
                format!("changed its default from `{from}` to `{to}`")
            }
            _ => return,
        };
        let change = self.report(Rule::DefaultChanged, Keyword::Default, &predicate);
        // A default is written into each object that is stored while it applies.
        if old.default.is_some() {
            change.keeps_stored_objects_valid();
        }
    }
}

/// Fills in the fields' own defaults, and keeps only the fields that both schemas have, so that a struct's default
/// does not change when the struct gains a field.
fn effective_default(value: &Value, old: &Schema, new: &Schema) -> Value {
    let within = |value, old: Option<&Schema>, new: Option<&Schema>| match old.zip(new) {
        Some((old, new)) => effective_default(value, old, new),
        None => value.clone(),
    };
    match value {
        Value::Array(items) => {
            items.iter().map(|item| within(item, old.items.as_deref(), new.items.as_deref())).collect()
        }
        Value::Object(members) => {
            let filled = new.properties.iter().filter_map(|(name, field)| Some((name, field.default.as_ref()?)));
            let shared = filled.chain(members).filter_map(|(name, member)| {
                let [old, new] = [old, new].map(|node| node.field(name));
                (old.is_some() == new.is_some()).then(|| (name.clone(), within(member, old, new)))
            });
            shared.collect::<Map<_, _>>().into()
        }
        scalar => whole_as_integer(scalar.clone()),
    }
}
