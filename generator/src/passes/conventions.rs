//! Adds what Kubernetes' API conventions say of a type, and its author did not write.
//!
//! The pass writes the conventions as markers, so no later stage tells the two apart. The author's markers always win.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crdsmith_schemas::core_types::{self, CONDITION, CoreProperty, NESTED_METADATA, OBJECT_META};
use crdsmith_schemas::{ListType, Origin};
use serde_json::Value;

use crate::diagnostics::{Code, Diagnostic};
use crate::model::declared::{
    Body, Declarations, Field, Item, ItemId, Markers, Missing, Name, Sequence, Shape, Style, Tagging, Type, Wire,
};
use crate::model::{Bound, Constraints};

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Convention {
    Topology,
    Enums,
    Defaults,
    Conditions,
    Metadata,
}

/// The declarations with all conventions, except for the trimming of `ObjectMeta`.
pub(crate) struct WithConventions {
    pub declarations: Declarations,
    /// The conventions that would change a CRD.
    pub in_crds: BTreeSet<Convention>,
    /// The items that got a list type, a map type, or a default that a list's key may need.
    pub changed_topologies: BTreeSet<ItemId>,
}

pub(crate) fn apply(written: &Declarations) -> WithConventions {
    let items_in_crds = items_in_crds(written);
    let mut declarations = written.clone();
    let (mut in_crds, mut changed_topologies) = (BTreeSet::new(), BTreeSet::new());
    for id in written.ids() {
        let mut marker = ConventionMarker { written, added: BTreeSet::new() };
        marker.item(&mut declarations[id]);
        if marker.added.contains(&Convention::Topology) || marker.added.contains(&Convention::Defaults) {
            changed_topologies.insert(id);
        }
        if items_in_crds.contains(&id) {
            in_crds.extend(marker.added);
        }
    }
    WithConventions { declarations, in_crds, changed_topologies }
}

/// Trims a nested `ObjectMeta` for the schema. This is not part of [`apply`], since generated Rust needs all its fields.
pub fn with_trimmed_metadata(declarations: &Declarations) -> Declarations {
    let mut trimmed = declarations.clone();
    let metadata = trimmed.items.iter_mut().filter(|item| item.core.as_deref() == Some(OBJECT_META));
    for field in metadata.flat_map(Item::all_fields_mut) {
        if matches!(&field.wire, Wire::Named(name) if !NESTED_METADATA.contains(&name.as_str())) {
            field.wire = Wire::Skipped;
        }
    }
    trimmed
}

/// Tells a project that has not set `conventions` what they would add.
pub fn note(added: &BTreeSet<Convention>) -> Option<Diagnostic> {
    let words = added.iter().map(|convention| match convention {
        Convention::Topology => "list and map types",
        Convention::Enums => "enums of core types",
        Convention::Defaults => "defaults of core types",
        Convention::Conditions => "the limits of Condition",
        Convention::Metadata => "a trimmed ObjectMeta",
    });
    let words = words.collect::<Vec<_>>().join(", ");
    let message = format!("`conventions = true` under [crds] in crdsmith.toml would add {words}");
    let help = "set `conventions` to `true`, or to `false` to keep the CRDs as they are and hide this note";
    (!added.is_empty()).then(|| Diagnostic::of(Code::ConventionsOff, message).help(help))
}

/// Adds the conventions to one item, and records which it added.
struct ConventionMarker<'a> {
    written: &'a Declarations,
    added: BTreeSet<Convention>,
}

