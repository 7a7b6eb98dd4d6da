//! Enums, and structs of which only some fields may be set.

use serde_json::{Value, json};

use super::keywords::{element, lay_over};
use super::{Node, names};

/// Takes the variants that are not `allowed` out of the enum at the bottom of `node`.
pub fn narrow(node: &mut Node, allowed: &dyn Fn(&Value) -> bool) {
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| value.is_null() || allowed(value));
    }
    for junctor in ["oneOf", "anyOf"] {
        if let Some(Value::Array(branches)) = node.get_mut(junctor) {
            branches.iter_mut().filter_map(Value::as_object_mut).for_each(|branch| narrow(branch, allowed));
            branches.retain(|branch| variant_name(branch).is_none_or(allowed) && branch["enum"] != json!([]));
        }
    }
    if let Some(tag) = tag_property(node) {
        narrow(tag, allowed);
    }
    if let Some(element) = element(node) {
        narrow(element, allowed);
    }
}

/// The tag of an enum that went through [`merge_variants`].
fn tag_property(node: &mut Node) -> Option<&mut Node> {
    let first_case = node.get("allOf")?.pointer("/0/anyOf/0/allOf/0/properties")?;
    let name = first_case.as_object()?.keys().next()?.clone();
    node.get_mut("properties")?.get_mut(name)?.as_object_mut()
}

/// The word of a variant without data, or the only property of an externally tagged one.
fn variant_name(branch: &Value) -> Option<&Value> {
    branch.get("const").or_else(|| branch["required"].get(0).filter(|_| branch["additionalProperties"] == false))
}

/// With junctors, because a type cannot know how much of the CEL budget is left where it is used.
pub fn demand_count(node: &mut Node, members: &[&str], at_least_one: bool, at_most_one: bool) {
    // Unlike `required`, this counts null as unset.
    let is_set = |member: &&str| json!({"not": {"properties": {names::property(node, member): {"not": {}}}}});
    let mut cases: Vec<_> = members.iter().map(is_set).collect();
    if !at_least_one {
        cases.push(json!({"not": {"anyOf": cases}}));
    }
    let junctor = if at_most_one { "oneOf" } else { "anyOf" };
    lay_over(node, json!({"allOf": [{junctor: cases}]}));
}

/// kube would merge the variants itself, but it panics where two differ in a property, as they do in their tags.
pub fn merge_variants(node: &mut Node) {
    let junctor = if node.contains_key("oneOf") { "oneOf" } else { "anyOf" };
    let Some(Value::Array(variants)) = node.get(junctor) else { return };
    if !variants.iter().all(|variant| variant["type"] == "object" && variant["properties"].is_object()) {
        return;
    }
    let mut properties = Node::new();
    let mut cases = Vec::new();
    for variant in variants {
        let mut tags = Node::new();
        for (name, schema) in variant["properties"].as_object().into_iter().flatten() {
            let mut schema = schema.clone();
            if let Some(schema) = schema.as_object_mut() {
                // The server would fill it in for every variant.
                schema.remove("default");
                if let Some(tag) = schema.remove("const") {
                    schema.insert("enum".into(), json!([tag]));
                    tags.insert(name.clone(), json!({"enum": [tag]}));
                }
            }
            properties.entry(name).and_modify(|shared| widen(shared, &schema)).or_insert(schema);
        }
        let required = variant.get("required").cloned().unwrap_or(json!([]));
        cases.push(json!({"allOf": [{"required": required, "properties": tags}]}));
    }
    node.remove(junctor);
    lay_over(node, json!({"type": "object", "properties": properties, "allOf": [{"anyOf": cases}]}));
}

/// Widens `shared` to take the values of `other` too.
fn widen(shared: &mut Value, other: &Value) {
    let shape = |schema: &Value| {
        let mut shape = schema.as_object().cloned().unwrap_or_default();
        shape.retain(|keyword, _| keyword != "description" && keyword != "enum");
        shape
    };
    if shape(shared) != shape(other) {
        *shared = json!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true});
    } else if let (Some(Value::Array(values)), Some(more)) = (shared.get_mut("enum"), other["enum"].as_array()) {
        let new: Vec<_> = more.iter().filter(|value| !values.contains(value)).cloned().collect();
        values.extend(new);
    } else if let Some(shared) = shared.as_object_mut() {
        shared.remove("enum");
    }
}
