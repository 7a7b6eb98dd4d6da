//! What the old schema says about the facts in a formula, for every object that it accepted.

use crdsmith_schemas::{RESOURCE_FIELDS, Schema};
use serde_json::Value;

use super::schemas::preserves_unknown_fields;
use super::values::allowed_values;
use crate::model::logic::{Fact, Formula};

/// The formula for an enum value names all the values before it, so values after this many are left as they are.
const MAX_EXCLUSIVE_VALUES: usize = 100;

/// Returns what `fact` reduces to on the node whose schema changes from `old` to `new`.
pub(super) fn simplify(fact: &Fact, old: &Schema, new: &Schema, is_root: bool) -> Formula<Fact> {
    let undecided = Formula::Atom(fact.clone());
    let Some(path) = fact.path() else { return undecided };
    match (fact, FieldHistory::of(path, old, new, is_root)) {
        (_, FieldHistory::Unknown) => undecided,
        (_, FieldHistory::Added) => Formula::constant(false),
        (Fact::Present(_), FieldHistory::Existed { always_present: true, .. }) => Formula::TRUE,
        (Fact::Null(_), FieldHistory::Existed { node, .. })
            if path.is_empty() || !node.nullable || node.values.is_some() =>
        {
            Formula::constant(false)
        }
        (Fact::Equals(field, value), FieldHistory::Existed { node, .. }) => {
            let Some(values) = allowed_values(node) else { return undecided };
            let Some(index) = values.iter().position(|allowed| allowed == value) else {
                return Formula::constant(false);
            };
            if index > MAX_EXCLUSIVE_VALUES {
                return undecided;
            }
            // "This value and none before it" makes the values exclude each other. The last value is what remains.
            let differs = |earlier: &Value| !Formula::Atom(Fact::Equals(field.clone(), earlier.clone()));
            let is_this_value = if index + 1 < values.len() { undecided } else { Formula::TRUE };
            Formula::all(values[..index].iter().map(differs).chain([is_this_value]))
        }
        _ => undecided,
    }
}

/// What the old schema had at the path of a field.
enum FieldHistory<'a> {
    Existed {
        node: &'a Schema,
        always_present: bool,
    },
    /// No object that the old schema accepted can have the field.
    Added,
    Unknown,
}

impl<'a> FieldHistory<'a> {
    fn of(path: &[String], old: &'a Schema, new: &Schema, is_root: bool) -> Self {
        let (mut old, mut new, mut always_present) = (old, Some(new), true);
        for (depth, name) in path.iter().enumerate() {
            new = new.and_then(|new| new.properties.get(name));
            let Some(field) = old.properties.get(name) else {
                let is_resource = (is_root && depth == 0) || old.embedded_resource;
                let is_in_metadata = path[..depth].iter().any(|parent| parent == "metadata");
                let is_implicit = is_in_metadata || (is_resource && RESOURCE_FIELDS.contains(&name.as_str()));
                let was_kept = preserves_unknown_fields(old) || old.map_values().is_some() || is_implicit;
                let may_be_defaulted = new.is_none_or(|new| new.default.is_some());
                return if was_kept || may_be_defaulted { Self::Unknown } else { Self::Added };
            };
            always_present &= (old.required.contains(name) || field.default.is_some()) && (depth == 0 || !old.nullable);
            old = field;
        }
        Self::Existed { node: old, always_present }
    }
}
