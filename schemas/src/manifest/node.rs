//! The tree of a parsed document.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

use crate::Origin;

/// A JSON value that knows where each of its parts was written.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The text of a scalar, or the start of a list or map.
    pub origin: Origin,
    /// The origin of the value's key, if the value is in a map.
    pub key: Origin,
    pub data: Data,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(untagged)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.data.serialize(serializer)
    }
}

impl Node {
    pub fn new(data: Data, origin: Origin) -> Self {
        Self { origin, key: Origin::default(), data }
    }

    /// Converts JSON, and gives all its parts the same `origin`.
    pub fn from_json(value: &Value, origin: Origin) -> Self {
        let child = |value| Self::from_json(value, origin);
        let data = match value {
            Value::Null => Data::Null,
            Value::Bool(flag) => Data::Bool(*flag),
            Value::Number(number) => Data::Number(number.clone()),
            Value::String(text) => Data::String(text.clone()),
            Value::Array(items) => Data::List(items.iter().map(child).collect()),
            Value::Object(map) => Data::Map(map.iter().map(|(key, value)| (key.clone(), child(value))).collect()),
        };
        Self::new(data, origin)
    }

    pub fn to_json(&self) -> Value {
        serde_json::json!(self)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.data {
            Data::Map(map) => map.get(key),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the string under `key`, or an empty one.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Self::as_str).unwrap_or_default()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// Returns the origin for a message about the value: that of a scalar itself, or else that of the key.
    pub fn value_origin(&self) -> Origin {
        match self.data {
            Data::Null | Data::List(_) | Data::Map(_) => self.label(),
            _ => self.origin,
        }
    }

    /// Returns the origin for a message about the field.
    pub fn label(&self) -> Origin {
        self.key.or(self.origin)
    }

    /// Returns the deepest node on a path such as `spec.members[0].labels[app]`, and whether it is the path's end.
    ///
    /// The server does not escape keys in its paths, so each step takes the longest key that fits.
    pub fn find(&self, path: &str) -> (&Self, bool) {
        match self.step(path) {
            _ if path.is_empty() => (self, true),
            Some((child, rest)) => child.find(rest),
            None => (self, false),
        }
    }

    /// Returns the child that `path` starts with, and the rest of the path.
    fn step<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        if let Data::List(items) = &self.data {
            let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
            return Some((items.get(index.parse::<usize>().ok()?)?, rest));
        }
        if let Some(path) = path.trim_start_matches('.').strip_prefix('[') {
            return path.rmatch_indices(']').find_map(|(end, _)| Some((self.get(&path[..end])?, &path[end + 1..])));
        }
        let path = path.strip_prefix('.').unwrap_or(path);
        let ends = path.rmatch_indices(['.', '[']).map(|(end, _)| end);
        [path.len()].into_iter().chain(ends).find_map(|end| Some((self.get(&path[..end])?, &path[end..])))
    }

    /// Names the value's type for a message, such as "a list".
    pub fn describe(&self) -> &'static str {
        match self.data {
            Data::Null => "null",
            Data::Bool(_) => "a boolean",
            Data::Number(_) => "a number",
            Data::String(_) => "a string",
            Data::List(_) => "a list",
            Data::Map(_) => "a map",
        }
    }
}
