//! Facts on Kubernetes' own types, as a real server publishes them.
//!
//! k8s-openapi has their fields, but not their list types, map types, enums or defaults. `make core-types` writes
//! the table from a server's `/openapi/v3`.

mod condition;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use condition::condition_constraints;

use crate::schema::is_false;
use crate::{ListType, MapType, Release};

pub const CONDITION: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.Condition";
pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

/// The fields that a nested `ObjectMeta` keeps. Only the server writes the others.
pub const NESTED_METADATA: [&str; 5] = ["name", "namespace", "labels", "annotations", "finalizers"];

#[derive(Debug, Deserialize, Serialize)]
pub struct Table {
    /// The minor release that the facts were read from.
    minor: u32,
    /// The types, by their names in the server's OpenAPI, such as `io.k8s.api.core.v1.Affinity`.
    pub types: BTreeMap<String, CoreType>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CoreType {
    /// The [`wording`] of the type's description.
    pub wording: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
    pub properties: BTreeMap<String, CoreProperty>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CoreProperty {
    pub shape: CoreShape,
    /// The [`wording`] of the property's description, without the list of enum values that the server appends.
    pub wording: u32,
    #[serde(default, skip_serializing_if = "is_false")]
    pub required: bool,
    /// The allowed values of a string, or of the strings in a list or a map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// The default as the server publishes it, which is often Go's zero value. See [`Self::real_default`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_type: Option<ListType>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub list_keys: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
}

#[derive(Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CoreShape {
    Boolean,
    Int32,
    Int64,
    Number,
    String,
    Bytes,
    Time,
    Quantity,
    IntOrString,
    /// Free-form JSON, such as a `RawExtension`.
    Json,
    List(Box<CoreShape>),
    Map(Box<CoreShape>),
    /// A key of [`Table::types`].
    Object(String),
}

const LEAVES: [(&str, CoreShape); 10] = [
    ("boolean", CoreShape::Boolean),
    ("int32", CoreShape::Int32),
    ("int64", CoreShape::Int64),
    ("number", CoreShape::Number),
    ("string", CoreShape::String),
    ("bytes", CoreShape::Bytes),
    ("time", CoreShape::Time),
    ("quantity", CoreShape::Quantity),
    ("int-or-string", CoreShape::IntOrString),
    ("json", CoreShape::Json),
];

impl CoreShape {
    /// Reads what `Display` writes, such as `[]int32` or `{}core.v1.Volume`.
    pub fn parse(text: &str) -> Self {
        match text.split_at_checked(2) {
            Some(("[]", items)) => Self::List(Box::new(Self::parse(items))),
            Some(("{}", values)) => Self::Map(Box::new(Self::parse(values))),
            _ => {
                LEAVES.into_iter().find(|(name, _)| *name == text).map_or_else(|| Self::Object(text.into()), |it| it.1)
            }
        }
    }
}

impl fmt::Display for CoreShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(items) => write!(f, "[]{items}"),
            Self::Map(values) => write!(f, "{{}}{values}"),
            Self::Object(name) => f.write_str(name),
            leaf => f.write_str(LEAVES.iter().find(|(_, shape)| shape == leaf).map_or("", |(name, _)| name)),
        }
    }
}

pub fn table() -> &'static Table {
    static TABLE: LazyLock<Table> =
        LazyLock::new(|| serde_json::from_str(include_str!("table.json")).expect("a test reads the table"));
    &TABLE
}

impl Table {
    pub fn new(release: Release, types: BTreeMap<String, CoreType>) -> Self {
        Self { minor: release.0, types }
    }

    /// Returns the release that the table was read from. A later release can add values to an enum.
    pub fn release(&self) -> Release {
        Release(self.minor)
    }
}

impl CoreProperty {
    /// Returns the default unless it is a zero value, which in a CRD would defeat `required` and break enums.
    pub fn real_default(&self) -> Option<&Value> {
        self.default.as_ref().filter(|default| **default != "" && **default != 0 && **default != false)
    }
}

/// Hashes a description in a way that ignores its layout: FNV-1a over its ASCII letters and digits.
pub fn wording(text: &str) -> u32 {
    let letters = text.bytes().filter(u8::is_ascii_alphanumeric);
    letters.fold(0x811c_9dc5, |hash, letter| (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_default_that_is_no_zero_value_is_real() {
        let port = &table().types["io.k8s.api.core.v1.ContainerPort"].properties;
        assert_eq!(port["protocol"].real_default(), Some(&"TCP".into()));
        assert_eq!(port["containerPort"].default, Some(0.into()));
        assert_eq!(port["containerPort"].real_default(), None);
    }

    #[test]
    fn wording_ignores_layout() {
        assert_eq!(wording("A list\nof *terms*."), wording("A list of terms"));
        assert_ne!(wording("A list of terms"), wording("A list of rules"));
    }
}
