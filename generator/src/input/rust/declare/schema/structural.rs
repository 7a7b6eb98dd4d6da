//! Makes the result of a schema function structural, as the server requires. Such functions rely on kube to do that.

use crdsmith_schemas::Keyword;
use serde_json::{Map, Value as Json, json};

use super::openapi::{set, to_openapi};
use crate::input::rust::eval::SPLICE_KEY;

pub fn make_structural(schema: &mut Json) {
    let Json::Object(node) = schema else { return };
    to_openapi(node);
    for junctor in [Keyword::OneOf, Keyword::AnyOf] {
        join_enums(node, junctor);
        hoist_properties(node, junctor);
    }
    // The server refuses null under `nullable` and `enum`. Without `nullable` it drops the null, as for any `Option`.
    if let Some(Json::Array(values)) = node.get_mut(Keyword::Enum.name()) {
        values.retain(|value| !value.is_null());
        node.shift_remove(Keyword::Nullable.name());
    }
    let has_properties =
        node.get(Keyword::Properties.name()).and_then(Json::as_object).is_some_and(|all| !all.is_empty());
    if has_properties
        && let Some(allows_others) = node.get(Keyword::AdditionalProperties.name()).and_then(Json::as_bool)
    {
        node.shift_remove(Keyword::AdditionalProperties.name());
        if allows_others {
            set(node, Keyword::PreserveUnknownFields, true);
        }
    }
    for (key, value) in node {
        match (Keyword::named(key), value) {
            (Some(Keyword::Properties), Json::Object(properties)) => {
                for property in properties.values_mut() {
                    make_structural(property);
                }
            }
            (Some(Keyword::Items | Keyword::AdditionalProperties), child) => make_structural(child),
            _ => {}
        }
    }
}

/// Joins alternatives that each list some strings into one `enum`.
fn join_enums(node: &mut Map<String, Json>, junctor: Keyword) {
    let strings = |member: &Json| match (member.get(Keyword::Enum.name()), member.get("const")) {
        _ if member.get(Keyword::Type.name()).is_none_or(|ty| ty != "string") => None,
        (Some(Json::Array(values)), _) => Some(values.clone()),
        (_, constant) => Some(vec![constant?.clone()]),
    };
    let lists = node
        .get(junctor.name())
        .and_then(Json::as_array)
        .and_then(|members| members.iter().map(strings).collect::<Option<Vec<_>>>());
    if let Some(lists) = lists.filter(|lists| !lists.is_empty()) {
        node.shift_remove(junctor.name());
        set(node, Keyword::Type, "string");
        set(node, Keyword::Enum, lists.concat());
    }
}

/// Moves the properties of alternatives that are objects up to the node. Each alternative keeps what it requires.
fn hoist_properties(node: &mut Map<String, Json>, junctor: Keyword) {
    let is_object = |member: &Json| {
        member.get(Keyword::Type.name()).is_some_and(|ty| ty == "object") && member.get(SPLICE_KEY).is_none()
    };
    let Some(Json::Array(members)) = node.get_mut(junctor.name()) else { return };
    if members.is_empty() || !members.iter().all(is_object) {
        return;
    }
    let mut hoisted = Map::new();
    for member in members.iter_mut().filter_map(Json::as_object_mut) {
        for keyword in [Keyword::Type, Keyword::Title, Keyword::Description, Keyword::AdditionalProperties] {
            member.shift_remove(keyword.name());
        }
        let Some(Json::Object(properties)) = member.shift_remove(Keyword::Properties.name()) else { continue };
        for (name, mut property) in properties {
            // A tag has a different value in each alternative, so the alternative keeps that `enum`.
            if let Some(constant) = property.as_object_mut().and_then(|property| property.shift_remove("const")) {
                property[Keyword::Enum.name()] = json!([constant]);
            }
            if let Some(Json::Array(values)) = property.get(Keyword::Enum.name()).cloned() {
                member.entry(Keyword::Properties.name()).or_insert(json!({}))[&name] =
                    json!({Keyword::Enum.name(): values});
                let earlier = hoisted
                    .get(&name)
                    .and_then(|earlier: &Json| earlier.get(Keyword::Enum.name())?.as_array().cloned())
                    .unwrap_or_default();
                let more = values.into_iter().filter(|value| !earlier.contains(value)).collect();
                property[Keyword::Enum.name()] = [earlier, more].concat().into();
            }
            hoisted.insert(name, property);
        }
    }
    set(node, Keyword::Type, "object");
    if let Json::Object(own) = node.entry(Keyword::Properties.name()).or_insert(json!({})) {
        hoisted.retain(|name, _| !own.contains_key(name));
        own.extend(hoisted);
    }
}
