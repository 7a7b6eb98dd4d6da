//! Enums with data, and structs of which only some fields may be set.

use crdsmith_markers::ValueType;
use schemars::Schema;
use serde_json::{Value, json};

use super::{Node, inlining, keywords, lookup, rules};

/// The keywords that can restrict a value from inside a junctor, though the value has no type.
const VALUE_KEYWORDS: [&str; 13] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
    "required",
];

/// Writes a one-of with junctors, because a type cannot know how much of the CEL budget is left where it is used.
pub(super) fn require_count(node: &mut Node, members: &[&str], at_least_one: bool, at_most_one: bool) {
    // Unlike `required`, this counts null as unset.
    let is_set = |member: &&str| json!({"not": {"properties": {*member: {"not": {}}}}});
    let mut cases: Vec<_> = members.iter().map(is_set).collect();
    if !at_least_one {
        cases.push(json!({"not": {"anyOf": cases}}));
    }
    let junctor = if at_most_one { "oneOf" } else { "anyOf" };
    keywords::merge(node, json!({"allOf": [{junctor: cases}]}));
}

/// Makes one object of the variants of a tagged or untagged enum.
///
/// kube would merge the variants itself, but it panics where two differ in a property, as they do in their tags.
pub fn merge_variants(schema: &mut Schema) {
    let node = schema.ensure_object();
    let junctor = if node.contains_key("oneOf") { "oneOf" } else { "anyOf" };
    let Some(Value::Array(variants)) = node.get(junctor) else { return };
    if !variants.iter().all(|variant| variant["type"] == "object" && variant["properties"].is_object()) {
        return;
    }
    let mut variants = variants.clone();
    node.remove(junctor);
    let rules: Vec<_> = variants.iter_mut().filter_map(Value::as_object_mut).map(rules::take).collect();
    let mut properties = Node::new();
    for variant in &variants {
        add_properties(&mut properties, variant);
    }
    let merged = json!({"type": "object", "properties": properties});
    let cases: Vec<_> = variants.iter().map(|variant| case(variant, &merged)).collect();
    for (index, rules) in rules.into_iter().enumerate() {
        // serde takes the first untagged variant that fits.
        let earlier = if junctor == "anyOf" { &variants[..index] } else { &[] };
        let is_variant = |variable: &str| {
            let is_instance = |variant: &Value| {
                let mut visible = variant.clone();
                hide_untyped(&mut visible, &merged);
                rules::is_instance(variable, &visible)
            };
            let not_earlier = earlier.iter().map(|variant| format!(" && !({})", is_instance(variant)));
            is_instance(&variants[index]) + &not_earlier.collect::<String>()
        };
        for rule in rules {
            rules::add(node, rules::only_if(rule, is_variant));
        }
    }
    if variants.iter().any(|variant| variant["x-kubernetes-preserve-unknown-fields"] == true) {
        node.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
    }
    keywords::merge(node, merged);
    keywords::merge(node, json!({"allOf": [{"anyOf": cases}]}));
}

/// Removes the properties that lost their type in `merged`, which a rule cannot read.
fn hide_untyped(variant: &mut Value, merged: &Value) {
    if let Some(properties) = variant["properties"].as_object_mut() {
        properties.retain(|name, _| merged["properties"][name].as_object().and_then(lookup::value_type).is_some());
    }
}

/// Returns what an object must satisfy to be this variant. `allOf` keeps kube from moving the properties out of it.
fn case(variant: &Value, merged: &Value) -> Value {
    let tags: Node = properties_of(variant)
        .filter_map(|(name, property)| Some((name.clone(), json!({"enum": [property.get("const")?]}))))
        .collect();
    let required = variant.get("required").cloned().unwrap_or(json!([]));
    let mut conditions = vec![json!({"required": required, "properties": tags})];
    let lost = lost_in_properties(variant, merged);
    if !lost.is_empty() {
        conditions.push(json!({"properties": lost}));
    }
    if let Some(reference) = variant.get("$ref") {
        conditions.push(json!({"$ref": reference}));
    }
    // The variant's own one-ofs. The server allows no `type` inside a junctor.
    conditions
        .extend(variant["allOf"].as_array().into_iter().flatten().filter(|member| !declares_type(member)).cloned());
    match variant.get("title").filter(|_| inlining::is_active() && tags.is_empty()) {
        Some(title) => json!({"allOf": conditions, "title": title}),
        None => json!({"allOf": conditions}),
    }
}

/// Returns the restrictions on the properties of `own` that `merged` had to drop for the sake of other variants.
fn lost_in_properties(own: &Value, merged: &Value) -> Node {
    let mut lost = Node::new();
    for (name, own) in properties_of(own) {
        let Some(merged) = merged["properties"].get(name) else { continue };
        let restricts = |keyword: &str| match keyword {
            // The server refuses null wherever it meets an `enum`.
            "enum" => !own["type"].is_array(),
            "format" => own.as_object().and_then(lookup::value_type) == Some(ValueType::String),
            _ => VALUE_KEYWORDS.contains(&keyword),
        };
        let mut restrictions = own.as_object().cloned().unwrap_or_default();
        restrictions.retain(|keyword, value| restricts(keyword) && merged[keyword] != *value);
        let below = lost_in_properties(own, merged);
        if !below.is_empty() {
            restrictions.insert("properties".into(), below.into());
        }
        if !restrictions.is_empty() {
            lost.insert(name.clone(), restrictions.into());
        }
    }
    lost
}

fn declares_type(schema: &Value) -> bool {
    match schema {
        Value::Array(members) => members.iter().any(declares_type),
        Value::Object(keywords) => schema["type"].is_string() || keywords.values().any(declares_type),
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => false,
    }
}

fn properties_of(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object["properties"].as_object().into_iter().flatten()
}

fn add_properties(properties: &mut Node, object: &Value) {
    for (name, schema) in properties_of(object) {
        let mut schema = schema.clone();
        if let Some(schema) = schema.as_object_mut() {
            // The server would fill it in for every variant.
            schema.remove("default");
            if let Some(tag) = schema.remove("const") {
                schema.insert("enum".into(), json!([tag]));
            }
        }
        properties.entry(name).and_modify(|shared| widen(shared, &schema)).or_insert(schema);
    }
}

/// Widens `shared` to accept the values of `other` too.
fn widen(shared: &mut Value, other: &Value) {
    let structure = |schema: &Value| {
        let mut structure = schema.as_object().cloned().unwrap_or_default();
        structure.retain(|keyword, _| keyword != "description" && keyword != "enum");
        structure
    };
    let is_struct = |schema: &Value| schema["type"] == "object" && schema["properties"].is_object();
    if structure(shared) == structure(other) {
        if let (Some(Value::Array(values)), Some(more)) = (shared.get_mut("enum"), other["enum"].as_array()) {
            let new: Vec<_> = more.iter().filter(|value| !values.contains(value)).cloned().collect();
            values.extend(new);
        } else if let Some(shared) = shared.as_object_mut() {
            shared.remove("enum");
        }
    } else if is_struct(shared) && is_struct(other) {
        let mut properties = Node::new();
        add_properties(&mut properties, shared);
        add_properties(&mut properties, other);
        *shared = keywords::any_value();
        (shared["type"], shared["properties"]) = ("object".into(), properties.into());
    } else {
        *shared = keywords::any_value();
    }
}
