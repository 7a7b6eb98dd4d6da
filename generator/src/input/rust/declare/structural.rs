//! Rewrites the result of a schema function so that the server takes it. The functions rely on kube to do that.

use serde_json::{Map, Value as Json, json};

use crate::input::rust::eval::SPLICE_KEY;

pub(super) fn rewrite(schema: &mut Json) {
    let Json::Object(node) = schema else { return };
    super::json_schema::to_open_api(node);
    for junctor in ["oneOf", "anyOf"] {
        join_enums(node, junctor);
        hoist_properties(node, junctor);
    }
    // The server refuses null under `nullable` and `enum`. Without `nullable` it drops the null, as for any `Option`.
    if let Some(Json::Array(values)) = node.get_mut("enum") {
        values.retain(|value| !value.is_null());
        node.shift_remove("nullable");
    }
    let has_properties = node.get("properties").and_then(Json::as_object).is_some_and(|all| !all.is_empty());
    if has_properties && let Some(allows_others) = node.get("additionalProperties").and_then(Json::as_bool) {
        node.shift_remove("additionalProperties");
        node.extend(allows_others.then(|| ("x-kubernetes-preserve-unknown-fields".into(), true.into())));
    }
    for (keyword, value) in node {
        match (keyword.as_str(), value) {
            ("properties", Json::Object(properties)) => properties.values_mut().for_each(rewrite),
            ("items" | "additionalProperties", child) => rewrite(child),
            _ => {}
        }
    }
}

/// Alternatives that each list some strings become one list.
fn join_enums(node: &mut Map<String, Json>, junctor: &str) {
    let strings = |member: &Json| match (member.get("enum"), member.get("const")) {
        _ if member.get("type").is_none_or(|ty| ty != "string") => None,
        (Some(Json::Array(values)), _) => Some(values.clone()),
        (_, constant) => Some(vec![constant?.clone()]),
    };
    let lists = node
        .get(junctor)
        .and_then(Json::as_array)
        .and_then(|members| members.iter().map(strings).collect::<Option<Vec<_>>>());
    if let Some(lists) = lists.filter(|lists| !lists.is_empty()) {
        node.shift_remove(junctor);
        node.extend([("type".into(), "string".into()), ("enum".into(), lists.concat().into())]);
    }
}

/// Alternatives that are objects leave their properties to the node, and keep only what they require.
fn hoist_properties(node: &mut Map<String, Json>, junctor: &str) {
    let is_object =
        |member: &Json| member.get("type").is_some_and(|ty| ty == "object") && member.get(SPLICE_KEY).is_none();
    let Some(Json::Array(members)) = node.get_mut(junctor) else { return };
    if members.is_empty() || !members.iter().all(is_object) {
        return;
    }
    let mut hoisted = Map::new();
    for member in members.iter_mut().filter_map(Json::as_object_mut) {
        member
            .retain(|keyword, _| !["type", "title", "description", "additionalProperties"].contains(&keyword.as_str()));
        let Some(Json::Object(properties)) = member.shift_remove("properties") else { continue };
        for (name, mut property) in properties {
            // A tag has another value in each alternative, so that part stays behind.
            if let Some(constant) = property.as_object_mut().and_then(|it| it.shift_remove("const")) {
                property["enum"] = json!([constant]);
            }
            if let Some(Json::Array(values)) = property.get("enum").cloned() {
                member.entry("properties").or_insert(json!({}))[&name] = json!({"enum": values});
                let earlier =
                    hoisted.get(&name).and_then(|it: &Json| it.get("enum")?.as_array().cloned()).unwrap_or_default();
                let more = values.into_iter().filter(|value| !earlier.contains(value)).collect();
                property["enum"] = [earlier, more].concat().into();
            }
            hoisted.insert(name, property);
        }
    }
    node.insert("type".into(), "object".into());
    if let Json::Object(own) = node.entry("properties").or_insert(json!({})) {
        hoisted.retain(|name, _| !own.contains_key(name));
        own.extend(hoisted);
    }
}
