//! Rewrites the keywords that OpenAPI spells differently from JSON Schema.

use crdsmith_schemas::{Keyword, whole_as_integer};
use serde_json::{Map, Value as Json, json};

/// Each exclusive bound with its inclusive one. In JSON Schema the first is a number; in OpenAPI it is a flag.
pub const EXCLUSIVE_BOUNDS: [(Keyword, Keyword); 2] =
    [(Keyword::ExclusiveMinimum, Keyword::Minimum), (Keyword::ExclusiveMaximum, Keyword::Maximum)];

/// Rewrites one node, and not its children.
pub fn to_openapi(node: &mut Map<String, Json>) {
    node.retain(|key, value| !value.is_null() && (key != "uniqueItems" || *value == true));
    take_null_alternative(node);
    split_type_list(node);
    if let Some(constant) = node.shift_remove("const") {
        set(node, Keyword::Enum, json!([constant]));
    }
    if let Some(example) = node.shift_remove("examples").and_then(|examples| examples.get(0).cloned()) {
        node.entry(Keyword::Example.name()).or_insert(example);
    }
    for (exclusive, bound) in EXCLUSIVE_BOUNDS {
        if let Some(value) = node.get_mut(exclusive.name()).filter(|value| value.is_number()) {
            let value = std::mem::replace(value, true.into());
            set(node, bound, value);
        }
    }
    // schemars 0.8 holds every bound as a float.
    let counts = Keyword::COUNT_BOUNDS.into_iter().flat_map(|(min, max)| [min, max]);
    for keyword in counts.chain([Keyword::Minimum, Keyword::Maximum, Keyword::MultipleOf]) {
        if let Some(bound) = node.get_mut(keyword.name()) {
            *bound = whole_as_integer(bound.take());
        }
    }
}

pub(super) fn set(node: &mut Map<String, Json>, keyword: Keyword, value: impl Into<Json>) {
    node.insert(keyword.name().to_owned(), value.into());
}

/// Replaces a list of types, which OpenAPI does not have, with the closest keywords.
fn split_type_list(node: &mut Map<String, Json>) {
    let Some(Json::Array(types)) = node.get(Keyword::Type.name()).cloned() else { return };
    let (nulls, mut types): (Vec<_>, Vec<_>) = types.into_iter().partition(|ty| ty == "null");
    types.sort_by_key(Json::to_string);
    node.shift_remove(Keyword::Type.name());
    if !nulls.is_empty() {
        set(node, Keyword::Nullable, true);
    }
    match types.as_slice() {
        [only] => set(node, Keyword::Type, only.clone()),
        [first, second] if first == "integer" && second == "string" => set(node, Keyword::IntOrString, true),
        _ => set(node, Keyword::PreserveUnknownFields, true),
    }
}

/// Replaces `anyOf: [X, {type: null}]`, which is how JSON Schema says that X is nullable.
fn take_null_alternative(node: &mut Map<String, Json>) {
    let is_null = |member: &mut Json| member.get(Keyword::Type.name()).is_some_and(|ty| ty == "null");
    for junctor in [Keyword::AnyOf, Keyword::OneOf] {
        let Some(Json::Array(members)) = node.get_mut(junctor.name()) else { continue };
        if members.extract_if(.., is_null).count() == 0 {
            continue;
        }
        if let [Json::Object(only)] = members.as_slice() {
            let only = only.clone();
            node.shift_remove(junctor.name());
            for (key, value) in only {
                node.entry(key).or_insert(value);
            }
        }
        set(node, Keyword::Nullable, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_schema_spellings_become_openapi() {
        let cases = [
            (json!({"type": ["null", "string"]}), json!({"type": "string", "nullable": true})),
            (json!({"type": ["string", "integer"]}), json!({"x-kubernetes-int-or-string": true})),
            (json!({"anyOf": [{"const": 1}, {"type": "null"}]}), json!({"enum": [1], "nullable": true})),
            (json!({"exclusiveMinimum": 1.0}), json!({"minimum": 1, "exclusiveMinimum": true})),
            (json!({"maxItems": 2.0, "default": 2.0, "uniqueItems": false}), json!({"maxItems": 2, "default": 2.0})),
        ];
        for (mut schema, expected) in cases {
            to_openapi(schema.as_object_mut().unwrap());
            assert_eq!(schema, expected);
        }
    }
}
