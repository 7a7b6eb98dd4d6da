//! How raw keywords, which are passed through as they were written, combine with a schema node.

use crdsmith_schemas::{Keyword, Schema};

/// Adds the keywords of `more` to `node`.
///
/// Junctors, rules, `required` and `properties` add to those of the node. Any other keyword replaces the node's.
pub fn lay_over(node: &mut Schema, mut more: Schema) {
    node.keyword_origins.append(&mut more.keyword_origins);
    for keyword in Keyword::ALL {
        if !more.has(keyword) {
            continue;
        }
        match keyword {
            Keyword::AllOf => node.all_of.append(&mut more.all_of),
            Keyword::Validations => node.rules.append(&mut more.rules),
            Keyword::Properties => node.properties.extend(std::mem::take(&mut more.properties)),
            Keyword::Required => {
                more.required.retain(|name| !node.required.contains(name));
                node.required.append(&mut more.required);
            }
            // A node can have only one of each, so a second goes into `allOf`.
            Keyword::AnyOf | Keyword::OneOf | Keyword::Not if node.has(keyword) => {
                let mut member = Schema { origin: more.origin, ..Schema::default() };
                more.move_keyword(keyword, &mut member);
                node.all_of.push(member);
            }
            Keyword::Title
            | Keyword::Description
            | Keyword::Type
            | Keyword::Format
            | Keyword::Nullable
            | Keyword::Default
            | Keyword::Enum
            | Keyword::Example
            | Keyword::ExternalDocs
            | Keyword::Minimum
            | Keyword::ExclusiveMinimum
            | Keyword::Maximum
            | Keyword::ExclusiveMaximum
            | Keyword::MultipleOf
            | Keyword::MinLength
            | Keyword::MaxLength
            | Keyword::Pattern
            | Keyword::MinItems
            | Keyword::MaxItems
            | Keyword::MinProperties
            | Keyword::MaxProperties
            | Keyword::AdditionalProperties
            | Keyword::Items
            | Keyword::AnyOf
            | Keyword::OneOf
            | Keyword::Not
            | Keyword::IntOrString
            | Keyword::PreserveUnknownFields
            | Keyword::EmbeddedResource
            | Keyword::ListType
            | Keyword::ListMapKeys
            | Keyword::MapType => more.move_keyword(keyword, node),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn laid_over(node: Value, more: Value) -> Value {
        let mut node = serde_json::from_value(node).unwrap();
        lay_over(&mut node, serde_json::from_value(more).unwrap());
        json!(node)
    }

    #[test]
    fn a_plain_keyword_replaces_and_leaves_the_others() {
        assert_eq!(
            laid_over(json!({"maxLength": 3, "title": "a", "nullable": true}), json!({"maxLength": 9, "default": "b"})),
            json!({"maxLength": 9, "title": "a", "nullable": true, "default": "b"})
        );
    }

    #[test]
    fn a_second_junctor_goes_into_all_of() {
        let (first, second) = (json!({"required": ["a"]}), json!({"required": ["b"]}));
        assert_eq!(
            laid_over(
                json!({"oneOf": [first], "not": first}),
                json!({"anyOf": [second], "oneOf": [second], "not": second})
            ),
            json!({"anyOf": [second], "oneOf": [first], "not": first, "allOf": [{"oneOf": [second]}, {"not": second}]})
        );
    }

    #[test]
    fn required_properties_and_rules_add_up() {
        let node = |required: &[&str], names: &[&str]| {
            let properties: Value = names.iter().map(|name| (*name, json!({}))).collect();
            let rules: Value = names.iter().map(|name| json!({"rule": name})).collect();
            json!({"required": required, "properties": properties, "x-kubernetes-validations": rules})
        };
        assert_eq!(laid_over(node(&["a"], &["a"]), node(&["b", "a"], &["b"])), node(&["a", "b"], &["a", "b"]));
    }
}
