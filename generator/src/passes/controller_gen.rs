//! The `controller_gen` marker: a kind's schema as controller-gen writes it for the same types in Go.
//!
//! With it, a crate that was imported from a Go project's CRDs needs few other markers to give them back unchanged.

use std::collections::HashMap;

use crdsmith_schemas::core_types::{self, CONDITION, CoreProperty};
use crdsmith_schemas::{JsonType, Schema};
use serde_json::Value;

use crate::model::{Api, Constraints, Integer, ObjectId, Property, QUANTITY_PATTERN, Scalar, Shape, Type};
use crate::passes::conventions::condition_limits;

/// Rewrites the marked kinds. They get their own copies of their objects, because other kinds may use the same ones.
pub fn apply(api: &mut Api) {
    let mut kinds = std::mem::take(&mut api.kinds);
    let mut rewriter = GoStyleRewriter { api, copies: HashMap::new() };
    for kind in kinds.iter_mut().filter(|kind| kind.resource.controller_gen) {
        let names = &mut kind.resource.names;
        names.list_kind.get_or_insert_with(|| format!("{}List", names.kind));
        rewriter.ty(&mut kind.root);
    }
    api.kinds = kinds;
}

struct GoStyleRewriter<'a> {
    api: &'a mut Api,
    copies: HashMap<ObjectId, ObjectId>,
}

impl GoStyleRewriter<'_> {
    fn ty(&mut self, ty: &mut Type) {
        ty.constraints.nullable.get_or_insert(false);
        match &mut ty.shape {
            Shape::Scalar(scalar) => use_go_keywords(*scalar, &mut ty.constraints),
            Shape::List(element) | Shape::Map(element) => self.ty(element),
            Shape::Object(id) => {
                *id = self.object(*id);
                let facts = self.api[*id].core.as_ref().and_then(|name| core_types::table().types.get(name));
                ty.constraints.map_type = ty.constraints.map_type.or(facts.and_then(|facts| facts.map_type));
            }
            Shape::Enum(_) | Shape::AnyValue | Shape::AnyObject => {}
        }
    }

    fn object(&mut self, id: ObjectId) -> ObjectId {
        if let Some(copy) = self.copies.get(&id) {
            return *copy;
        }
        let mut object = self.api[id].clone();
        for property in &mut object.properties {
            if let Some(core) = &object.core {
                add_core_constraints(core, property);
            }
            self.ty(&mut property.ty);
        }
        *self.copies.entry(id).or_insert(self.api.add(object))
    }
}

fn add_core_constraints(core: &str, property: &mut Property) {
    let Some(facts) = core_types::table().types.get(core).and_then(|core| core.properties.get(&property.name)) else {
        return;
    };
    property.ty.constraints = constraints_of(core, &property.name, facts).merged(&property.ty.constraints);
    if let Some(default) = default_of(facts) {
        // k8s-openapi has no `Option` for some of these, and a list's key is made required if it has no default.
        property.required = facts.required;
        property.default.get_or_insert_with(|| default.clone());
    }
}

/// Returns the constraints that controller-gen gives a property of a core type.
pub fn constraints_of(core: &str, property: &str, facts: &CoreProperty) -> Constraints {
    let limits = if core == CONDITION { condition_limits(property) } else { Constraints::default() };
    let (list_type, list_keys, map_type) = (facts.list_type, facts.list_keys.clone(), facts.map_type);
    Constraints { list_type, list_keys, map_type, ..Constraints::default() }.merged(&limits)
}

/// Returns the default that controller-gen gives a property of a core type.
///
/// Of the zero values in Kubernetes' OpenAPI, only that of a local reference's name is a default in Go's source too.
pub fn default_of(facts: &CoreProperty) -> Option<&Value> {
    let local_name = &core_types::table().types["io.k8s.api.core.v1.LocalObjectReference"].properties["name"];
    facts.default.as_ref().filter(|_| facts.wording == local_name.wording).or(facts.real_default())
}

/// Replaces what a scalar implies with the fewer keywords that its counterpart in Go gets.
fn use_go_keywords(scalar: Scalar, constraints: &mut Constraints) {
    let Constraints {
        exact,
        int_or_percent,
        junctors,
        // These are written in the same way whatever the scalar implies.
        values: _,
        minimum: _,
        maximum: _,
        multiple_of: _,
        min_length: _,
        max_length: _,
        patterns: _,
        format: _,
        min_items: _,
        max_items: _,
        min_properties: _,
        max_properties: _,
        key_rule: _,
        list_type: _,
        list_keys: _,
        map_type: _,
        immutable: _,
        rules: _,
        nullable: _,
        keeps_null: _,
        preserve_unknown_fields: _,
        embedded_resource: _,
        title: _,
        example: _,
        external_docs: _,
        deprecations: _,
        hide_descriptions: _,
        origins: _,
        default: _,
    } = &*constraints;
    if *exact || *int_or_percent {
        return;
    }
    let format = |name: &str| Constraints { format: Some(name.into()), ..Constraints::default() };
    let int_or_string = |patterns| {
        let junctors = Vec::from_iter(junctors.is_empty().then(integer_or_string));
        Constraints { patterns, junctors, ..Constraints::default() }
    };
    let keywords = match scalar {
        Scalar::Integer(Integer::Sized { bits: 32, signed: true, non_zero: false }) => format("int32"),
        Scalar::Timestamp => format("date-time"),
        Scalar::Bytes => format("byte"),
        Scalar::IntOrString => int_or_string(Vec::new()),
        Scalar::Quantity => int_or_string(vec![QUANTITY_PATTERN.into()]),
        _ => return,
    };
    *constraints = Constraints { exact: true, ..keywords }.merged(constraints);
}

/// Returns the `anyOf` that an int-or-string gets, unless it has `keywords` of its own.
pub fn integer_or_string() -> Schema {
    let of_type = |ty| Schema { ty: Some(ty), ..Schema::default() };
    Schema { any_of: vec![of_type(JsonType::Integer), of_type(JsonType::String)], ..Schema::default() }
}
