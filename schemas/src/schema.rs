use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::{KeywordOrigins, Origin};

/// A node of a CRD's inlined OpenAPI schema. It can hold a schema that the server would refuse.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    #[serde(skip)]
    pub origin: Origin,
    #[serde(skip)]
    pub keyword_origins: KeywordOrigins,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<JsonType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(rename = "enum", skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_docs: Option<ExternalDocs>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Number>,
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_minimum: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Number>,
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_maximum: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiple_of: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_properties: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_properties: Option<i64>,

    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<AdditionalProperties>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,

    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not: Option<Box<Schema>>,

    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "is_false")]
    pub int_or_string: bool,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields", skip_serializing_if = "is_false")]
    pub preserve_unknown_fields: bool,
    #[serde(rename = "x-kubernetes-embedded-resource", skip_serializing_if = "is_false")]
    pub embedded_resource: bool,
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "Option::is_none")]
    pub list_type: Option<ListType>,
    #[serde(rename = "x-kubernetes-list-map-keys", skip_serializing_if = "Vec::is_empty")]
    pub list_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
}

impl Schema {
    /// Where `keyword` was written, or else the node.
    pub fn origin_of(&self, keyword: &str) -> Origin {
        self.keyword_origins.get(keyword).copied().unwrap_or(self.origin)
    }

    /// Whether there is a CEL rule on this node or below it.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty() || self.children().any(Self::has_rules)
    }

    /// The schema of a map's values.
    pub fn map_values(&self) -> Option<&Schema> {
        match &self.additional_properties {
            Some(AdditionalProperties::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// The schema of an object's field or a map's value.
    pub fn field(&self, name: &str) -> Option<&Schema> {
        self.properties.get(name).or(self.map_values())
    }

    /// The schemas of the fields, items and values.
    pub fn children(&self) -> impl Iterator<Item = &Schema> {
        self.properties.values().chain(self.items.as_deref()).chain(self.map_values())
    }

    /// The members of `allOf`, `anyOf`, `oneOf` and `not`.
    pub fn alternatives(&self) -> impl Iterator<Item = &Schema> {
        self.all_of.iter().chain(&self.any_of).chain(&self.one_of).chain(self.not.as_deref())
    }
}

/// A step from a schema to one of its children.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum SchemaStep<'a> {
    /// A named field, in `properties`.
    Property(&'a str),
    /// The items of a list, in `items`.
    Items,
    /// The values of a map, in `additionalProperties`.
    Values,
}

#[doc(hidden)]
impl Schema {
    /// Returns what [`Self::children`] does, each with the step that leads to it.
    pub fn children_with_steps(&self) -> impl Iterator<Item = (SchemaStep<'_>, &Self)> {
        let fields = self.properties.iter().map(|(name, field)| (SchemaStep::Property(name), field));
        let items = self.items.as_deref().map(|items| (SchemaStep::Items, items));
        fields.chain(items).chain(self.map_values().map(|values| (SchemaStep::Values, values)))
    }

    /// Returns the schemas of the fields, items and map values, each with the step that leads to it.
    pub fn children_mut(&mut self) -> impl Iterator<Item = (SchemaStep<'_>, &mut Self)> {
        let fields = self.properties.iter_mut().map(|(name, field)| (SchemaStep::Property(name), field));
        let items = self.items.as_deref_mut().map(|items| (SchemaStep::Items, items));
        let values = self.additional_properties.as_mut().and_then(AdditionalProperties::schema_mut);
        fields.chain(items).chain(values.map(|values| (SchemaStep::Values, values)))
    }

    /// Returns the child that `step` leads to.
    pub fn child(&self, step: SchemaStep<'_>) -> Option<&Self> {
        match step {
            SchemaStep::Property(name) => self.properties.get(name),
            SchemaStep::Items => self.items.as_deref(),
            SchemaStep::Values => self.map_values(),
        }
    }

    /// Returns the child that `step` leads to.
    pub fn child_mut(&mut self, step: SchemaStep<'_>) -> Option<&mut Self> {
        match step {
            SchemaStep::Property(name) => self.properties.get_mut(name),
            SchemaStep::Items => self.items.as_deref_mut(),
            SchemaStep::Values => self.additional_properties.as_mut()?.schema_mut(),
        }
    }

    /// Returns the members of `allOf`, `anyOf`, `oneOf` and `not`.
    pub fn alternatives_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.all_of.iter_mut().chain(&mut self.any_of).chain(&mut self.one_of).chain(self.not.as_deref_mut())
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JsonType {
    Array,
    Boolean,
    Integer,
    Number,
    Object,
    String,
}

impl JsonType {
    pub const ALL: [Self; 6] = [Self::Array, Self::Boolean, Self::Integer, Self::Number, Self::Object, Self::String];

    /// The type of any value but null. A number beyond `int64` is no integer to the server.
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_i64() => Self::Integer,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Array => "array",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Object => "object",
            Self::String => "string",
        }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AdditionalProperties {
    Allowed(bool),
    Schema(Box<Schema>),
}

impl AdditionalProperties {
    fn schema_mut(&mut self) -> Option<&mut Schema> {
        match self {
            Self::Allowed(_) => None,
            Self::Schema(values) => Some(values),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ListType {
    Atomic,
    Set,
    Map,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MapType {
    Atomic,
    Granular,
}

#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct ExternalDocs {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A CEL rule: one entry of `x-kubernetes-validations`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    /// Where the rule's text was written.
    #[serde(skip)]
    pub origin: Origin,
    pub rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_expression: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optional_old_self: Option<bool>,
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
