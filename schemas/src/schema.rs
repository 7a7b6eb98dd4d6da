//! The types of a CRD's OpenAPI schema.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::{KeywordOrigins, Origin};

/// A node of a CRD's OpenAPI schema, with one field for each keyword.
///
/// The type can hold a schema that the server would refuse. `==` compares origins too.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    /// The position of the node in its source.
    #[serde(skip)]
    pub origin: Origin,
    /// The positions of single keywords.
    #[serde(skip)]
    pub keyword_origins: KeywordOrigins,

    /// A short heading for the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The documentation that `kubectl explain` shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The `type` of the value.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<JsonType>,
    /// The format of the value. The server checks a string against the formats that [`Format`](crate::Format) knows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// Whether null is a valid value. Otherwise the server treats a null field as absent.
    #[serde(skip_serializing_if = "is_false")]
    pub nullable: bool,
    /// The value that the server fills in when the field is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// The allowed values, from `enum`.
    #[serde(rename = "enum", skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Value>>,
    /// An example value, which the server does not check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    /// A link to more documentation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_docs: Option<ExternalDocs>,

    /// The lower bound of a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Number>,
    /// Whether `minimum` itself is refused.
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_minimum: bool,
    /// The upper bound of a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Number>,
    /// Whether `maximum` itself is refused.
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_maximum: bool,
    /// A number must be a multiple of this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiple_of: Option<Number>,
    /// The fewest characters that a string may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<i64>,
    /// The most characters that a string may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<i64>,
    /// A regular expression in Go's syntax, which must match somewhere in a string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The fewest items that a list may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<i64>,
    /// The most items that a list may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<i64>,
    /// The fewest entries that an object or a map may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_properties: Option<i64>,
    /// The most entries that an object or a map may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_properties: Option<i64>,

    /// The fields that an object must have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// The schemas of an object's named fields.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, Schema>,
    /// The schema of a map's values, or whether fields beyond `properties` are allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<AdditionalProperties>,
    /// The schema of a list's items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,

    /// The value must be valid under all of these schemas.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_of: Vec<Schema>,
    /// The value must be valid under at least one of these schemas.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<Schema>,
    /// The value must be valid under exactly one of these schemas.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_of: Vec<Schema>,
    /// The value must not be valid under this schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not: Option<Box<Schema>>,

    /// Whether the value is an integer or a string, from `x-kubernetes-int-or-string`.
    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "is_false")]
    pub int_or_string: bool,
    /// Whether undeclared fields are kept instead of pruned, from `x-kubernetes-preserve-unknown-fields`.
    #[serde(rename = "x-kubernetes-preserve-unknown-fields", skip_serializing_if = "is_false")]
    pub preserve_unknown_fields: bool,
    /// Whether the value has its own `apiVersion`, `kind` and `metadata`, from `x-kubernetes-embedded-resource`.
    #[serde(rename = "x-kubernetes-embedded-resource", skip_serializing_if = "is_false")]
    pub embedded_resource: bool,
    /// How a list is merged and whether its items are unique, from `x-kubernetes-list-type`.
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "Option::is_none")]
    pub list_type: Option<ListType>,
    /// The fields that identify an item of a map list, from `x-kubernetes-list-map-keys`.
    #[serde(rename = "x-kubernetes-list-map-keys", skip_serializing_if = "Vec::is_empty")]
    pub list_keys: Vec<String>,
    /// How an object or a map is merged, from `x-kubernetes-map-type`.
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
    /// The CEL rules on the value, from `x-kubernetes-validations`.
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
}

impl Schema {
    /// Returns the position of a keyword, given by its name in JSON, or else that of the node.
    pub fn origin_of(&self, keyword: &str) -> Origin {
        self.keyword_origins.get(keyword).copied().unwrap_or(self.origin)
    }

    /// Returns whether there is a CEL rule on this node or below it.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty() || self.children().any(Self::has_rules)
    }

    /// Returns the schema of a map's values.
    pub fn map_values(&self) -> Option<&Schema> {
        match &self.additional_properties {
            Some(AdditionalProperties::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// Returns the schema of an object's field, or of a map's value under this key.
    pub fn field(&self, name: &str) -> Option<&Schema> {
        self.properties.get(name).or(self.map_values())
    }

    /// Returns the schemas of the fields, items and map values.
    pub fn children(&self) -> impl Iterator<Item = &Schema> {
        self.properties.values().chain(self.items.as_deref()).chain(self.map_values())
    }

    /// Returns the members of `allOf`, `anyOf`, `oneOf` and `not`.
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

/// A value of the keyword `type`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JsonType {
    /// A list.
    Array,
    /// `true` or `false`.
    Boolean,
    /// A whole number that fits an `int64`.
    Integer,
    /// Any number.
    Number,
    /// An object with named fields, or a map.
    Object,
    /// A string.
    String,
}

impl JsonType {
    /// Every type, in alphabetical order.
    pub const ALL: [Self; 6] = [Self::Array, Self::Boolean, Self::Integer, Self::Number, Self::Object, Self::String];

    /// Returns the type of any value but null. To the server, a number beyond `int64` is no integer.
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

    /// Returns the name that a schema uses, such as `array`.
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

/// A value of the keyword `additionalProperties`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AdditionalProperties {
    /// Whether fields beyond `properties` are allowed.
    Allowed(bool),
    /// The node is a map, and its values have this schema.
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

/// A value of `x-kubernetes-list-type`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ListType {
    /// Server-side apply replaces the whole list. This is the server's default.
    Atomic,
    /// The items are unique, and server-side apply merges them by value.
    Set,
    /// The items are unique by [`Schema::list_keys`], and server-side apply merges them by those keys.
    Map,
}

/// A value of `x-kubernetes-map-type`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MapType {
    /// Server-side apply replaces the whole object or map.
    Atomic,
    /// Server-side apply merges each entry separately. This is the server's default.
    Granular,
}

/// A link to documentation, from `externalDocs`.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct ExternalDocs {
    /// A description of the linked page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The address of the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A CEL rule: one entry of `x-kubernetes-validations`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    /// The position of the rule's text in its source.
    #[serde(skip)]
    pub origin: Origin,
    /// The expression that must be true. `self` is the value, and `oldSelf` the value before an update.
    pub rule: String,
    /// The message for a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// An expression that computes the message for a failure. If it fails, `message` is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_expression: Option<String>,
    /// The reason for a failure: `FieldValueInvalid` (the default), `FieldValueForbidden`, `FieldValueRequired` or
    /// `FieldValueDuplicate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The field that a failure is reported on, relative to the rule's node, such as `.name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_path: Option<String>,
    /// Whether the rule also runs when there is no old value. `oldSelf` is then an optional.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optional_old_self: Option<bool>,
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
