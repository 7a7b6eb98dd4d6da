//! Prepares the API for Terraform: applies the `terraform(..)` options, and adds implicit fields and defaults.

use std::collections::HashSet;

use crdsmith_schemas::RESOURCE_FIELDS;
use serde_json::Value;

use super::names;
use crate::emit::Context;
use crate::model::{Api, Kind, Object, ObjectId, Property, Scalar, Shape, TerraformOptions, Type};

/// Returns the prepared API. Every feature gate is on, since one provider serves the clusters of all feature sets.
pub fn api(context: &Context<'_>) -> Api {
    let mut api = context.build.api.clone();
    let has_kinds = context.config.terraform.types.is_empty();
    let mut kinds = std::mem::take(&mut api.kinds);
    kinds.retain(|kind| has_kinds && names::has_resource(&kind.resource));
    for kind in &mut kinds {
        give_own_root(&mut api, kind);
    }
    api.kinds = kinds;
    for (id, name) in std::mem::take(&mut api.chosen_names) {
        api[id].name = name;
    }

    let objects = api.reachable(roots(&api));
    complete_defaults(&mut api, &objects);
    collapse_json_and_skipped(&mut api, &objects);
    let uses = objects.iter().flat_map(|&id| &api[id].properties).map(|property| property.ty.innermost());
    let embedded: Vec<_> = uses.filter(|ty| ty.constraints.embedded_resource).filter_map(Type::object).collect();
    for id in embedded {
        add_resource_fields(&mut api[id]);
    }
    api
}

/// Returns the root object of a kind of the API that [`api`] returned.
pub fn root_of(kind: &Kind) -> ObjectId {
    kind.root.object().expect("every kind was given a root object")
}

/// Lists the root objects of the kinds, and the types that `terraform.types` selects.
pub fn roots(api: &Api) -> impl Iterator<Item = ObjectId> {
    api.kinds.iter().filter_map(|kind| kind.root.object()).chain(api.chosen.iter().copied())
}

/// Copies the kind's root object, so that the copy can take the kind's options and have a read-only `status`.
fn give_own_root(api: &mut Api, kind: &mut Kind) {
    let resource = &kind.resource;
    let mut root = match kind.root.shape {
        Shape::Object(id) => api[id].clone(),
        _ => {
            kind.root.constraints.preserve_unknown_fields = true;
            Object { origin: resource.origin, ..Object::default() }
        }
    };
    (root.name, root.core) = (resource.names.kind.clone(), None);
    // `name` and `skip` apply to the resource itself. Its fields inherit the other options.
    let TerraformOptions { sensitive, computed, json, name: _, skip: _, origin: _ } = resource.terraform;
    for property in root.properties.iter_mut().filter(|property| property.name != "status") {
        property.terraform.sensitive |= sensitive;
        property.terraform.computed |= computed;
        property.terraform.json |= json;
    }
    if kind.root.constraints.preserve_unknown_fields && root.property("status").is_none() {
        root.properties.push(Property::new("status", Type::new(Shape::AnyValue, root.origin)));
    }
    kind.root.shape = Shape::Object(api.add(root));
}

fn complete_defaults(api: &mut Api, objects: &[ObjectId]) {
    for &id in objects {
        for index in 0..api[id].properties.len() {
            let Property { default, ty, .. } = &api[id].properties[index];
            let default = default.clone().filter(|default| !default.is_null());
            api[id].properties[index].default = default.map(|default| with_nested_defaults(api, ty, default));
        }
    }
}

/// Adds the defaults of nested fields to a default, since the plugin framework would not. Fields behind a feature gate
/// are left out, so that only a cluster with the gate on fills them in.
fn with_nested_defaults(api: &Api, ty: &Type, value: Value) -> Value {
    match (&ty.shape, value) {
        (Shape::List(item), Value::Array(items)) => {
            items.into_iter().map(|value| with_nested_defaults(api, item, value)).collect()
        }
        (Shape::Map(entry), Value::Object(entries)) => {
            entries.into_iter().map(|(key, value)| (key, with_nested_defaults(api, entry, value))).collect()
        }
        (Shape::Object(id), Value::Object(mut given)) => {
            let mut declared = Vec::new();
            for property in &api[*id].properties {
                let member = given.swap_remove(&property.name).filter(|member| !member.is_null());
                let default =
                    || property.default.clone().filter(|value| !value.is_null() && !property.terraform.computed);
                if let Some(member) = member.or_else(default).filter(|_| property.gate.is_none()) {
                    declared.push((property.name.clone(), with_nested_defaults(api, &property.ty, member)));
                }
            }
            given.into_iter().chain(declared).collect()
        }
        (_, value) => value,
    }
}

/// Finds the objects that have a sensitive property at any depth.
fn objects_with_sensitive_fields(api: &Api, objects: &[ObjectId]) -> HashSet<ObjectId> {
    let mut sensitive = HashSet::new();
    loop {
        let is_sensitive = |property: &Property| {
            property.terraform.sensitive || property.ty.object().is_some_and(|id| sensitive.contains(&id))
        };
        let found: HashSet<_> =
            objects.iter().copied().filter(|&id| api[id].properties.iter().any(is_sensitive)).collect();
        if found.len() == sensitive.len() {
            return sensitive;
        }
        sensitive = found;
    }
}

/// Replaces the type of each skipped or JSON property with JSON. The property is sensitive if any field below it is.
fn collapse_json_and_skipped(api: &mut Api, objects: &[ObjectId]) {
    let sensitive = objects_with_sensitive_fields(api, objects);
    for &id in objects {
        for Property { ty, terraform: options, .. } in &mut api[id].properties {
            if options.json || options.skip {
                options.sensitive |= ty.object().is_some_and(|id| sensitive.contains(&id));
                *ty = as_json(ty);
            }
        }
    }
}

fn as_json(ty: &Type) -> Type {
    let is_object = matches!(ty.shape, Shape::Object(_) | Shape::Map(_) | Shape::AnyObject);
    let mut json = Type::new(if is_object { Shape::AnyObject } else { Shape::AnyValue }, ty.origin);
    json.constraints.immutable = ty.constraints.immutable;
    json
}

/// Adds the fields that an embedded resource has even if its schema does not declare them.
fn add_resource_fields(object: &mut Object) {
    for name in RESOURCE_FIELDS {
        if object.property(name).is_none() {
            let shape = if name == "metadata" { Shape::AnyObject } else { Shape::Scalar(Scalar::String) };
            object.properties.push(Property::new(name, Type::new(shape, object.origin)));
        }
    }
}
