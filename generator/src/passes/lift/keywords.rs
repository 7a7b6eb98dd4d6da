//! The keywords of one schema node as constraints.

use crdsmith_schemas::{Keyword, Schema};
use serde_json::{Number, Value, json};

use crate::model::{Bound, Constraints, GatedRule, Shape};

/// Returns all that `schema` says beyond `shape`, except for its description.
///
/// `raw` holds what the caller could not put anywhere else: the default of a node that is no property, and the names in
/// `required` that are no properties.
pub fn constraints(schema: &Schema, shape: &Shape, raw: Schema) -> Constraints {
    let count = |keyword| u64::try_from(schema.count_bound(keyword)?).ok();
    let mut constraints = Constraints {
        exact: matches!(shape, Shape::Scalar(_)),
        values: schema.values.clone().filter(|_| !matches!(shape, Shape::Enum(_))),
        minimum: bound(schema.minimum.as_ref(), schema.exclusive_minimum),
        maximum: bound(schema.maximum.as_ref(), schema.exclusive_maximum),
        multiple_of: schema.multiple_of.clone(),
        min_length: count(Keyword::MinLength),
        max_length: count(Keyword::MaxLength),
        min_items: count(Keyword::MinItems),
        max_items: count(Keyword::MaxItems),
        min_properties: count(Keyword::MinProperties),
        max_properties: count(Keyword::MaxProperties),
        patterns: Vec::from_iter(schema.pattern.clone()),
        format: schema.format.clone(),
        list_type: schema.list_type,
        list_keys: schema.list_keys.clone(),
        map_type: schema.map_type,
        rules: schema.rules.iter().map(|rule| GatedRule { rule: rule.clone(), gate: None }).collect(),
        nullable: schema.nullable.then_some(true),
        preserve_unknown_fields: schema.preserve_unknown_fields && !matches!(shape, Shape::AnyValue | Shape::AnyObject),
        embedded_resource: schema.embedded_resource,
        title: schema.title.clone(),
        example: schema.example.clone(),
        external_docs: schema.external_docs.clone(),
        origins: schema.keyword_origins.clone(),
        // `add_keywords` sets these.
        default: None,
        junctors: Vec::new(),
        // No keyword says these. The `idioms` pass finds the first two in rules.
        immutable: None,
        int_or_percent: false,
        key_rule: None,
        keeps_null: false,
        hide_descriptions: false,
        deprecations: Default::default(),
    };
    constraints.add_keywords(with_raw_keywords(schema, shape, raw));
    constraints
}

/// Adds to `raw` each keyword of `schema` that neither `shape` nor a field of [`Constraints`] can hold.
fn with_raw_keywords(schema: &Schema, shape: &Shape, mut raw: Schema) -> Schema {
    raw.origin = schema.origin;
    let is_object = matches!(shape, Shape::Object(_));
    let is_map = matches!(shape, Shape::Map(_)) && schema.map_values().is_some();
    for keyword in schema.keywords() {
        match keyword {
            Keyword::AllOf => raw.all_of.clone_from(&schema.all_of),
            Keyword::AnyOf => raw.any_of.clone_from(&schema.any_of),
            Keyword::OneOf => raw.one_of.clone_from(&schema.one_of),
            Keyword::Not => raw.not.clone_from(&schema.not),
            Keyword::Type if schema.int_or_string => raw.ty = schema.ty,
            Keyword::Properties if !is_object => raw.properties.clone_from(&schema.properties),
            Keyword::Required if !is_object => raw.required.clone_from(&schema.required),
            Keyword::Items if !matches!(shape, Shape::List(_)) => raw.items.clone_from(&schema.items),
            Keyword::AdditionalProperties if !is_map => {
                raw.additional_properties.clone_from(&schema.additional_properties)
            }
            Keyword::ExclusiveMinimum => raw.exclusive_minimum = schema.minimum.is_none(),
            Keyword::ExclusiveMaximum => raw.exclusive_maximum = schema.maximum.is_none(),
            // The server accepts a negative count, though it means nothing.
            Keyword::MinLength
            | Keyword::MaxLength
            | Keyword::MinItems
            | Keyword::MaxItems
            | Keyword::MinProperties
            | Keyword::MaxProperties => {
                if let Some(count) = raw.count_bound_mut(keyword) {
                    *count = schema.count_bound(keyword).filter(|count| *count < 0);
                }
            }
            // The caller has placed the value, on a property or in `raw`.
            Keyword::Default => {
                if let Some(origin) = schema.keyword_origins.get(keyword.name()).filter(|_| raw.default.is_some()) {
                    raw.keyword_origins.insert(keyword.name(), *origin);
                }
            }
            // The shape and the docs hold these.
            Keyword::Type
            | Keyword::IntOrString
            | Keyword::Properties
            | Keyword::Required
            | Keyword::Items
            | Keyword::AdditionalProperties
            | Keyword::Description => {}
            // The constraints hold these.
            Keyword::Title
            | Keyword::Format
            | Keyword::Nullable
            | Keyword::Enum
            | Keyword::Example
            | Keyword::ExternalDocs
            | Keyword::Minimum
            | Keyword::Maximum
            | Keyword::MultipleOf
            | Keyword::Pattern
            | Keyword::PreserveUnknownFields
            | Keyword::EmbeddedResource
            | Keyword::ListType
            | Keyword::ListMapKeys
            | Keyword::MapType
            | Keyword::Validations => {}
        }
    }
    raw
}

fn bound(value: Option<&Number>, exclusive: bool) -> Option<Bound> {
    value.map(|value| Bound { value: value.clone(), exclusive })
}

/// Returns a key that is equal for constraints that were lifted from the same keywords, whatever their origins.
pub fn identity(constraints: &Constraints) -> Value {
    let Constraints {
        values,
        minimum,
        maximum,
        multiple_of,
        min_length,
        max_length,
        patterns,
        format,
        min_items,
        max_items,
        min_properties,
        max_properties,
        list_type,
        list_keys,
        map_type,
        rules,
        junctors,
        nullable,
        preserve_unknown_fields,
        embedded_resource,
        title,
        example,
        external_docs,
        default,
        // These follow from the shape, or are the same for all lifted types.
        exact: _,
        deprecations: _,
        immutable: _,
        int_or_percent: _,
        key_rule: _,
        keeps_null: _,
        hide_descriptions: _,
        origins: _,
    } = constraints;
    let bound = |bound: &Option<Bound>| bound.clone().map(|bound| (bound.value, bound.exclusive));
    let rules: Vec<_> = rules.iter().map(|gated| &gated.rule).collect();
    // As slices, a null and an absent value differ.
    let (default, example) = (default.as_slice(), example.as_slice());
    json!([
        (values, bound(minimum), bound(maximum), multiple_of, patterns, format),
        (min_length, max_length, min_items, max_items, min_properties, max_properties),
        (list_type, list_keys, map_type, rules, junctors, default),
        (nullable, preserve_unknown_fields, embedded_resource, title, example, external_docs),
    ])
}
