//! What the old schema settles about the facts that a condition asks for.

use crdsmith_schemas::Schema;

use super::logic::{Demand, Fact, Logic};
use super::schemas::keeps_unknown;
use super::values::allowed_values;
use crate::model::ENVELOPE;

/// Each value of an enum is stated against all before it, so those after this many are left open.
const MAX_EXCLUSIVE_VALUES: usize = 100;

/// What is left open of a fact about the node that `old` and `new` describe.
pub(super) fn known(fact: &Fact, old: &Schema, new: &Schema, is_root: bool) -> Demand {
    let open = Logic::Atom(fact.clone());
    let steps = match fact {
        Fact::Present(selector) | Fact::Null(selector) | Fact::Equals(selector, _) => &selector.steps,
        Fact::Unchanged(steps) => steps,
        Fact::Creating | Fact::Other(_) => return open,
    };
    match (fact, Field::at(steps, old, new, is_root)) {
        (_, Field::Unknown) => open,
        (_, Field::New) => Logic::constant(false),
        (Fact::Present(_), Field::Old { is_always_there: true, .. }) => Logic::constant(true),
        (Fact::Null(_), Field::Old { node, .. }) if steps.is_empty() || !node.nullable || node.values.is_some() => {
            Logic::constant(false)
        }
        (Fact::Equals(selector, value), Field::Old { node, .. }) => {
            let Some(values) = allowed_values(node) else { return open };
            let Some(index) = values.iter().position(|it| it == value) else { return Logic::constant(false) };
            if index > MAX_EXCLUSIVE_VALUES {
                return open;
            }
            // "This one, and none before it" makes the values exclude each other, and the last is what remains.
            let is = |value: &serde_json::Value| Logic::Atom(Fact::Equals(selector.clone(), value.clone()));
            Logic::all(
                values[..index].iter().map(|earlier| !is(earlier)).chain((index + 1 < values.len()).then_some(open)),
            )
        }
        _ => open,
    }
}

enum Field<'a> {
    Old {
        node: &'a Schema,
        is_always_there: bool,
    },
    /// No object that the old schema took can have it.
    New,
    Unknown,
}

impl<'a> Field<'a> {
    fn at(steps: &[String], old: &'a Schema, new: &Schema, is_root: bool) -> Self {
        let (mut old, mut new, mut is_always_there) = (old, Some(new), true);
        for (depth, step) in steps.iter().enumerate() {
            new = new.and_then(|new| new.properties.get(step));
            let Some(field) = old.properties.get(step) else {
                let is_resource = (is_root && depth == 0) || old.embedded_resource;
                let is_in_metadata = steps[..depth].iter().any(|step| step == "metadata");
                let is_envelope = is_in_metadata || (is_resource && ENVELOPE.contains(&step.as_str()));
                let was_open = keeps_unknown(old) || old.map_values().is_some() || is_envelope;
                return if was_open || new.is_none_or(|new| new.default.is_some()) { Self::Unknown } else { Self::New };
            };
            is_always_there &=
                (old.required.contains(step) || field.default.is_some()) && (depth == 0 || !old.nullable);
            old = field;
        }
        Self::Old { node: old, is_always_there }
    }
}
