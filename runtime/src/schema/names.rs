//! Finding properties by the names in markers.

use serde_json::Value;

use super::keywords::{element, without_null};
use super::{Node, RenameTable};

/// Whether one of serde's `rename_all` rules could turn one name into the other.
pub fn alike(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    letters(a) == letters(b)
}

/// The wire name of the property that `name` stands for.
pub fn property(node: &Node, name: &str) -> String {
    let properties = node.get("properties").and_then(Value::as_object).filter(|all| !all.contains_key(name));
    let wire = properties.and_then(|properties| properties.keys().find(|wire| alike(wire, name)));
    wire.map_or(name, String::as_str).to_owned()
}

pub fn list_keys(list: &mut Node, keys: &[&str], renames: RenameTable) -> Vec<String> {
    let item = element(list).map(without_null);
    let wire_name = |key: &&str| {
        let key = renames.iter().find(|(rust, _)| rust == key).map_or(*key, |(_, wire)| wire);
        item.as_deref().map_or_else(|| key.to_owned(), |item| property(item, key))
    };
    keys.iter().map(wire_name).collect()
}

/// The node at a dotted path, which passes through lists and maps with or without `[*]`.
pub fn descend<'a>(node: &'a mut Node, path: &str) -> Option<&'a mut Node> {
    path.split('.').try_fold(node, child)
}

fn child<'a>(node: &'a mut Node, name: &str) -> Option<&'a mut Node> {
    if let Some(list) = name.strip_suffix("[*]").or(name.strip_suffix("[]")) {
        return element(without_null(child(node, list)?));
    }
    let node = without_null(node);
    if node.contains_key("properties") {
        node.get_mut("properties")?.get_mut(name)?.as_object_mut()
    } else {
        child(element(node)?, name)
    }
}
