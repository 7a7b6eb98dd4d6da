//! A schema as a rule sees it.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::json;

use super::names;
use crate::budget::Budget;
use crate::{JsonType, Keyword, MAX_REQUEST_BYTES, Schema};

/// The fields that a rule sees on every resource, whatever its schema declares.
static IMPLIED: LazyLock<Schema> = LazyLock::new(|| {
    let string = json!({"type": "string"});
    let metadata = json!({"type": "object", "properties": {"name": string, "generateName": string}});
    serde_json::from_value(json!({"properties": {"apiVersion": string, "kind": string, "metadata": metadata}}))
        .expect("this is a schema")
});

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape<'s> {
    pub schema: &'s Schema,
    /// The node is a resource, and the implied fields replace the declared ones.
    implies_fields: bool,
    /// The declared node that this implied one replaces.
    replaced: Option<&'s Schema>,
    /// Lists at and below this node behave as [`TYPED_SETS`](crate::release::changes::TYPED_SETS) says.
    pub typed_sets: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form<'s> {
    /// A node with no type. Rules cannot see it.
    Untyped,
    IntOrString,
    Bool,
    Int,
    Double,
    String,
    Bytes,
    Duration,
    Date,
    DateTime,
    List(Shape<'s>),
    Map(Shape<'s>),
    Object,
}

/// Returns whether rules see a string of this schema as bytes, a duration or a timestamp.
pub fn is_parsed_string(schema: &Schema) -> bool {
    matches!(Shape::new(schema, false).form(), Form::Bytes | Form::Duration | Form::Date | Form::DateTime)
}

impl<'s> Shape<'s> {
    pub fn new(schema: &'s Schema, is_root: bool) -> Self {
        Self {
            schema,
            implies_fields: (is_root || schema.embedded_resource) && !declares(schema, &IMPLIED),
            replaced: None,
            typed_sets: false,
        }
    }

    pub fn with_typed_sets(self, typed_sets: bool) -> Self {
        Self { typed_sets, ..self }
    }

    fn child(self, schema: &'s Schema) -> Self {
        Self::new(schema, false).with_typed_sets(self.typed_sets)
    }

    /// Returns whether both are the same node.
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.schema, other.schema)
    }

    pub fn form(self) -> Form<'s> {
        let schema = self.schema;
        match schema.ty {
            _ if schema.int_or_string => Form::IntOrString,
            None => Form::Untyped,
            Some(JsonType::Boolean) => Form::Bool,
            Some(JsonType::Integer) => Form::Int,
            Some(JsonType::Number) => Form::Double,
            Some(JsonType::Array) => schema.items.as_ref().map_or(Form::Untyped, |items| Form::List(self.child(items))),
            Some(JsonType::Object) => schema.map_values().map_or(Form::Object, |values| Form::Map(self.child(values))),
            Some(JsonType::String) => match schema.format.as_deref() {
                Some("byte") => Form::Bytes,
                Some("duration") => Form::Duration,
                Some("date") => Form::Date,
                Some("date-time") => Form::DateTime,
                _ => Form::String,
            },
        }
    }

    /// Returns a list's items or a map's values.
    pub fn elements(self) -> Option<Self> {
        match self.form() {
            Form::List(elements) | Form::Map(elements) => Some(elements),
            _ => None,
        }
    }

    pub fn is_visible(self) -> bool {
        !matches!(self.form(), Form::Untyped) && self.elements().is_none_or(Self::is_visible)
    }

    /// Returns whether this is one of the implied fields of a resource.
    pub fn is_implied(self) -> bool {
        let mut implied = IMPLIED.properties.values().chain(IMPLIED.properties["metadata"].properties.values());
        implied.any(|schema| std::ptr::eq(schema, self.schema))
    }

    /// Returns the property with this name in JSON, visible or not.
    pub fn property(self, name: &str) -> Option<Self> {
        let implied = self.implies_fields.then(|| IMPLIED.properties.get(name)).flatten();
        let shape = self.child(implied.or_else(|| self.schema.properties.get(name))?);
        let declared = if implied.is_some() { Some(self.schema) } else { self.replaced };
        Some(Self { replaced: declared.and_then(|declared| declared.properties.get(name)), ..shape })
    }

    /// Returns the most characters that this can have, if it is an implied `name` or `generateName`.
    pub fn name_length(self) -> Option<u64> {
        let is = |name: &str| std::ptr::eq(self.schema, &IMPLIED.properties["metadata"].properties[name]);
        let limit = [("name", 253), ("generateName", 252)].into_iter().find(|(name, _)| is(name))?.1;
        let declared = self.replaced.and_then(|declared| declared.max_length);
        Some(declared.map_or(limit, |declared| u64::try_from(declared).unwrap_or(0).min(limit)))
    }

    pub fn property_names(self) -> impl Iterator<Item = &'s str> {
        let implied = IMPLIED
            .properties
            .keys()
            .filter(move |name| self.implies_fields && !self.schema.properties.contains_key(*name));
        self.schema.properties.keys().chain(implied).map(String::as_str)
    }

    /// Returns the property that a rule selects as `field`, where a reserved word must be escaped.
    pub fn field(self, field: &str) -> Option<Self> {
        let name =
            names::unescape(field).filter(|_| !names::is_reserved(field) && !field.contains(['-', '.', '/', ' ']))?;
        self.property(&name).filter(|shape| shape.is_visible())
    }

    /// Returns the keyword that limits the node's size, and that keyword's value.
    pub fn bound(self) -> Option<(Keyword, Option<u64>)> {
        let keyword = match self.form() {
            Form::String | Form::Bytes | Form::IntOrString => Keyword::MaxLength,
            Form::List(_) => Keyword::MaxItems,
            Form::Object if self.schema.additional_properties.is_none() => return None,
            Form::Map(_) | Form::Object => Keyword::MaxProperties,
            _ => return None,
        };
        Some((keyword, self.schema.count_bound(keyword).map(|bound| bound.try_into().unwrap_or(0))))
    }

    /// Returns the size that the cost estimate assumes, given the value of its bound.
    pub fn max_size(self, bound: Option<u64>, budget: &Budget) -> u64 {
        // Without a bound, the value fills a request, less its quotes or brackets.
        let room = MAX_REQUEST_BYTES as u64 - 2;
        let longest_value = || {
            let values = self.schema.values.iter().flatten();
            values.take_while(|_| budget.spend(1)).map(|value| value.as_str().map_or(0, |text| text.len() as u64)).max()
        };
        // The bound counts characters, of up to four bytes each.
        let bytes = bound.map(|characters| characters.saturating_mul(4));
        match self.form() {
            Form::String => bytes.or_else(longest_value).unwrap_or(room),
            Form::IntOrString => bytes.unwrap_or(room),
            Form::Bytes => bound.unwrap_or(room),
            Form::Duration | Form::DateTime => 32,
            Form::Date => 12,
            Form::List(items) => bound.unwrap_or_else(|| room / (items.min_json_bytes(budget) + 1)),
            Form::Map(values) => bound.unwrap_or_else(|| room / (values.min_json_bytes(budget) + 6)),
            Form::Untyped | Form::Bool | Form::Int | Form::Double | Form::Object => 0,
        }
    }

    /// Returns the length of the shortest JSON that fits.
    pub fn min_json_bytes(self, budget: &Budget) -> u64 {
        let required_bytes = |name: &str| {
            let shape = self.property(name).filter(|shape| shape.is_visible() && shape.schema.default.is_none())?;
            Some(name.len() as u64 + 4 + shape.min_json_bytes(budget))
        };
        match self.form() {
            Form::Untyped | Form::IntOrString | Form::Int | Form::Double => 1,
            Form::String | Form::Bytes | Form::List(_) | Form::Map(_) => 2,
            Form::Duration => 3,
            Form::Bool => 4,
            Form::Date => 12,
            Form::DateTime => 21,
            Form::Object => {
                let required = self.schema.required.iter().take_while(|_| budget.spend(15));
                2 + HashSet::<&str>::from_iter(required.map(String::as_str))
                    .into_iter()
                    .filter_map(required_bytes)
                    .sum::<u64>()
            }
        }
    }
}

/// Returns whether `schema` has every property of `wanted`, with the same type.
fn declares(schema: &Schema, wanted: &Schema) -> bool {
    wanted.properties.iter().all(|(name, wanted)| {
        schema.properties.get(name).is_some_and(|declared| declared.ty == wanted.ty && declares(declared, wanted))
    })
}
