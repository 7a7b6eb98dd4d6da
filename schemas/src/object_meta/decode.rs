//! The round trip of `metadata` through the server's Go type.

use crdsmith_markers::suggest;
use serde_json::{Map, Value};

use crate::finding_names::UNDECODABLE;
use crate::{AdditionalProperties, Finding, JsonType, Origin, Schema, field_error};

/// The Go type of a field, as far as it shows in JSON.
enum GoType {
    /// Go omits the field when it is empty, as it does for `Integer`, `StringMap` and `List`.
    String,
    /// Go writes the field even when it is empty.
    GivenString,
    Integer,
    /// Go writes the field even when it is zero.
    GivenInteger,
    Flag,
    Time,
    Any,
    StringMap,
    List(&'static GoType),
    Struct(&'static [(&'static str, GoType)]),
}

const OBJECT_META: &[(&str, GoType)] = &[
    ("name", GoType::String),
    ("generateName", GoType::String),
    ("namespace", GoType::String),
    ("uid", GoType::String),
    ("resourceVersion", GoType::String),
    ("selfLink", GoType::String),
    ("generation", GoType::Integer),
    ("creationTimestamp", GoType::Time),
    ("deletionTimestamp", GoType::Time),
    ("deletionGracePeriodSeconds", GoType::GivenInteger),
    ("labels", GoType::StringMap),
    ("annotations", GoType::StringMap),
    ("ownerReferences", GoType::List(&OWNER_REFERENCE)),
    ("finalizers", GoType::List(&GoType::GivenString)),
    ("managedFields", GoType::List(&MANAGED_FIELDS)),
];

const OWNER_REFERENCE: GoType = GoType::Struct(&[
    ("apiVersion", GoType::GivenString),
    ("kind", GoType::GivenString),
    ("name", GoType::GivenString),
    ("uid", GoType::GivenString),
    ("controller", GoType::Flag),
    ("blockOwnerDeletion", GoType::Flag),
]);

const MANAGED_FIELDS: GoType = GoType::Struct(&[
    ("manager", GoType::String),
    ("operation", GoType::String),
    ("apiVersion", GoType::String),
    ("time", GoType::Time),
    ("fieldsType", GoType::String),
    ("fieldsV1", GoType::Any),
    ("subresource", GoType::String),
]);

/// Rewrites the `metadata` at `path` as the server would write it back, and reports unknown and mistyped fields.
pub fn decode(metadata: &mut Value, path: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    *metadata =
        GoType::Struct(OBJECT_META).decode(metadata.take(), path, &mut findings).unwrap_or_else(|| Map::new().into());
    findings
}

pub fn field_names() -> impl Iterator<Item = &'static str> {
    OBJECT_META.iter().map(|(name, _)| *name)
}

/// Returns the fields of `ObjectMeta` as a schema, grouped by type. The objects in its lists are left free-form.
///
/// A field is nullable if Go writes its zero value as null.
pub fn object_meta_schema() -> Schema {
    let mut fields = Vec::from_iter(OBJECT_META);
    fields.sort_by_key(|(_, ty)| match ty {
        GoType::String | GoType::GivenString => 0,
        GoType::StringMap => 1,
        GoType::List(GoType::GivenString) => 2,
        GoType::List(_) => 3,
        GoType::Integer => 4,
        GoType::Time => 5,
        GoType::GivenInteger | GoType::Flag | GoType::Any | GoType::Struct(_) => 6,
    });
    let properties = fields.into_iter().map(|(name, ty)| ((*name).to_owned(), ty.schema())).collect();
    Schema { ty: Some(JsonType::Object), properties, ..Schema::default() }
}

