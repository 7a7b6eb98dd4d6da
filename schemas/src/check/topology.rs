//! Checks list types, list keys and map types.

use std::collections::HashSet;

use super::node::SchemaNode;
use crate::finding_names::{
    INVALID_LIST_ITEMS, INVALID_LIST_KEYS, MISPLACED_LIST_TYPE, MISPLACED_MAP_TYPE, SET_OF_OBJECTS,
};
use crate::{Finding, JsonType, Keyword, ListType, MapType, Schema};

pub fn check(node: &SchemaNode, findings: &mut Vec<Finding>) {
    let schema = node.schema;
    if schema.map_type.is_some() && schema.ty != Some(JsonType::Object) {
        let finding = node.error(MISPLACED_MAP_TYPE, Keyword::MapType, "has a map type, but is not an object or a map");
        findings.push(finding.help("remove it; a list takes a list type"));
    }
    if schema.list_type.is_some() && schema.ty != Some(JsonType::Array) {
        let finding = node.error(MISPLACED_LIST_TYPE, Keyword::ListType, "has a list type, but is not a list");
        return findings.push(finding.help("remove it; an object or a map takes a map type"));
    }
    match (schema.list_type == Some(ListType::Map), schema.list_keys.is_empty()) {
        (true, true) => findings.push(
            node.error(INVALID_LIST_KEYS, Keyword::ListType, "is a map list without keys")
                .help("name the fields that identify an item"),
        ),
        (false, false) => findings.push(
            node.error(INVALID_LIST_KEYS, Keyword::ListMapKeys, "has list keys, but is not a map list")
                .help("give it the list type `map`"),
        ),
        _ => {}
    }
    let (Some(items), Some(list_type @ (ListType::Set | ListType::Map))) = (&schema.items, schema.list_type) else {
        return;
    };
    if items.nullable {
        let finding = node.error(
            INVALID_LIST_ITEMS,
            Keyword::ListType,
            "is a set or a map list, so its items cannot be nullable",
        );
        findings.push(finding.help("leave absent items out of the list, or make it atomic"));
    }
    match list_type {
        ListType::Set => findings.extend(set_items(node, items)),
        _ if items.ty == Some(JsonType::Object) => findings.extend(node.budget.admit(list_keys(node, items))),
        _ => findings.push(
            node.error(INVALID_LIST_ITEMS, Keyword::ListType, "is a map list, but its items are not objects")
                .help("make it a set, or atomic"),
        ),
    }
}

fn set_items(node: &SchemaNode, items: &Schema) -> Option<Finding> {
    let is_atomic = match items.ty {
        Some(JsonType::Object) => items.map_type == Some(MapType::Atomic),
        Some(JsonType::Array) => matches!(items.list_type, None | Some(ListType::Atomic)),
        _ => return None,
    };
    let finding = if is_atomic {
        node.warning(
            SET_OF_OBJECTS,
            Keyword::ListType,
            "is a set of objects or lists, on which server-side apply fails",
        )
    } else {
        node.error(INVALID_LIST_ITEMS, Keyword::ListType, "is a set, so its items must be scalars or atomic")
    };
    Some(finding.help("give the list keys, or make it atomic"))
}

fn list_keys(node: &SchemaNode, items: &Schema) -> impl Iterator<Item = Finding> {
    let required: HashSet<&String> = items.required.iter().collect();
    let mut seen = HashSet::new();
    node.schema.list_keys.iter().filter_map(move |name| {
        let (problem, help) = match items.properties.get(name) {
            _ if !seen.insert(name) => ("is listed twice", "list it once".to_owned()),
            None => {
                let help = node.budget.did_you_mean(name, items.properties.keys());
                ("is not a field of its items", help.unwrap_or("name a field of the items".into()))
            }
            Some(key) if matches!(key.ty, Some(JsonType::Array | JsonType::Object)) => {
                ("is not a scalar", "choose a string, a number or a boolean".to_owned())
            }
            Some(key) if key.nullable => {
                ("is nullable", "make the field required and not nullable (in Rust, not an `Option`)".to_owned())
            }
            Some(key) if key.default.is_none() && !required.contains(name) => {
                ("may be absent", "make the field required, or give it a default".to_owned())
            }
            Some(_) => return None,
        };
        let predicate = format_args!("has the key `{name}`, which {problem}");
        Some(node.error(INVALID_LIST_KEYS, Keyword::ListMapKeys, predicate).help(help))
    })
}
