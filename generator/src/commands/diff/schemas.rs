//! Changes to the structure of a schema: its fields, their types, and how they merge.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crdsmith_schemas::{AdditionalProperties, JsonType, Keyword, ListType, MapType, Origin, RESOURCE_FIELDS, Schema};

use super::change::{Change, ChangeLocation, Changes};
use super::values::allowed_values;
use crate::model::change_rule::Rule;
use crate::model::logic::Solver;
use crate::passes::version_losses::ANY_VALUE;

/// Compares the old and the new schema of one node.
pub(super) struct NodeComparison<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
    pub location: ChangeLocation,
    pub solver: &'a Solver,
    pub changes: &'a mut Changes,
}

pub(super) fn compare_roots(
    old: &Schema,
    new: &Schema,
    location: &ChangeLocation,
    solver: &Solver,
    changes: &mut Changes,
) {
    NodeComparison { old, new, location: location.clone(), solver, changes }.compare();
}

impl NodeComparison<'_> {
    /// Reports a change to one keyword, in a sentence about the node.
    pub fn report(&mut self, rule: Rule, keyword: Keyword, predicate: &str) -> &mut Change {
        let origins = [self.old.keyword_origin(keyword), self.new.keyword_origin(keyword)];
        self.changes.add(rule, &self.location, origins, format!("{} {predicate}", self.location.subject()))
    }

    fn child<'b>(&'b mut self, old: &'b Schema, new: &'b Schema, location: ChangeLocation) -> NodeComparison<'b> {
        NodeComparison { old, new, location, solver: self.solver, changes: self.changes }
    }

    fn compare(&mut self) {
        let (from, to) = (type_name(self.old), type_name(self.new));
        if from != to {
            let change = self.report(Rule::TypeChanged, Keyword::Type, &format!("changed from {from} to {to}"));
            let is_wider =
                matches!((from, to), (_, ANY) | ("integer", "number") | ("integer" | "string", INT_OR_STRING));
            if is_wider {
                change.keeps_stored_objects_valid();
            }
            return;
        }
        self.nulls();
        self.values();
        self.limits();
        self.list_and_map_types();
        self.conditions();
        self.retyped_operands();
        self.unknown_fields();
        self.fields();
        self.gained_defaults();
        self.resource_fields();
        self.required();
        self.elements();
    }

    fn elements(&mut self) {
        let [old_items, new_items] = [self.old, self.new].map(items_of);
        let items = old_items.as_deref().zip(new_items.as_deref());
        for (old, new) in items.into_iter().chain(self.old.map_values().zip(self.new.map_values())) {
            let mut elements = self.child(old, new, self.location.elements());
            elements.defaults(false);
            elements.compare();
        }
    }

    fn nulls(&mut self) {
        // An enum refuses null, nullable or not.
        let accepts_null = |node: &Schema| node.nullable && node.values.is_none();
        let gains_enum = allowed_values(self.old).is_none() && self.new.values.is_some();
        if accepts_null(self.old) && !accepts_null(self.new) && !(self.new.nullable && gains_enum) {
            self.report(Rule::NullableRemoved, Keyword::Nullable, "can no longer be null");
        } else if accepts_null(self.new) && !accepts_null(self.old) {
            self.report(Rule::NullableAdded, Keyword::Nullable, "can now be null");
        }
    }

    fn list_and_map_types(&mut self) {
        let [from, to] = [self.old, self.new].map(|node| node.list_type.unwrap_or(ListType::Atomic));
        let [old_keys, new_keys] = [self.old, self.new].map(|node| BTreeSet::from_iter(&node.list_keys));
        if from != to {
            let predicate = format!("changed its list type from `{from:?}` to `{to:?}`").to_lowercase();
            let change = self.report(Rule::ListTypeChanged, Keyword::ListType, &predicate);
            if to == ListType::Atomic {
                change.keeps_stored_objects_valid();
            }
        } else if old_keys != new_keys {
            let (from, to) = (self.old.list_keys.join("`, `"), self.new.list_keys.join("`, `"));
            let predicate = format!("changed its keys from `{from}` to `{to}`");
            self.report(Rule::ListKeysChanged, Keyword::ListMapKeys, &predicate);
        }
        let [from, to] = [self.old, self.new].map(|node| node.map_type.unwrap_or(MapType::Granular));
        if from != to {
            let predicate = format!("changed its map type from `{from:?}` to `{to:?}`").to_lowercase();
            self.report(Rule::MapTypeChanged, Keyword::MapType, &predicate);
        }
    }

    fn unknown_fields(&mut self) {
        let stops_preserving = self.old.preserve_unknown_fields && !self.new.preserve_unknown_fields;
        if stops_preserving || (preserves_unknown_fields(self.old) && !preserves_unknown_fields(self.new)) {
            let predicate = "no longer keeps the fields that its schema does not list";
            self.report(Rule::UnknownFieldsDropped, Keyword::PreserveUnknownFields, predicate);
        }
    }

    /// Returns whether this is `apiVersion`, `kind` or `metadata` of a resource, which the server describes itself.
    fn is_resource_field(&self, name: &str) -> bool {
        (self.location.path.is_empty() || self.new.embedded_resource) && RESOURCE_FIELDS.contains(&name)
    }

    fn fields(&mut self) {
        let (old, new) = (self.old, self.new);
        let required = BTreeSet::from_iter(&old.required);
        for (name, before) in &old.properties {
            if self.is_resource_field(name) {
                continue;
            }
            let location = self.location.field(name);
            let Some(after) = new.properties.get(name) else {
                let message = format!("{} was removed", location.subject());
                let change = self.changes.add(Rule::FieldRemoved, &location, [before.origin, new.origin], message);
                if new.preserve_unknown_fields {
                    change.keeps_stored_objects_valid();
                }
                continue;
            };
            let mut field = self.child(before, after, location);
            field.defaults(required.contains(name));
            field.compare();
        }
        if preserves_unknown_fields(old) {
            self.newly_listed_fields();
        }
    }

    /// Compares what a resource's schema demands of its type and its name. The server describes the rest itself.
    fn resource_fields(&mut self) {
        if !self.is_resource_field("kind") {
            return;
        }
        let any_string = Schema { ty: Some(JsonType::String), ..Schema::default() };
        for path in [&["apiVersion"][..], &["kind"], &["metadata", "name"], &["metadata", "generateName"]] {
            let [old, new] =
                [self.old, self.new].map(|node| path.iter().try_fold(node, |node, name| node.properties.get(*name)));
            if let Some(new) = new {
                let location = path.iter().fold(self.location.clone(), |location, name| location.field(name));
                self.child(old.unwrap_or(&any_string), new, location).compare();
            }
        }
    }

    /// Compares the fields that were preserved as unknown and have gained a schema, which stored values may not fit.
    fn newly_listed_fields(&mut self) {
        let (old, new) = (self.old, self.new);
        let any = Schema { origin: old.origin, ..ANY_VALUE.clone() };
        for (name, after) in &new.properties {
            if !self.is_resource_field(name) && !old.properties.contains_key(name) {
                let mut field = self.child(&any, after, self.location.field(name));
                field.defaults(old.required.contains(name));
                field.compare();
            }
        }
    }

    fn required(&mut self) {
        let (old, new) = (self.old, self.new);
        let required = BTreeSet::from_iter(&old.required);
        for name in new.required.iter().filter(|name| !required.contains(name)) {
            let (before, after) = (old.properties.get(name), new.properties.get(name));
            if !self.is_resource_field(name) && after.is_none_or(|after| after.default.is_none()) {
                let location = self.location.field(name);
                let what = if before.is_some() { "is now required" } else { "is new and required" };
                let origins = [before.map_or(Origin::default(), |before| before.origin), after.unwrap_or(new).origin];
                self.changes.add(Rule::RequiredAdded, &location, origins, format!("{} {what}", location.subject()));
            }
        }
    }
}

/// Returns the schema of a list's items, which keep unknown fields if the list does.
fn items_of(list: &Schema) -> Option<Cow<'_, Schema>> {
    let mut items = Cow::Borrowed(list.items.as_deref()?);
    if list.preserve_unknown_fields {
        items.to_mut().preserve_unknown_fields = true;
    }
    Some(items)
}

pub(super) fn preserves_unknown_fields(node: &Schema) -> bool {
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
