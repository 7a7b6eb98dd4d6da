//! Changes to the structure of a schema: its fields, their types, and how they merge.

use std::collections::BTreeSet;

use crdsmith_schemas::{AdditionalProperties, JsonType, ListType, MapType, Origin, Schema};

use super::{Change, Changes, Place, Rule, Solver};
use crate::model::ENVELOPE;

/// One node, before and after.
pub(super) struct Pair<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
    pub place: Place,
    pub solver: &'a Solver,
    pub changes: &'a mut Changes,
}

pub(super) fn compare_roots(old: &Schema, new: &Schema, place: &Place, solver: &Solver, changes: &mut Changes) {
    let mut pair = Pair { old, new, place: place.clone(), solver, changes };
    pair.compare();
    let any_name = Schema { ty: Some(JsonType::String), ..Schema::default() };
    for name in ["name", "generateName"] {
        let [old, new] = [old, new].map(|root| root.properties.get("metadata")?.properties.get(name));
        if let Some(new) = new {
            pair.below(old.unwrap_or(&any_name), new, place.field("metadata").field(name)).compare();
        }
    }
}

impl Pair<'_> {
    /// Reports a change to one keyword, in a sentence about the node.
    pub fn report(&mut self, rule: Rule, keyword: &str, predicate: &str) -> &mut Change {
        let at = [self.old.origin_of(keyword), self.new.origin_of(keyword)];
        self.changes.add(rule, &self.place, at, format!("{} {predicate}", self.place.subject()))
    }

    fn below<'b>(&'b mut self, old: &'b Schema, new: &'b Schema, place: Place) -> Pair<'b> {
        Pair { old, new, place, solver: self.solver, changes: self.changes }
    }

    fn compare(&mut self) {
        let (from, to) = (type_name(self.old), type_name(self.new));
        if from != to {
            let change = self.report(Rule::TypeChanged, "type", &format!("changed from {from} to {to}"));
            let is_wider =
                matches!((from, to), (_, ANY) | ("integer", "number") | ("integer" | "string", INT_OR_STRING));
            if is_wider {
                change.spare_stored_objects();
            }
            return;
        }
        self.nulls();
        self.values();
        self.limits();
        self.merging();
        self.conditions();
        self.unknown_fields();
        self.fields();
        self.required();
        self.elements();
    }

    fn elements(&mut self) {
        let items = self.old.items.as_deref().zip(self.new.items.as_deref());
        for (old, new) in items.into_iter().chain(self.old.map_values().zip(self.new.map_values())) {
            let mut elements = self.below(old, new, self.place.element());
            elements.defaults(false);
            elements.compare();
        }
    }

    fn nulls(&mut self) {
        // An enum refuses null, nullable or not.
        let takes_null = |node: &Schema| node.nullable && node.values.is_none();
        if takes_null(self.old) && !self.new.nullable {
            self.report(Rule::NullableRemoved, "nullable", "can no longer be null");
        } else if takes_null(self.new) && !takes_null(self.old) {
            self.report(Rule::NullableAdded, "nullable", "can now be null");
        }
    }

    fn merging(&mut self) {
        let [from, to] = [self.old, self.new].map(|node| node.list_type.unwrap_or(ListType::Atomic));
        let [old_keys, new_keys] = [self.old, self.new].map(|node| BTreeSet::from_iter(&node.list_keys));
        if from != to {
            let predicate = format!("changed its list type from `{from:?}` to `{to:?}`").to_lowercase();
            let change = self.report(Rule::ListTypeChanged, "x-kubernetes-list-type", &predicate);
            if to == ListType::Atomic {
                change.spare_stored_objects();
            }
        } else if old_keys != new_keys {
            let (from, to) = (self.old.list_keys.join("`, `"), self.new.list_keys.join("`, `"));
            let predicate = format!("changed its keys from `{from}` to `{to}`");
            self.report(Rule::ListKeysChanged, "x-kubernetes-list-map-keys", &predicate);
        }
        let [from, to] = [self.old, self.new].map(|node| node.map_type.unwrap_or(MapType::Granular));
        if from != to {
            let predicate = format!("changed its map type from `{from:?}` to `{to:?}`").to_lowercase();
            self.report(Rule::MapTypeChanged, "x-kubernetes-map-type", &predicate);
        }
    }

    fn unknown_fields(&mut self) {
        let loses_depth = self.old.preserve_unknown_fields && !self.new.preserve_unknown_fields;
        if loses_depth || (keeps_unknown(self.old) && !keeps_unknown(self.new)) {
            let predicate = "no longer keeps the fields that its schema does not list";
            self.report(Rule::UnknownFieldsDropped, "x-kubernetes-preserve-unknown-fields", predicate);
        }
    }

    /// Whether the server describes this property itself.
    fn is_envelope(&self, name: &str) -> bool {
        (self.place.path.is_empty() || self.new.embedded_resource) && ENVELOPE.contains(&name)
    }

    fn fields(&mut self) {
        let (old, new) = (self.old, self.new);
        let required = BTreeSet::from_iter(&old.required);
        for (name, before) in &old.properties {
            if self.is_envelope(name) {
                continue;
            }
            let place = self.place.field(name);
            let Some(after) = new.properties.get(name) else {
                let message = format!("{} was removed", place.subject());
                let change = self.changes.add(Rule::FieldRemoved, &place, [before.origin, new.origin], message);
                if new.preserve_unknown_fields {
                    change.spare_stored_objects();
                }
                continue;
            };
            let mut field = self.below(before, after, place);
            field.defaults(required.contains(name));
            field.compare();
        }
        if keeps_unknown(old) {
            self.newly_listed_fields();
        }
    }

    /// What was kept unchecked may not fit the schema that it now has.
    fn newly_listed_fields(&mut self) {
        let (old, new) = (self.old, self.new);
        let any = Schema { preserve_unknown_fields: true, nullable: true, origin: old.origin, ..Schema::default() };
        for (name, after) in &new.properties {
            if !self.is_envelope(name) && !old.properties.contains_key(name) && type_name(after) != ANY {
                self.below(&any, after, self.place.field(name)).compare();
            }
        }
    }

    fn required(&mut self) {
        let (old, new) = (self.old, self.new);
        let required = BTreeSet::from_iter(&old.required);
        for name in new.required.iter().filter(|name| !required.contains(name)) {
            let (before, after) = (old.properties.get(name), new.properties.get(name));
            if !self.is_envelope(name) && after.is_none_or(|after| after.default.is_none()) {
                let place = self.place.field(name);
                let what = if before.is_some() { "is now required" } else { "is new and required" };
                let at = [before.map_or(Origin::default(), |it| it.origin), after.unwrap_or(new).origin];
                self.changes.add(Rule::RequiredAdded, &place, at, format!("{} {what}", place.subject()));
            }
        }
    }
}

pub(super) fn keeps_unknown(node: &Schema) -> bool {
    node.preserve_unknown_fields || matches!(node.additional_properties, Some(AdditionalProperties::Allowed(true)))
}

const ANY: &str = "any value";
const INT_OR_STRING: &str = "integer or string";

fn type_name(node: &Schema) -> &'static str {
    match node.ty {
        _ if node.int_or_string => INT_OR_STRING,
        Some(JsonType::Object) if node.embedded_resource => "embedded resource",
        Some(JsonType::Object) if node.map_values().is_some() => "map",
        Some(ty) => ty.name(),
        None => ANY,
    }
}
