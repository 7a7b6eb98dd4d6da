//! Finds what a marker refers to in a schema: the value's type, its elements and its fields.

use crdsmith_markers::suggest::did_you_mean;
use crdsmith_markers::{AppliesTo, FieldPath, ValueType};
use serde_json::Value;

use super::keywords::{any_value, branches, branches_mut, is_reference, without_null};
use super::{Node, inlining};

/// Why a marker cannot see behind a `$ref` that is left after inlining.
pub const RECURSIVE: &str = "the type is recursive, which a CRD cannot express";

/// Returns `None` if the schema allows several types, or does not say.
pub fn value_type(node: &Node) -> Option<ValueType> {
    if node.get("x-kubernetes-int-or-string") == Some(&Value::Bool(true)) {
        return Some(ValueType::IntOrString);
    }
    let Some(declared) = node.get("type") else {
        let mut types =
            branches(node).filter(|branch| branch.get("type").is_none_or(|ty| ty != "null")).map(value_type);
        let first = types.next()??;
        return types.all(|ty| ty == Some(first)).then_some(first);
    };
    let declared = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
    let names: Vec<_> = declared.iter().filter_map(Value::as_str).filter(|name| *name != "null").collect();
    Some(match names[..] {
        ["boolean"] => ValueType::Boolean,
        ["integer"] => ValueType::Integer,
        ["number"] => ValueType::Number,
        ["string"] if node.contains_key("enum") || node.contains_key("const") => ValueType::Enum,
        ["string"] => ValueType::String,
        ["array"] => ValueType::List,
        ["object"] if property_names(node).is_empty() || has_enum_keys(node) => ValueType::Map,
        ["object"] => ValueType::Object,
        _ => return None,
    })
}

/// schemars writes a map whose keys are an enum as a closed object, with one optional property for each variant.
fn has_enum_keys(node: &Node) -> bool {
    let Some(Value::Object(properties)) = node.get("properties") else { return false };
    node.get("additionalProperties") == Some(&Value::Bool(false))
        && !node.contains_key("required")
        && properties.values().all(|property| Some(property) == properties.values().next())
}

pub fn check_type(node: &Node, marker: &str, applies_to: AppliesTo) -> Result<(), String> {
    match value_type(node) {
        Some(ty) if !applies_to.includes(ty) => {
            Err(format!("`{marker}` is for {}, and this is {}", applies_to.plural(), ty.noun()))
        }
        Some(_) | None => Ok(()),
    }
}

pub fn is_collection(node: &Node) -> bool {
    value_type(node).is_some_and(|ty| AppliesTo::Collections.includes(ty))
}

/// Returns the schemas of a list's items or of a map's values. There is at least one.
pub fn elements(node: &mut Node) -> Result<Vec<&mut Node>, String> {
    if is_reference(node) {
        return Err(RECURSIVE.into());
    }
    if !is_collection(node) {
        return Err("the value is neither a list nor a map".into());
    }
    if !node.contains_key("type") {
        return below_any(branches_mut(node), elements);
    }
    let is_list = value_type(node) == Some(ValueType::List);
    let keywords: &[_] =
        if is_list { &["items", "prefixItems"] } else { &["additionalProperties", "patternProperties", "properties"] };
    if !keywords.iter().any(|keyword| node.contains_key(*keyword)) {
        node.insert(keywords[0].into(), true.into());
    }
    let mut schemas = Vec::new();
    for (keyword, value) in node.iter_mut().filter(|(keyword, _)| keywords.contains(&keyword.as_str())) {
        match value {
            Value::Array(items) => schemas.extend(items),
            Value::Object(_) if matches!(keyword.as_str(), "patternProperties" | "properties") => {
                schemas.extend(value.as_object_mut().into_iter().flat_map(Node::values_mut));
            }
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) | Value::Object(_) => {
                schemas.push(value)
            }
        }
    }
    let nodes: Vec<_> = schemas.into_iter().filter_map(as_node).collect();
    if nodes.is_empty() { Err("the value can have no elements".into()) } else { Ok(nodes) }
}

/// Returns the schemas of the field at `path`. An enum can have one in each of its variants.
pub fn at<'a>(node: &'a mut Node, path: &FieldPath) -> Result<Vec<&'a mut Node>, String> {
    let Some(in_elements) = path.strip_elements() else { return Ok(vec![node]) };
    let node = without_null(node);
    let names = property_names(node);
    if let Some((name, rest)) = path.split_first(names.iter().map(|name| (name.as_str(), name))) {
        below_any(properties_named(node, name), |property| at(property, &rest))
    } else if is_collection(node) || is_reference(node) || !path.has_field() {
        below_any(elements(node)?, |element| at(element, &in_elements))
    } else {
        Err(no_such_field(path.first_word(), &names))
    }
}

/// Returns the wire name of the property that `name`, a Rust name or a wire name, refers to.
pub fn wire_name(node: &Node, name: &str) -> Result<String, String> {
    let names = property_names(node);
    let found = matching(name, &names).first().map(|index| names[*index].clone());
    found.ok_or_else(|| no_such_field(name, &names))
}

/// Returns the indexes of the wire names that `name` refers to: itself, its `rename`, or its form under `rename_all`.
pub fn matching(name: &str, wire_names: &[String]) -> Vec<usize> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let renamed = inlining::wire_names(name);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|wire| wire == name, &|wire| renamed.contains(&wire), &|wire| letters(wire) == letters(name)];
    let passing = |test: &dyn Fn(&str) -> bool| (0..wire_names.len()).filter(|at| test(&wire_names[*at])).collect();
    tests.into_iter().map(passing).find(|indexes: &Vec<_>| !indexes.is_empty()).unwrap_or_default()
}

fn no_such_field(name: &str, names: &[String]) -> String {
    if names.is_empty() {
        return format!("there is no field `{name}`, because the value has no fields");
    }
    let help = did_you_mean(name, names).unwrap_or_else(|| format!("the wire names are `{}`", names.join("`, `")));
    format!("the object has no field `{name}`\nhelp: {help}")
}

/// Collects what `find` finds below the nodes, and fails only if it finds nothing below any of them.
fn below_any<'a>(
    nodes: impl IntoIterator<Item = &'a mut Node>,
    mut find: impl FnMut(&'a mut Node) -> Result<Vec<&'a mut Node>, String>,
) -> Result<Vec<&'a mut Node>, String> {
    let (mut found, mut first_error) = (Vec::new(), None);
    for node in nodes {
        match find(node) {
            Ok(nodes) => found.extend(nodes),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if found.is_empty() { Err(first_error.unwrap_or_else(|| "the schema allows no value".into())) } else { Ok(found) }
}

/// Returns the names of an object's properties, with those of its variants.
pub fn property_names(node: &Node) -> Vec<String> {
    let own = node.get("properties").and_then(Value::as_object);
    let mut names: Vec<_> = own.into_iter().flat_map(Node::keys).cloned().collect();
    for name in branches(node).flat_map(property_names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Prefers the object's own property: a branch then only restricts that property, and cannot take every keyword.
pub fn properties_named<'a>(node: &'a mut Node, name: &str) -> Vec<&'a mut Node> {
    if node.get("properties").is_some_and(|properties| properties.get(name).is_some()) {
        as_node(&mut node["properties"][name]).into_iter().collect()
    } else {
        branches_mut(node).flat_map(|branch| properties_named(branch, name)).collect()
    }
}

/// Spells out the schema `true`, so that it can take keywords.
fn as_node(schema: &mut Value) -> Option<&mut Node> {
    if *schema == true {
        *schema = any_value();
    }
    schema.as_object_mut()
}