impl ConventionMarker<'_> {
    fn item(&mut self, item: &mut Item) {
        let name = item.core.clone().unwrap_or_default();
        let facts = (!name.is_empty()).then(|| core_types::table().types.get(&name)).flatten();
        if let Some(map_type) = facts.and_then(|facts| facts.map_type) {
            item.markers.constraints.map_type.get_or_insert(map_type);
            self.added.insert(Convention::Topology);
        }
        if name == OBJECT_META {
            self.added.insert(Convention::Metadata);
        }
        for field in item.all_fields_mut() {
            if let Wire::Named(property) = field.wire.clone() {
                if let Some(facts) = facts.and_then(|facts| facts.properties.get(&property)) {
                    self.core_field(field, facts, is_list_key(&name, &property));
                }
                if name == CONDITION {
                    field.markers.constraints = condition_limits(&property).merged(&field.markers.constraints);
                    self.added.insert(Convention::Conditions);
                }
            }
            self.collections(&field.ty, &mut field.markers);
        }
    }

    fn core_field(&mut self, field: &mut Field, facts: &CoreProperty, is_list_key: bool) {
        let is_optional = !matches!(field.missing, Missing::Fails);
        // A list's key must be required or have a default, so there even a zero value is kept.
        let default = facts.real_default().or(facts.default.as_ref().filter(|_| is_list_key));
        if let Some(default) = default.filter(|_| is_optional) {
            field.missing = Missing::Default(default.clone());
            self.added.insert(Convention::Defaults);
        }

        let is_current = self.written.core_release.is_none_or(|release| release <= core_types::table().release());
        if is_current && !facts.values.is_empty() {
            let mut values: Vec<Value> = facts.values.iter().map(|value| value.as_str().into()).collect();
            if matches!(field.ty.on_wire(), Shape::Scalar(_)) {
                // Go clients send an unset string as "".
                if is_optional && !values.contains(&"".into()) {
                    values.push("".into());
                }
                field.markers.constraints.values = Some(values);
            } else {
                field.markers.each.get_or_insert_default().constraints.values = Some(values);
            }
            self.added.insert(Convention::Enums);
        }

        let has_usable_keys = facts.list_keys.iter().all(|key| self.can_key(&field.ty, key));
        if has_usable_keys && (facts.list_type.is_some() || facts.map_type.is_some()) {
            field.markers.constraints.list_type = facts.list_type;
            field.markers.constraints.map_type = facts.map_type;
            field.markers.list_keys = facts.list_keys.iter().map(|key| name(key, field.origin)).collect();
            self.added.insert(Convention::Topology);
        }
    }

    /// Returns whether every item of a list of core types will have a value for `key`.
    fn can_key(&self, list: &Type, key: &str) -> bool {
        let Shape::Sequence(_, element) = list.on_wire() else { return false };
        let Shape::Item(id) = element.on_wire() else { return false };
        let item = &self.written[*id];
        let facts = item.core.as_ref().and_then(|name| core_types::table().types.get(name)?.properties.get(key));
        let field = item.all_fields().find(|field| matches!(&field.wire, Wire::Named(name) if name == key));
        field.is_some_and(|field| {
            matches!(field.missing, Missing::Fails) || facts.is_some_and(|facts| facts.default.is_some())
        })
    }

    /// Marks the sets of scalars and the lists of conditions in a type, at any depth.
    fn collections(&mut self, ty: &Type, markers: &mut Markers) {
        let (sequence, element) = match ty.on_wire() {
            Shape::Sequence(sequence, element) => (Some(*sequence), element),
            Shape::Map { value, .. } => (None, value),
            _ => return,
        };
        if sequence.is_some() && markers.constraints.list_type.is_none() && markers.list_keys.is_empty() {
            if self.item_of(element).is_some_and(|item| item.core.as_deref() == Some(CONDITION)) {
                markers.constraints.list_type = Some(ListType::Map);
                markers.list_keys = vec![name("type", ty.origin)];
                self.added.insert(Convention::Topology);
            } else if sequence == Some(Sequence::Set) && self.is_scalar(element, 0) {
                markers.constraints.list_type = Some(ListType::Set);
                self.added.insert(Convention::Topology);
            }
        }
        if matches!(element.on_wire(), Shape::Sequence(..) | Shape::Map { .. }) {
            self.collections(element, markers.each.get_or_insert_default());
        }
    }

    fn item_of(&self, ty: &Type) -> Option<&Item> {
        match &ty.shape {
            Shape::Item(id) => Some(&self.written[*id]),
            Shape::Pointer(_, inner) => self.item_of(inner),
            _ => None,
        }
    }

    /// Returns whether the type is a scalar that is never null. `depth` ends a cycle of newtypes, which is reported later.
    fn is_scalar(&self, ty: &Type, depth: usize) -> bool {
        let is_scalar = |inner: &Type| depth < self.written.items.len() + 8 && self.is_scalar(inner, depth + 1);
        match &ty.shape {
            Shape::Scalar(_) => true,
            Shape::Pointer(_, inner) => is_scalar(inner),
            Shape::Item(id) => match &self.written[*id] {
                Item { wire_as: Some(inner), .. } => is_scalar(inner),
                Item { body: Body::Struct(body), .. } => {
                    let mut on_wire = body.fields.iter().filter(|field| field.wire != Wire::Skipped);
                    body.style == Style::Newtype && on_wire.all(|field| is_scalar(&field.ty))
                }
                Item { body: Body::Enum { tagging, variants }, .. } => {
                    *tagging == Tagging::External && variants.iter().all(|variant| variant.fields.style == Style::Unit)
                }
            },
            _ => false,
        }
    }
}

/// Returns the constraints that Kubernetes puts on a property of `Condition`.
pub fn condition_limits(property: &str) -> Constraints {
    let schema = core_types::condition_constraints(property);
    Constraints {
        values: schema.values,
        patterns: Vec::from_iter(schema.pattern),
        min_length: schema.min_length.map(i64::unsigned_abs),
        max_length: schema.max_length.map(i64::unsigned_abs),
        minimum: schema.minimum.map(Bound::inclusive),
        ..Constraints::default()
    }
}

/// Returns whether some core list is keyed by this property of this type.
fn is_list_key(core_type: &str, property: &str) -> bool {
    use core_types::CoreShape::{List, Object};
    static KEYS: LazyLock<BTreeSet<(&str, &str)>> = LazyLock::new(|| {
        let lists = core_types::table().types.values().flat_map(|facts| facts.properties.values());
        let keyed = lists.filter_map(|list| match &list.shape {
            List(items) if let Object(name) = &**items => Some((name, &list.list_keys)),
            _ => None,
        });
        keyed.flat_map(|(name, keys)| keys.iter().map(|key| (name.as_str(), key.as_str()))).collect()
    });
    KEYS.contains(&(core_type, property))
}

/// Finds the items that some CRD's schema holds.
fn items_in_crds(declarations: &Declarations) -> BTreeSet<ItemId> {
    let mut pending: Vec<ItemId> =
        declarations.kinds.iter().filter(|kind| !kind.resource.builtin).map(|kind| kind.root).collect();
    let mut seen = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            let on_wire =
                declarations[id].all_fields().filter(|field| matches!(field.wire, Wire::Named(_) | Wire::Flattened));
            let types = on_wire.map(|field| &field.ty).chain(&declarations[id].wire_as);
            pending.extend(types.filter_map(innermost_item));
        }
    }
    seen
}

fn innermost_item(ty: &Type) -> Option<ItemId> {
    match ty.on_wire() {
        Shape::Item(id) => Some(*id),
        Shape::Sequence(_, element) | Shape::Map { value: element, .. } => innermost_item(element),
        _ => None,
    }
}

fn name(text: &str, origin: Origin) -> Name {
    Name { text: text.to_owned(), origin }
}
