//! A conversion between two versions of a kind, as data.
//!
//! The generator writes a plan into the generated Rust as JSON, and applies the same plan when it validates objects.
//! Users commit generated code, so every plan that was ever written must stay readable.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Both directions. The mappings at one index belong to the same two types, and those at 0 to the kind itself.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Plan {
    pub upgrade: Vec<Mapping>,
    pub downgrade: Vec<Mapping>,
}

/// Says how the JSON of one type becomes that of another.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Mapping {
    Struct(StructMapping),
    Enum(EnumMapping),
    /// Only Rust can convert the value, so all of it is decoded.
    Code,
}

/// Builds an object. What it does not mention is dropped.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StructMapping {
    /// The members that keep their names and values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// The values of fields that have no counterpart, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fills: Vec<Fill>,
    /// Rust sets all other fields.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub runs_code: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Move {
    pub from: Place,
    pub to: Place,
    #[serde(default, skip_serializing_if = "Via::is_copy")]
    pub via: Via,
    /// A null is taken for an absent value, since the target cannot hold it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drops_null: bool,
    /// The default of the source, if the target has another. The server has filled it in, but a manifest may lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
}

/// Where a field is in the JSON of its struct.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Place {
    /// The value at a path of member names. The field of a newtype has the empty path.
    At(Vec<String>),
    /// A flattened struct or enum: these members of the object at a path.
    Members { at: Vec<String>, only: Vec<String> },
    /// A flattened map: all other members of the object at a path.
    Rest { at: Vec<String>, except: Vec<String> },
}

/// Says how a value changes on its way.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Via {
    #[default]
    Copy,
    /// By the mapping at this index.
    Mapping(usize),
    Items(Box<Via>),
    Entries {
        key: Box<Via>,
        value: Box<Via>,
    },
}

/// Sets an absent member, if the object around it is there.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Fill {
    pub at: Vec<String>,
    #[serde(flatten)]
    pub value: Constant,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Constant {
    Value(Value),
    /// The `Default` that the generated code registers at `index`, or one member of it.
    Default {
        index: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        member: Option<String>,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct EnumMapping {
    pub tagging: Tagging,
    pub cases: Vec<Case>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<Fallback>,
}

/// serde's representation of both enums. Each pair has the name in the source, then that in the target.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Tagging {
    External,
    Internal { tag: [String; 2] },
    Adjacent { tag: [String; 2], content: [String; 2] },
}

/// Converts one variant.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Case {
    pub from: String,
    pub to: String,
    #[serde(default, skip_serializing_if = "Via::is_copy")]
    pub via: Via,
    /// The members of the variant's content, if that is an object that it shares with the other variants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
}

/// Replaces the variants that the target lacks.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Fallback {
    pub variants: Vec<String>,
    #[serde(flatten)]
    pub value: Constant,
}

impl Via {
    pub fn is_copy(&self) -> bool {
        *self == Self::Copy
    }
}

impl Place {
    pub(super) fn path(&self) -> &[String] {
        match self {
            Self::At(at) | Self::Members { at, .. } | Self::Rest { at, .. } => at,
        }
    }

    /// Returns whether a member of the object at [`Self::path`] belongs to the field.
    pub(super) fn has_member(&self, name: &str) -> bool {
        match self {
            Self::At(_) => true,
            Self::Members { only, .. } => only.iter().any(|member| member == name),
            Self::Rest { except, .. } => except.iter().all(|member| member != name),
        }
    }

    /// Returns whether the value at `path` is a part of the field, or all of it.
    pub(super) fn contains(&self, path: &[String]) -> bool {
        match path.strip_prefix(self.path()) {
            Some([member, ..]) => self.has_member(member),
            Some([]) => matches!(self, Self::At(_)),
            None => false,
        }
    }
}

impl StructMapping {
    /// Returns whether a copy or a move takes the value at `path` of the source.
    pub(super) fn reads(&self, path: &[String]) -> bool {
        self.is_copied(path) || self.moves.iter().any(|moved| moved.from.contains(path))
    }

    /// Returns whether a copy or a move sets the value at `path` of the target.
    pub(super) fn writes(&self, path: &[String]) -> bool {
        self.is_copied(path) || self.moves.iter().any(|moved| moved.to.contains(path))
    }

    fn is_copied(&self, path: &[String]) -> bool {
        path.first().is_some_and(|name| self.copies.contains(name))
    }
}
