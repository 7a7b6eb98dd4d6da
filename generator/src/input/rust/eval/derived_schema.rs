//! Represents the derived schema of a type, which the interpreter does not build.
//!
//! Such a schema is an *open* map: it has keywords that are not visible here. Code may add keywords to it, but may not
//! read those that it did not add.

use std::cell::RefCell;

use crdsmith_schemas::Keyword;

use super::error::{Evaluated, cannot};
use super::value::{Equality, MapValue, Value};
use crate::input::rust::types::Ty;

/// Marks the schema of a type. Its value is an index into the evaluation's spliced types.
pub const SPLICE_KEY: &str = "$crdsmith:type";
/// Marks a part of a derived schema. Its value is `true` for a schema, and `false` for the `properties` of one.
pub const OPEN_KEY: &str = "$crdsmith:open";

/// The types whose schemas an evaluation has asked for.
#[derive(Default)]
pub struct Splices(RefCell<Vec<Ty>>);

impl Splices {
    /// Returns the open map that stands for the schema of `ty`.
    pub fn schema_of(&self, ty: &Ty) -> Value {
        let mut types = self.0.borrow_mut();
        types.push(ty.clone());
        Value::object([(SPLICE_KEY, Value::Int(types.len() as i128 - 1))])
    }

    pub fn into_types(self) -> Vec<Ty> {
        self.0.into_inner()
    }
}

/// What an open map stands for.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum OpenMap {
    Schema,
    Properties,
}

impl OpenMap {
    /// Returns `None` for an ordinary map.
    pub fn of(map: &MapValue) -> Option<Self> {
        map.find_map(|key, value| match key.as_string()?.as_str() {
            SPLICE_KEY => Some(Self::Schema),
            OPEN_KEY => Some(if value.boolean().ok()? { Self::Schema } else { Self::Properties }),
            _ => None,
        })
    }

    /// Creates an open map to which nothing has been added.
    pub fn create(self) -> Value {
        Value::object([(OPEN_KEY, Value::Bool(self == Self::Schema))])
    }
}

/// Looks a key up in any map. A child of an open map is created on first use, and is open too.
pub fn get(map: &MapValue, key: &Value, equality: &dyn Equality) -> Evaluated<Option<Value>> {
    let (None, Some(open)) = (map.get(key, equality)?, OpenMap::of(map)) else {
        return map.get(key, equality);
    };
    let name = key.as_string().unwrap_or_default();
    let child = match (open, Keyword::named(&name)) {
        (OpenMap::Properties, _) | (_, Some(Keyword::Items | Keyword::AdditionalProperties)) => {
            OpenMap::Schema.create()
        }
        (_, Some(Keyword::Properties)) => OpenMap::Properties.create(),
        _ if name.starts_with("x-") => return Ok(None),
        _ => return Err(cannot(format_args!("the `{name}` of a derived schema"))),
    };
    map.insert(key.clone(), child.clone(), equality)?;
    Ok(Some(child))
}

/// Removes a key from any map. In an open schema, a derived keyword is overridden with a value that has no effect.
pub fn remove(map: &MapValue, key: &Value, equality: &dyn Equality) -> Evaluated<Option<Value>> {
    let name = key.as_string().unwrap_or_default();
    match (OpenMap::of(map), Keyword::named(&name)) {
        (None, _) | (Some(OpenMap::Schema), Some(Keyword::Title)) => map.remove(key, equality),
        (Some(OpenMap::Schema), None) if ["$schema", "$defs", "uniqueItems"].contains(&name.as_str()) => {
            map.remove(key, equality)
        }
        (Some(OpenMap::Schema), Some(Keyword::Format | Keyword::Description)) => {
            map.insert(key.clone(), Value::text(""), equality)
        }
        (Some(OpenMap::Schema), Some(Keyword::Nullable)) => map.insert(key.clone(), Value::Bool(false), equality),
        _ => Err(cannot(format_args!("the removal of `{name}` from a derived schema"))),
    }
}
