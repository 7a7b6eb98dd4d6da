//! Changes to defaults.

use crdsmith_schemas::{Keyword, Release, Schema, check, whole_as_integer};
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

    /// Reports the constraints on whole objects that can fail now that the server fills in a new field.
    pub fn gained_defaults(&mut self) {
        let (old, new) = (self.old, self.new);
        let gained = Vec::from_iter(newly_defaulted(old, new));
        for name in &gained {
            if let Some(refusal) = check::refusal_of_default(&new.properties[*name], Release::default()) {
                let predicate = format!("gets `{name}` by default, with a value that is refused ({refusal})");
                self.report(Rule::DefaultChanged, Keyword::Properties, &predicate);
            }
        }
        let most = self.most_properties().unwrap_or(i64::MAX);
        if let Some((name, limit)) = gained.first().zip(new.max_properties)
            && most <= limit
            && most.saturating_add(gained.len() as i64) > limit
        {
            let predicate = format!("gets `{name}` by default, which can take it over its `maxProperties` of {limit}");
            self.report(Rule::BoundTightened, Keyword::MaxProperties, &predicate);
        }
        if new.values.is_some() && gains_default_within(old, new) {
            self.report(
                Rule::EnumValueRemoved,
                Keyword::Enum,
                "gets a new field by default, so its value can leave its `enum`",
            );
        }
        for (keyword, members) in [
            (Keyword::AllOf, &new.all_of[..]),
            (Keyword::AnyOf, &new.any_of),
            (Keyword::OneOf, &new.one_of),
            (Keyword::Not, new.not.as_deref().map_or(&[], std::slice::from_ref)),
        ] {
            if members.iter().any(|member| sees_gained_default(member, old, new)) {
                self.report(
                    Rule::RuleChanged,
                    keyword,
                    &format!("gets a new field by default, which its `{keyword}` may refuse"),
                );
            }
        }
    }
}

/// Returns the names of the new fields that have a default.
fn newly_defaulted<'a>(old: &'a Schema, new: &'a Schema) -> impl Iterator<Item = &'a String> {
    let defaulted = new.properties.iter().filter(|(_, field)| field.default.is_some());
    defaulted.map(|(name, _)| name).filter(|name| !old.properties.contains_key(*name))
}

fn gains_default_within(old: &Schema, new: &Schema) -> bool {
    newly_defaulted(old, new).next().is_some()
        || old
            .children_with_steps()
            .any(|(step, old)| new.child(step).is_some_and(|new| gains_default_within(old, new)))
}

/// Returns whether the verdict of a junctor's `member` can depend on a new field that has a default.
fn sees_gained_default(member: &Schema, old: &Schema, new: &Schema) -> bool {
    let counts_fields = member.min_properties.or(member.max_properties).is_some();
    let sees_child = |(step, part)| {
        old.child(step).zip(new.child(step)).is_some_and(|(old, new)| sees_gained_default(part, old, new))
    };
    newly_defaulted(old, new)
        .any(|name| counts_fields || member.required.contains(name) || member.properties.contains_key(name))
        || (member.values.is_some() && gains_default_within(old, new))
        || member.children_with_steps().any(sees_child)
        || member.alternatives().any(|inner| sees_gained_default(inner, old, new))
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
