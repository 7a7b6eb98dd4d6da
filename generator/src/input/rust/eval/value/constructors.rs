//! Builds values.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{OPEN_KEY, Order, Place, Record, SPLICE_KEY, Table, Value};
use crate::input::rust::eval::error::cannot;
use crate::input::rust::eval::integer::{Integer, IntegerType};
use crate::input::rust::eval::typing::Type;

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Table(table.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(Integer::usize(count))
    }
}

impl From<Integer> for Value {
    fn from(integer: Integer) -> Self {
        Self::Int(integer)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        Self::Char(character)
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::unit()
    }
}

impl From<Place> for Value {
    fn from(place: Place) -> Self {
        Self::Mutable(place)
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Self::List(items.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::None, |value| Self::Some(Rc::new(value.into())))
    }
}

impl Value {
    pub fn unit() -> Self {
        Self::Tuple(Rc::default())
    }

    pub fn pair(first: Self, second: Self) -> Self {
        Self::Tuple(vec![first, second].into())
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(Rc::new(items.into_iter().map(Into::into).collect()))
    }

    pub fn ok(value: impl Into<Self>) -> Self {
        Self::Ok(Rc::new(value.into()))
    }

    pub fn bytes(bytes: &[u8]) -> Self {
        Self::list(bytes.iter().map(|byte| Integer { value: (*byte).into(), ty: IntegerType::U8 }))
    }

    /// Builds a list whose order may come from a hash.
    pub fn sequence(items: Vec<Self>, is_ordered: bool) -> Self {
        if is_ordered || items.len() < 2 { Self::List(items.into()) } else { Self::Unordered(items.into()) }
    }

    pub fn record(ty: Type, variant: usize, fields: Vec<Self>) -> Self {
        Self::Record(Rc::new(Record { ty, variant, fields }))
    }

    /// Builds the result of a library function, whose error is not modelled.
    pub fn result(value: Option<Self>) -> Self {
        match value {
            Some(value) => Self::Ok(value.into()),
            None => Self::Err(Self::Unknown(cannot("the error of a library")).into()),
        }
    }

    pub fn of_json(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => match number.as_i128() {
                Some(value) => Self::Int(Integer { value, ty: IntegerType::I128 }),
                None => Self::F64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::list(items.iter().map(Self::of_json)),
            Json::Object(members) => {
                let entries = members.iter().map(|(key, value)| (key.as_str().into(), Self::of_json(value))).collect();
                let is_open = members.contains_key(SPLICE_KEY) || members.contains_key(OPEN_KEY);
                Table { entries, is_open, ..Table::new(Order::Json) }.into()
            }
        }
    }
}
