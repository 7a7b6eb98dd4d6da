//! The API as Terraform sees it: with the `terraform(..)` options carried out, and nothing left implicit.

use std::collections::HashSet;

use serde_json::Value;

use super::names;
use crate::emit::Context;
use crate::model::{Api, Kind, Object, ObjectId, Property, Scalar, Shape, Type};

/// The API has every feature gate on, as one provider serves the clusters of all feature sets.
pub fn api(context: &Context<'_>) -> Api {
    let mut api = context.build.api.clone();
    let has_kinds = context.config.terraform.types.is_empty();
    let mut kinds = std::mem::take(&mut api.kinds);
    kinds.retain(|kind| has_kinds && names::has_resource(&kind.resource));
    kinds.iter_mut().for_each(|kind| give_own_root(&mut api, kind));
    api.kinds = kinds;

    let objects = api.reachable(roots(&api));
    complete_defaults(&mut api, &objects);
    cut_off_json_and_skipped(&mut api, &objects);
    let uses = objects.iter().flat_map(|&id| &api[id].properties).map(|property| property.ty.innermost());
    let embedded: Vec<_> = uses.filter(|ty| ty.constraints.embedded_resource).filter_map(Type::object).collect();
    embedded.into_iter().for_each(|id| add_envelope(&mut api[id]));
    api
}

pub fn roots(api: &Api) -> impl Iterator<Item = ObjectId> {
    api.kinds.iter().filter_map(|kind| kind.root.object()).chain(api.chosen.iter().copied())
}

/// A root of its own can take the kind's options, and have a read-only `status`.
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
    for property in root.properties.iter_mut().filter(|property| property.name != "status") {
        property.terraform.sensitive |= resource.terraform.sensitive;
        property.terraform.computed |= resource.terraform.computed;
        property.terraform.json |= resource.terraform.json;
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
            api[id].properties[index].default = default.map(|default| completed(api, ty, default));
        }
    }
}

/// A default with its children's defaults, which the plugin framework would not fill in. What is behind a gate is left
/// to the clusters that know it.
fn completed(api: &Api, ty: &Type, value: Value) -> Value {
    match (&ty.shape, value) {
        (Shape::List(item), Value::Array(items)) => items.into_iter().map(|it| completed(api, item, it)).collect(),
        (Shape::Map(entry), Value::Object(entries)) => {
            entries.into_iter().map(|(key, value)| (key, completed(api, entry, value))).collect()
        }
        (Shape::Object(id), Value::Object(mut given)) => {
            let mut declared = Vec::new();
            for property in &api[*id].properties {
                let member = given.swap_remove(&property.name).filter(|member| !member.is_null());
                let default = || property.default.clone().filter(|it| !it.is_null() && !property.terraform.computed);
                if let Some(member) = member.or_else(default).filter(|_| property.gate.is_none()) {
                    declared.push((property.name.clone(), completed(api, &property.ty, member)));
                }
            }
            given.into_iter().chain(declared).collect()
        }
        (_, value) => value,
    }
}

/// The objects that have a sensitive property at any depth.
fn holders_of_secrets(api: &Api, objects: &[ObjectId]) -> HashSet<ObjectId> {
    let mut holders = HashSet::new();
    loop {
        let is_secret =
            |it: &Property| it.terraform.sensitive || it.ty.object().is_some_and(|id| holders.contains(&id));
        let found: HashSet<_> =
            objects.iter().copied().filter(|&id| api[id].properties.iter().any(is_secret)).collect();
        if found.len() == holders.len() {
            return holders;
        }
        holders = found;
    }
}

/// A property that is skipped, or taken as JSON, has no attributes below it. It is sensitive if one of those was.
fn cut_off_json_and_skipped(api: &mut Api, objects: &[ObjectId]) {
    let holders = holders_of_secrets(api, objects);
    for &id in objects {
        for Property { ty, terraform: options, .. } in &mut api[id].properties {
            if options.json || options.skip {
                options.sensitive |= ty.object().is_some_and(|id| holders.contains(&id));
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

/// An embedded resource has these fields whether or not its schema says so.
fn add_envelope(object: &mut Object) {
    let text = || Shape::Scalar(Scalar::String);
    for (name, shape) in [("apiVersion", text()), ("kind", text()), ("metadata", Shape::AnyObject)] {
        if object.property(name).is_none() {
            object.properties.push(Property::new(name, Type::new(shape, object.origin)));
        }
    }
}
