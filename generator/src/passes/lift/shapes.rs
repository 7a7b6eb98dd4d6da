//! Schema nodes as types, with one object for all subtrees that have the same properties.
//!
//! What a node says of itself (its description, default, rules and bounds) belongs to that use, so it does not make
//! two objects differ. Children are lifted first, and a parent's identity holds only their ids, so the time is
//! linear in the size of the schema.

use std::collections::{BTreeMap, HashMap, HashSet};

use crdsmith_schemas::{AdditionalProperties, JsonType, RESOURCE_FIELDS, Schema};
use serde_json::{Value, json};

use super::{keywords, resource_fields};
use crate::model::{
    Api, Choice, Enum, Float, Integer, Object, ObjectId, Property, QUANTITY_PATTERN, Scalar, Shape, Type,
};

pub struct Lifter<'a> {
    api: &'a mut Api,
    by_identity: HashMap<String, ObjectId>,
}

impl<'a> Lifter<'a> {
    pub fn new(api: &'a mut Api) -> Self {
        Self { api, by_identity: HashMap::new() }
    }

    /// Lifts the root of a kind, to an object of its own without `apiVersion`, `kind` and `metadata`.
    pub fn root(&mut self, schema: &Schema) -> Type {
        let mut raw = Schema { default: schema.default.clone(), ..Schema::default() };
        let object = self.object(schema, &RESOURCE_FIELDS, &mut raw);
        let docs = schema.description.clone().unwrap_or_default();
        let shape = Shape::Object(self.api.add(Object { docs, ..object }));
        let mut constraints = keywords::constraints(schema, &shape, raw);
        constraints.add_keywords(resource_fields::type_meta(schema));
        Type { constraints, ..Type::new(shape, schema.origin) }
    }

    /// Lifts a node that is no property, and so holds its own description and default.
    pub fn element(&mut self, schema: &Schema) -> Type {
        let raw = Schema { default: schema.default.clone(), ..Schema::default() };
        Type { docs: schema.description.clone().unwrap_or_default(), ..self.ty(schema, raw) }
    }

    fn ty(&mut self, schema: &Schema, mut raw: Schema) -> Type {
        let shape = self.shape(schema, &mut raw);
        let constraints = keywords::constraints(schema, &shape, raw);
        Type { optional: schema.nullable, constraints, ..Type::new(shape, schema.origin) }
    }

    fn shape(&mut self, schema: &Schema, raw: &mut Schema) -> Shape {
        if schema.int_or_string {
            let is_quantity = schema.pattern.as_deref() == Some(QUANTITY_PATTERN);
            return Shape::Scalar(if is_quantity { Scalar::Quantity } else { Scalar::IntOrString });
        }
        let any_value = || Type::new(Shape::AnyValue, schema.origin);
        match schema.ty {
            None => Shape::AnyValue,
            Some(JsonType::Boolean) => Shape::Scalar(Scalar::Boolean),
            Some(JsonType::Integer) => Shape::Scalar(Scalar::Integer(Integer::Unsized)),
            Some(JsonType::Number) => Shape::Scalar(Scalar::Number(Float::Unsized)),
            Some(JsonType::String) => string(schema),
            Some(JsonType::Array) => {
                Shape::List(Box::new(schema.items.as_ref().map_or_else(any_value, |items| self.element(items))))
            }
            Some(JsonType::Object) => match &schema.additional_properties {
                _ if !schema.properties.is_empty() => self.shared_object(schema, raw),
                Some(AdditionalProperties::Schema(values)) => Shape::Map(Box::new(self.element(values))),
                _ if schema.preserve_unknown_fields => Shape::AnyObject,
                Some(AdditionalProperties::Allowed(true)) => Shape::Map(Box::new(any_value())),
                _ => self.shared_object(schema, raw),
            },
        }
    }

    fn shared_object(&mut self, schema: &Schema, raw: &mut Schema) -> Shape {
        let object = self.object(schema, &[], raw);
        Shape::Object(*self.by_identity.entry(object_identity(&object)).or_insert_with(|| self.api.add(object)))
    }

    fn object(&mut self, schema: &Schema, left_out: &[&str], raw: &mut Schema) -> Object {
        let is_kept = |name: &str| schema.properties.contains_key(name) && !left_out.contains(&name);
        raw.required = schema.required.iter().filter(|name| !is_kept(name)).cloned().collect();
        let required: HashSet<_> = schema.required.iter().collect();
        let properties = schema.properties.iter().filter(|(name, _)| is_kept(name)).map(|(name, child)| Property {
            docs: child.description.clone().unwrap_or_default(),
            required: required.contains(name),
            default: child.default.clone(),
            origin: child.origin,
            ..Property::new(name, self.ty(child, Schema::default()))
        });
        Object { properties: properties.collect(), origin: schema.origin, ..Object::default() }
    }
}

fn string(schema: &Schema) -> Shape {
    if let Some(choices) = schema.values.as_deref().and_then(choices) {
        return Shape::Enum(Enum { name: String::new(), choices, open: false, origin: schema.origin });
    }
    Shape::Scalar(match schema.format.as_deref() {
        Some("date-time" | "datetime") => Scalar::Timestamp,
        Some("duration") => Scalar::Duration,
        Some("byte") => Scalar::Bytes,
        _ => Scalar::String,
    })
}

/// Returns the choices of an enum; `None` unless the values are distinct strings.
fn choices(values: &[Value]) -> Option<Vec<Choice>> {
    let mut seen = HashSet::new();
    let distinct = values.iter().map(|value| value.as_str().filter(|text| seen.insert(*text)));
    let choices = distinct.map(|text| Some(Choice { value: text?.into(), docs: String::new(), gate: None }));
    choices.collect::<Option<Vec<_>>>().filter(|choices| !choices.is_empty())
}

fn object_identity(object: &Object) -> String {
    let of_property = |property: &Property| {
        json!([property.docs, property.required, property.default.as_slice(), type_identity(&property.ty)])
    };
    let by_name: BTreeMap<_, _> =
        object.properties.iter().map(|property| (&property.name, of_property(property))).collect();
    json!(by_name).to_string()
}

fn type_identity(ty: &Type) -> Value {
    let shape = match &ty.shape {
        Shape::Enum(set) => set.choices.iter().map(|choice| choice.value.as_str()).collect(),
        Shape::List(items) => json!({ "items": type_identity(items) }),
        Shape::Map(values) => json!({ "values": type_identity(values) }),
        leaf => format!("{leaf:?}").into(),
    };
    json!([shape, ty.docs, keywords::identity(&ty.constraints)])
}
