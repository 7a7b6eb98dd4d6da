//! Markers that reach from a field into its parent object: `required`, and all those of a flattened field.
//!
//! schemars ignores the transforms of a flattened field, and keeps the rules of only the first one. So the derive has
//! it flatten a [`Flattened`] in place of the field's type.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::inlining::{self, SchemaFn};
use super::steps::{Markers, REQUIRED_FLAG};
use super::{Node, keywords, lookup, rules};

/// Starts the keyword that carries the rules of one flattened field to its parent, which removes it.
const RULES_PREFIX: &str = "x-crdsmith-rules-";

/// Keywords about an object as a whole. Those of a flattened type are not true of its parent.
const NOT_INHERITED: [&str; 5] = ["default", "nullable", "minProperties", "maxProperties", "x-kubernetes-map-type"];

/// Describes the flattened field number `INDEX` of the type that implements it.
pub trait FlattenedField<const INDEX: usize> {
    /// The field's `#[schemars(schema_with)]`.
    const SCHEMA_WITH: Option<SchemaFn>;
    /// Whether the field has `#[schemars(required)]`.
    const IS_REQUIRED: bool;

    fn markers() -> Markers;
}

/// A flattened field of type `T`. `Parent` is in a `PhantomData`, so that schemars adds no bounds for its parameters.
pub struct Flattened<T, Parent, const INDEX: usize>(PhantomData<(T, Parent)>);

// These two have no doc comments, which would become descriptions.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Part<T> {
    #[serde(flatten)]
    fields: T,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct RequiredPart<T> {
    #[serde(flatten)]
    #[schemars(required)]
    fields: T,
}

impl<T: JsonSchema, Parent: FlattenedField<INDEX> + ?Sized, const INDEX: usize> JsonSchema
    for Flattened<T, PhantomData<Parent>, INDEX>
{
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let of_type = if Parent::IS_REQUIRED { RequiredPart::<T>::json_schema } else { Part::<T>::json_schema };
        let build = Parent::SCHEMA_WITH.unwrap_or(of_type);
        let mut schema = build(generator);
        apply(Markers { rebuild: Some(build), ..Parent::markers() }, &mut schema);
        let Some(part) = schema.as_object_mut() else { return schema };
        part.retain(|keyword, _| !NOT_INHERITED.contains(&keyword.as_str()));
        let mut rules = rules::take(part);
        if !Parent::IS_REQUIRED && (!rules.is_empty() || part.contains_key("allOf")) {
            let mut value = inlining::inlined(generator, T::json_schema);
            if keywords::is_nullable(&value) {
                allow_none(part, &mut rules, &keywords::without_null(&mut value).clone().into());
            }
        }
        if !rules.is_empty() {
            part.insert(format!("{RULES_PREFIX}{INDEX:05}"), rules.into());
        }
        schema
    }
}

/// Makes the rules and one-ofs of a flattened `Option` hold only if it is `Some`, whose schema is `some`.
fn allow_none(part: &mut Node, rules: &mut [Value], some: &Value) {
    if some.get("required").is_some() {
        for rule in rules {
            *rule = rules::only_if(rule.take(), |variable| rules::is_instance(variable, some));
        }
    }
    let present: Vec<_> = lookup::property_names(part).into_iter().map(|name| json!({"required": [name]})).collect();
    if let Some(conditions) = part.get_mut("allOf") {
        *conditions = json!([{"anyOf": [{"allOf": conditions}, {"not": {"anyOf": present}}]}]);
    }
}

fn apply(mut markers: Markers, part: &mut Schema) {
    if markers.markers.is_empty() {
        return;
    }
    // Flattening has removed the keyword by which a map with enum keys is told from a struct.
    part.ensure_object().entry("additionalProperties").or_insert(false.into());
    markers.transform(part);
    part.ensure_object().retain(|keyword, value| keyword != "additionalProperties" || *value != false);
}

/// Collects what the fields of a struct have left for it.
pub fn finish_struct(schema: &mut Schema) {
    if let Some(object) = schema.as_object_mut() {
        finish(object);
    }
}

/// Collects what the fields of a variant have left for it. They are one level down if the tag is not internal.
pub fn finish_variant(schema: &mut Schema) {
    finish_struct(schema);
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for content in properties.values_mut().filter_map(Value::as_object_mut) {
            finish(content);
        }
    }
}

fn finish(object: &mut Node) {
    let mut carriers: Vec<_> = object.keys().filter(|keyword| keyword.starts_with(RULES_PREFIX)).cloned().collect();
    carriers.sort();
    for carrier in carriers {
        if let Some(Value::Array(carried)) = object.remove(&carrier) {
            for rule in carried {
                rules::add(object, rule);
            }
        }
    }
    let mut required = Vec::new();
    for (name, property) in object.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if property.as_object_mut().and_then(|property| property.remove(REQUIRED_FLAG)).is_some() {
            required.push(name.clone());
        }
    }
    if !required.is_empty() {
        keywords::merge(object, json!({"required": required}));
    }
}
