//! Reading and writing the keywords of one node.

use serde_json::{Value, json};

use super::Node;

/// schemars writes an `Option` of a composite as `anyOf: [value, null]`.
fn is_option(node: &Node) -> bool {
    let branches = node.get("anyOf").and_then(Value::as_array).map(Vec::as_slice);
    matches!(branches, Some([Value::Object(_), null]) if null["type"] == "null")
}

/// The node that describes the value where it is not null.
pub fn without_null(node: &mut Node) -> &mut Node {
    if is_option(node) { node["anyOf"][0].as_object_mut().expect("it is an option of an object") } else { node }
}

/// The node of a list's items or a map's values.
pub fn element(node: &mut Node) -> Option<&mut Node> {
    let keyword = if node.contains_key("items") { "items" } else { "additionalProperties" };
    node.get_mut(keyword)?.as_object_mut()
}

pub fn set_nullable(node: &mut Node, nullable: bool) {
    if is_option(node) {
        if nullable {
            return;
        }
        let mut value = std::mem::take(without_null(node));
        node.remove("anyOf");
        value.append(node);
        *node = value;
    }
    if !nullable {
        if let Some(Value::Array(values)) = node.get_mut("enum") {
            values.retain(|value| !value.is_null());
        }
        if let Some(ty) = node.get("type").and_then(Value::as_array).and_then(|types| types.first()) {
            node.insert("type".into(), ty.clone());
        }
    }
    node.insert("nullable".into(), nullable.into());
}

pub fn add_rule(node: &mut Node, rule: Value) {
    lay_over(node, json!({"x-kubernetes-validations": [rule]}));
}

pub fn lay_over(node: &mut Node, keywords: Value) {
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

/// The tighter bound wins, and both patterns hold.
pub fn combine(node: &mut Node, keyword: &str, value: Value) {
    match keyword {
        "exclusiveMinimum" => tighten(node, "minimum", value, true),
        "exclusiveMaximum" => tighten(node, "maximum", value, true),
        _ if keyword.starts_with("min") || keyword.starts_with("max") => tighten(node, keyword, value, false),
        "pattern" | "multipleOf" if node.get(keyword).is_some_and(|old| *old != value) => {
            lay_over(node, json!({"allOf": [{keyword: value}]}));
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
