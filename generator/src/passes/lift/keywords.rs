//! The keywords of one schema node as constraints.

use crdsmith_schemas::{AdditionalProperties, Schema};
use serde_json::{Number, Value, json};

use crate::model::{Bound, Constraints, GatedRule, Shape, is_blank};

/// All that `schema` says beyond `shape`. `rest` holds keywords that the caller found no place for.
pub fn constraints(schema: &Schema, shape: &Shape, mut rest: Schema) -> Constraints {
    let mut constraints = Constraints {
        values: schema.values.clone().filter(|_| !matches!(shape, Shape::Enum(_))),
        minimum: bound(schema.minimum.as_ref(), schema.exclusive_minimum, &mut rest.exclusive_minimum),
        maximum: bound(schema.maximum.as_ref(), schema.exclusive_maximum, &mut rest.exclusive_maximum),
        multiple_of: schema.multiple_of.clone(),
        min_length: count(schema.min_length, &mut rest.min_length),
        max_length: count(schema.max_length, &mut rest.max_length),
        patterns: Vec::from_iter(schema.pattern.clone()),
        format: schema.format.clone(),
        min_items: count(schema.min_items, &mut rest.min_items),
        max_items: count(schema.max_items, &mut rest.max_items),
        min_properties: count(schema.min_properties, &mut rest.min_properties),
        max_properties: count(schema.max_properties, &mut rest.max_properties),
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
        exact: matches!(shape, Shape::Scalar(_)),
        origins: schema.keyword_origins.clone(),
        ..Constraints::default()
    };
    let rest = Schema {
        origin: schema.origin,
        all_of: schema.all_of.clone(),
        any_of: schema.any_of.clone(),
        one_of: schema.one_of.clone(),
        not: schema.not.clone(),
        ..with_unplaced_parts(schema, shape, rest)
    };
    if !is_blank(&rest) {
        constraints.junctors.push(rest);
    }
    constraints
}

/// Adds to `rest` the type and the children that `shape` does not stand for, as on a node without a type.
fn with_unplaced_parts(schema: &Schema, shape: &Shape, mut rest: Schema) -> Schema {
    if schema.int_or_string {
        rest.ty = schema.ty;
    }
    if !matches!(shape, Shape::Object(_)) {
        rest.properties = schema.properties.clone();
        rest.required = schema.required.clone();
    }
    if !matches!(shape, Shape::List(_)) {
        rest.items = schema.items.clone();
    }
    if !matches!((shape, &schema.additional_properties), (Shape::Map(_), Some(AdditionalProperties::Schema(_)))) {
        rest.additional_properties = schema.additional_properties.clone();
    }
    rest
}

fn bound(value: Option<&Number>, exclusive: bool, unplaced: &mut bool) -> Option<Bound> {
    *unplaced = exclusive && value.is_none();
    value.map(|value| Bound { value: value.clone(), exclusive })
}

/// The server takes a negative count, though it means nothing.
fn count(value: Option<i64>, unplaced: &mut Option<i64>) -> Option<u64> {
    *unplaced = value.filter(|value| *value < 0);
    value?.try_into().ok()
}

/// Equal for constraints that were lifted from the same keywords, wherever those were written.
pub fn identity(it: &Constraints) -> Value {
    let bound = |bound: &Option<Bound>| bound.clone().map(|bound| (bound.value, bound.exclusive));
    let rules: Vec<_> = it.rules.iter().map(|gated| &gated.rule).collect();
    json!([
        (&it.values, bound(&it.minimum), bound(&it.maximum), &it.multiple_of, &it.patterns, &it.format),
        (it.min_length, it.max_length, it.min_items, it.max_items, it.min_properties, it.max_properties),
        (it.list_type, &it.list_keys, it.map_type, rules, &it.junctors),
        (it.nullable, it.preserve_unknown_fields, it.embedded_resource, &it.title, &it.example, &it.external_docs),
    ])
}
