//! What the old schema says about the facts in a formula, for every object that it accepted.

use std::ops::RangeInclusive;

use crdsmith_schemas::{JsonType, RESOURCE_FIELDS, Schema, truncate};
use serde_json::{Number, Value};

use super::schemas::preserves_unknown_fields;
use super::values::allowed_values;
use crate::model::logic::{Fact, Formula, Operand};

/// The formula for an enum value names all the values before it, so values after this many are left as they are.
const MAX_EXCLUSIVE_VALUES: usize = 100;

/// Returns what `fact` reduces to on the node whose schema changes from `old` to `new`.
pub(super) fn simplify(fact: &Fact, old: &Schema, new: &Schema, is_root: bool) -> Formula<Fact> {
    let undecided = Formula::Atom(fact.clone());
    let Some(path) = fact.path() else {
        return of_integers(fact, &|operand| integer_range(operand, old, new, is_root)).unwrap_or(undecided);
    };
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

/// Decides a comparison of integers by their ranges, or else spells it in one way: `x <= 1` is `x < 2`.
fn of_integers(fact: &Fact, range_of: &impl Fn(&Operand) -> Option<RangeInclusive<i64>>) -> Option<Formula<Fact>> {
    let is_below = |value: &Operand, limit: i64| {
        Some(match range_of(value)? {
            range if *range.end() < limit => Formula::TRUE,
            range if *range.start() >= limit => Formula::constant(false),
            _ => Formula::Atom(Fact::Less(value.clone(), Operand::Number(limit.into()))),
        })
    };
    let is_known = |operand: &Operand| matches!(operand, Operand::Number(_)) || range_of(operand).is_some();
    match fact {
        Fact::Ordered(left, right) => (is_known(left) && is_known(right)).then_some(Formula::TRUE),
        Fact::Less(value, Operand::Number(limit)) => is_below(value, limit.as_i64()?),
        Fact::Less(Operand::Number(limit), value) => Some(!is_below(value, limit.as_i64()?.checked_add(1)?)?),
        _ => None,
    }
}

/// Returns the values that the old schema allows for an operand; `None` unless it is known to be an integer.
fn integer_range(operand: &Operand, old: &Schema, new: &Schema, is_root: bool) -> Option<RangeInclusive<i64>> {
    let (Operand::Field(field) | Operand::Size(field)) = operand else { return None };
    let FieldHistory::Existed { node, .. } = FieldHistory::of(&field.path, old, new, is_root) else { return None };
    let whole = |bound: &Option<Number>| Some(truncate(bound.as_ref()?.as_f64()?));
    let (least, most) = match (operand, node.ty?) {
        (Operand::Field(_), JsonType::Integer) => (whole(&node.minimum).or(Some(i64::MIN)), whole(&node.maximum)),
        // With a format, CEL may see bytes or a time.
        (Operand::Size(_), JsonType::String) if node.format.is_none() => (node.min_length, node.max_length),
        (Operand::Size(_), JsonType::Array) => (node.min_items, node.max_items),
        (Operand::Size(_), JsonType::Object) => (node.min_properties, node.max_properties),
        _ => return None,
    };
    Some(least.unwrap_or(0)..=most.unwrap_or(i64::MAX))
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