impl GoType {
    fn schema(&self) -> Schema {
        let plain = |ty| Schema { ty: Some(ty), ..Schema::default() };
        let nullable = |ty| Schema { nullable: true, ..plain(ty) };
        match self {
            Self::String | Self::GivenString => plain(JsonType::String),
            Self::Integer => plain(JsonType::Integer),
            Self::GivenInteger => nullable(JsonType::Integer),
            Self::Flag => nullable(JsonType::Boolean),
            Self::Time => nullable(JsonType::String),
            Self::StringMap => {
                let values = AdditionalProperties::Schema(Box::new(plain(JsonType::String)));
                Schema { additional_properties: Some(values), ..nullable(JsonType::Object) }
            }
            Self::List(item) => Schema { items: Some(Box::new(item.schema())), ..nullable(JsonType::Array) },
            Self::Any | Self::Struct(_) => Schema { preserve_unknown_fields: true, ..plain(JsonType::Object) },
        }
    }

    /// Returns the value as the server writes it back; `None` if the server omits it.
    fn decode(&self, value: Value, path: &str, findings: &mut Vec<Finding>) -> Option<Value> {
        match (self, value) {
            (Self::GivenString, Value::Null) => Some("".into()),
            (Self::Struct(_), Value::Null) => self.decode(Map::new().into(), path, findings),
            (_, Value::Null) => None,
            (Self::String, Value::String(text)) => (!text.is_empty()).then(|| text.into()),
            (Self::Integer, value) if value.is_i64() => (value != 0).then_some(value),
            (Self::GivenInteger, value) if value.is_i64() => Some(value),
            (Self::GivenString, value @ Value::String(_))
            | (Self::Flag, value @ Value::Bool(_))
            | (Self::Any, value) => Some(value),
            (Self::Time, value) if let Some(time) = utc_seconds(&value) => Some(time.into()),
            (Self::StringMap, Value::Object(map)) => {
                let entry = |(key, value): (String, Value)| {
                    let value = Self::GivenString.decode(value, &format!("{path}[{key}]"), findings)?;
                    Some((key, value))
                };
                Some(map.into_iter().filter_map(entry).collect::<Map<_, _>>())
                    .filter(|map| !map.is_empty())
                    .map(Value::Object)
            }
            (Self::List(ty), Value::Array(items)) => {
                let item = |(index, item)| ty.decode(item, &format!("{path}[{index}]"), findings);
                Some(items.into_iter().enumerate().filter_map(item).collect::<Vec<_>>())
                    .filter(|items| !items.is_empty())
                    .map(Value::Array)
            }
            (Self::Struct(fields), Value::Object(map)) => Some(decode_struct(fields, map, path, findings).into()),
            (_, value) => {
                findings.push(self.mismatch(&value, path));
                None
            }
        }
    }

    fn mismatch(&self, value: &Value, path: &str) -> Finding {
        let expected = match self {
            Self::String | Self::GivenString => "a string",
            Self::Integer | Self::GivenInteger => "an integer",
            Self::Flag => "a boolean",
            Self::Time => "a time such as 2006-01-02T15:04:05Z",
            Self::List(_) => "a list",
            Self::Any | Self::StringMap | Self::Struct(_) => "a map",
        };
        let message = format!("{path}: Invalid value: {value}: must be {expected}");
        let finding = Finding::error(UNDECODABLE, Origin::default(), message).at(path);
        if expected == "a string" && (value.is_number() || value.is_boolean()) {
            finding.help("put it in quotes")
        } else {
            finding
        }
    }
}

fn decode_struct(
    fields: &[(&str, GoType)],
    mut map: Map<String, Value>,
    path: &str,
    findings: &mut Vec<Finding>,
) -> Map<String, Value> {
    let names = || fields.iter().map(|(name, _)| *name);
    for key in map.keys().filter(|key| !names().any(|name| name == *key)) {
        findings.push(field_error::unknown(&format!("{path}.{key}"), suggest::did_you_mean(key, names())));
    }
    let field = |(name, ty): &(&str, GoType)| {
        let value = map.get_mut(*name).map(Value::take).or(matches!(ty, GoType::GivenString).then_some(Value::Null))?;
        Some(((*name).to_owned(), ty.decode(value, &format!("{path}.{name}"), findings)?))
    };
    fields.iter().filter_map(field).collect()
}

fn utc_seconds(value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| text.get(10..11) == Some("T") && text.get(16..17) == Some(":"))?;
    Some(format!("{:.0}", text.parse::<jiff::Timestamp>().ok()?))
}
