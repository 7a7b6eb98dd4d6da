//! Reads and writes the keywords of one node.

use schemars::Schema;
use schemars::transform::transform_subschemas;
use serde_json::{Value, json};

use super::Node;

const JUNCTORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// Returns the schema that accepts and keeps any value.
pub fn any_value() -> Value {
    json!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true})
}

pub fn is_reference(node: &Node) -> bool {
    node.get("$ref").is_some_and(Value::is_string)
}

/// schemars writes an `Option` of a reference or a junctor as `anyOf: [value, null]`.
pub fn is_option(node: &Node) -> bool {
    node.get("anyOf").and_then(Value::as_array).is_some_and(|branches| are_option_branches(branches))
}

pub fn is_nullable(node: &Node) -> bool {
    is_option(node) || node.get("type").and_then(Value::as_array).is_some_and(|types| types.contains(&json!("null")))
}

/// A title on the null branch shows that it is the unit variant of an untagged enum.
pub fn are_option_branches(branches: &[Value]) -> bool {
    matches!(branches, [Value::Object(_), null] if null["type"] == "null" && null["title"].is_null())
}

/// Returns the node that describes the value where it is not null.
pub fn without_null(node: &mut Node) -> &mut Node {
    if is_option(node) { node["anyOf"][0].as_object_mut().expect("it is an option of an object") } else { node }
}

/// Returns the members of the node's `allOf`, `anyOf` and `oneOf`.
pub fn branches(node: &Node) -> impl Iterator<Item = &Node> {
    JUNCTORS.iter().filter_map(|junctor| node.get(*junctor)?.as_array()).flatten().filter_map(Value::as_object)
}

pub fn branches_mut(node: &mut Node) -> impl Iterator<Item = &mut Node> {
    let junctors = node.iter_mut().filter(|(keyword, _)| JUNCTORS.contains(&keyword.as_str()));
    junctors.filter_map(|(_, members)| members.as_array_mut()).flatten().filter_map(Value::as_object_mut)
}

/// Runs a schemars transform on a node.
pub fn as_schema(node: &mut Node, transform: impl FnOnce(&mut Schema)) {
    let mut schema = Schema::from(std::mem::take(node));
    transform(&mut schema);
    *node = std::mem::take(schema.ensure_object());
}

pub fn set_nullable(node: &mut Node, nullable: bool) {
    if !nullable {
        remove_null(node);
    }
    if !is_option(node) {
        node.insert("nullable".into(), nullable.into());
    }
}

/// Undoes each way in which schemars makes an `Option` nullable.
pub fn remove_null(node: &mut Node) {
    if is_option(node) {
        let mut value = std::mem::take(without_null(node));
        node.remove("anyOf");
        value.append(node);
        *node = value;
    }
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    remove_null_type(node);
}

/// Rewrites an `Option` of an enum that takes any string as a nullable string.
///
/// kube does the same, but not if a marker has added a keyword: it then drops the `type`, which the server refuses.
pub fn simplify_optional_string(node: &mut Node) {
    if !is_option(node) {
        return;
    }
    let value = without_null(node);
    let Some(Value::Array(variants)) = value.get("anyOf") else { return };
    let is_unrestricted =
        |variant: &Node| variant.keys().all(|key| ["type", "title", "description"].contains(&key.as_str()));
    if variants.iter().all(|variant| variant["type"] == "string")
        && variants.iter().filter_map(Value::as_object).any(is_unrestricted)
    {
        value.remove("anyOf");
        remove_null(node);
        node.insert("type".into(), json!(["string", "null"]));
    }
}

pub fn remove_null_type(node: &mut Node) {
    if let Some(Value::Array(types)) = node.get_mut("type") {
        types.retain(|ty| ty != "null");
        if let [only] = types.as_mut_slice() {
            node["type"] = only.take();
        }
    }
}

/// Replaces the node's keywords with `keywords`, but appends to its rules, `allOf` and `required`.
pub fn merge(node: &mut Node, keywords: Value) {
    let Value::Object(keywords) = keywords else { return };
    for (keyword, value) in keywords {
        match (node.get_mut(&keyword), value) {
            (Some(Value::Array(old)), Value::Array(mut new))
                if matches!(keyword.as_str(), "x-kubernetes-validations" | "allOf" | "required") =>
            {
                new.retain(|item| !old.contains(item));
                old.extend(new);
            }
            (_, value) => drop(node.insert(keyword, value)),
        }
    }
}

/// Merges the keywords of a marker, in a form that keeps its meaning when kube rewrites the schema.
pub fn merge_written(node: &mut Node, keywords: Value) {
    let Ok(mut keywords) = Schema::try_from(keywords) else { return };
    // Under `additionalProperties: true` the server prunes what is inside the values, preserved or not.
    if keywords.get("x-kubernetes-preserve-unknown-fields") == Some(&Value::Bool(true))
        && node.get("additionalProperties") == Some(&Value::Bool(true))
    {
        node.remove("additionalProperties");
    }
    shield_alternatives(&mut keywords);
    merge(node, keywords.to_value());
}

/// Wraps in `allOf` each alternative that kube would take for an enum's variant, which it merges into the parent or
/// panics on. A variant has a `type`, which an alternative in a CRD cannot have.
fn shield_alternatives(schema: &mut Schema) {
    transform_subschemas(&mut shield_alternatives, schema);
    for junctor in ["anyOf", "oneOf"] {
        for alternative in schema.get_mut(junctor).and_then(Value::as_array_mut).into_iter().flatten() {
            let has = |keyword| alternative.get(keyword).is_some();
            if !has("type") && (has("properties") || (junctor == "oneOf" && has("enum"))) {
                *alternative = json!({"allOf": [alternative]});
            }
        }
    }
}

/// Adds a keyword. Of two bounds the tighter one wins, and two patterns both hold.
pub fn combine(node: &mut Node, keyword: &str, value: Value) {
    match keyword {
        "exclusiveMinimum" => tighten(node, "minimum", value, true),
        "exclusiveMaximum" => tighten(node, "maximum", value, true),
        _ if keyword.starts_with("min") || keyword.starts_with("max") => tighten(node, keyword, value, false),
        "pattern" | "multipleOf" if node.get(keyword).is_some_and(|old| *old != value) => {
            merge(node, json!({"allOf": [{keyword: value}]}));
        }
        "format" if value == "" => drop(node.remove(keyword)),
        _ => drop(node.insert(keyword.into(), value)),
    }
}

fn tighten(node: &mut Node, keyword: &str, bound: Value, exclusive: bool) {
    let (old, new) = (node.get(keyword).and_then(Value::as_f64), bound.as_f64());
    let tighter = if keyword.starts_with("min") { new > old } else { new < old };
    if !(old.is_none() || tighter || (exclusive && new == old)) {
        return;
    }
    node.insert(keyword.into(), bound);
    let flag = match keyword {
        "minimum" => "exclusiveMinimum",
        "maximum" => "exclusiveMaximum",
        _ => return,
    };
    node.remove(flag);
    if exclusive {
        node.insert(flag.into(), true.into());
    }
}
