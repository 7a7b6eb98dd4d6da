//! Defines values, and the places that hold them.
//!
//! A value never changes: cloning one models a move, a copy and a shared reference alike, and costs no time. Only a
//! [`Place`] can be written, and a `&mut` is the place that it points to.

mod constructors;
mod identity;
mod place;

use std::cell::RefCell;
use std::cmp::Ordering;
use std::net::IpAddr;
use std::path::Path;
use std::rc::Rc;

pub use place::{Memory, Place};
use serde_json::Value as Json;

use super::error::{Evaluated, cannot, hash_order};
use super::integer::Integer;
use super::template::Options;
use super::tree::{Body, Callee, ClosureCode};
use super::typing::Type;
use crate::diagnostics::Diagnostic;

/// Marks the schema of a type. Its value is an index into the evaluation's spliced types.
pub const SPLICE_KEY: &str = "$crdsmith:type";
/// Marks a part of a derived schema. Its value is `true` for a schema, and `false` for the `properties` of one.
pub const OPEN_KEY: &str = "$crdsmith:open";

#[derive(Clone)]
pub enum Value {
    Bool(bool),
    Int(Integer),
    F32(f32),
    F64(f64),
    Char(char),
    Text(Rc<str>),
    Path(Rc<Path>),
    Ip(IpAddr),
    Duration(std::time::Duration),
    Ordering(Ordering),
    /// A library value that is displayed and serialized as this text, such as a URL.
    Printed(Rc<str>),
    /// A value of which we know only JSON that decodes to it.
    Encoded(Rc<Json>),
    /// The null of JSON. The other JSON values are booleans, numbers, strings, lists and tables.
    Null,
    None,
    Some(Rc<Value>),
    Ok(Rc<Value>),
    Err(Rc<Value>),
    /// The result of a parser that is not modelled. It can be unwrapped, but not inspected.
    Unchecked(Rc<Value>),
    Tuple(Rc<Vec<Value>>),
    /// A list, or the items that an iterator has left.
    List(Rc<Vec<Value>>),
    /// A list or an iterator whose order comes from a hash map or a hash set.
    Unordered(Rc<Vec<Value>>),
    Range(Rc<Range>),
    Table(Rc<Table>),
    Record(Rc<Record>),
    Mutable(Place),
    Function(Rc<Function>),
    /// What has been written to a `fmt::Formatter`, and its options.
    Formatter(Rc<(String, Options)>),
    /// A value that is not known, such as the error of a library. It may be moved, but to look at it is this error.
    Unknown(Diagnostic),
    /// A keyword of a derived schema, in a struct of schemars 0.8.
    Derived,
}

pub struct Range {
    pub start: Option<Value>,
    pub end: Option<Value>,
    /// The end is included.
    pub is_closed: bool,
}

/// A value of a struct or an enum.
#[derive(Clone)]
pub struct Record {
    pub ty: Type,
    pub variant: usize,
    pub fields: Vec<Value>,
}

/// A map, a set or a JSON object.
#[derive(Clone)]
pub struct Table {
    pub order: Order,
    pub is_set: bool,
    /// The table is part of a derived schema, and has more entries than these.
    pub is_open: bool,
    pub entries: Vec<(Value, Value)>,
}

/// The order in which a table is iterated. A sorted table keeps its entries sorted, and the others as inserted.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Order {
    Sorted,
    Inserted,
    Hashed,
    /// Sorted by keys that are strings. In a CRD the entries stay as the JSON that they come from has them.
    Decoded,
    /// As inserted under serde_json's feature `preserve_order`, and otherwise sorted.
    Json,
}

pub enum Function {
    /// A function, and its `fn` type.
    Named(Callee, Type),
    Closure(Closure),
}

pub struct Closure {
    pub code: Rc<ClosureCode>,
    pub body: Rc<Body>,
    /// The variables of [`ClosureCode::captures`].
    pub captured: Vec<Place>,
    /// The values that the next call expects those variables to have.
    pub expected: RefCell<Vec<Value>>,
}

impl Table {
    pub fn new(order: Order) -> Self {
        Self { order, is_set: false, is_open: false, entries: Vec::new() }
    }

    /// Returns an empty table of a type; `None` if the type is neither a map nor a set.
    pub fn of_type(ty: &Type) -> Option<Self> {
        let order = match ty.name() {
            "BTreeMap" | "BTreeSet" => Order::Sorted,
            "IndexMap" | "IndexSet" => Order::Inserted,
            "HashMap" | "HashSet" => Order::Hashed,
            "JsonMap" => Order::Json,
            _ => return None,
        };
        Some(Self { is_set: ty.name().ends_with("Set"), ..Self::new(order) })
    }

    /// Returns the entries, unless some are not known.
    pub fn all_entries(&self) -> Evaluated<&[(Value, Value)]> {
        if self.is_open { Err(cannot("all the keywords or properties of a derived schema")) } else { Ok(&self.entries) }
    }

    /// Finds a key that is a string.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|(key, _)| matches!(key, Value::Text(key) if **key == *name))
    }
}

impl Value {
    /// Returns the error of using this value as `wanted`.
    pub fn is_not(&self, wanted: &str) -> Diagnostic {
        match self {
            Self::Unknown(error) => error.clone(),
            Self::Unordered(_) => hash_order(),
            Self::Derived => cannot("this keyword of a derived schema"),
            Self::Unchecked(_) => cannot("whether this library accepts its input"),
            Self::Encoded(_) | Self::Printed(_) => cannot("the contents of this library value"),
            _ => cannot(format_args!("this value as {wanted}")),
        }
    }

    /// Returns the number of bytes, items or entries that the value holds directly.
    pub fn length(&self) -> usize {
        match self {
            Self::Text(text) | Self::Printed(text) => text.len(),
            Self::Path(path) => path.as_os_str().len(),
            Self::List(items) | Self::Unordered(items) => items.len(),
            Self::Table(table) => table.entries.len(),
            _ => 0,
        }
    }

    /// Returns the value behind any mutable references.
    pub fn referent(&self) -> Evaluated<Self> {
        if let Self::Mutable(place) = self { place.read()?.referent() } else { Ok(self.clone()) }
    }

    pub fn boolean(&self) -> Evaluated<bool> {
        if let Self::Bool(flag) = self { Ok(*flag) } else { Err(self.is_not("a condition")) }
    }

    pub fn integer(&self) -> Evaluated<Integer> {
        if let Self::Int(integer) = self { Ok(*integer) } else { Err(self.is_not("an integer")) }
    }

    pub fn index(&self) -> Evaluated<usize> {
        usize::try_from(self.integer()?.value).map_err(|_| self.is_not("an index"))
    }

    pub fn text(&self) -> Evaluated<&str> {
        match self {
            Self::Text(text) => Ok(text),
            Self::Path(path) if let Some(text) = path.to_str() => Ok(text),
            other => Err(other.is_not("a string")),
        }
    }

    pub fn character(&self) -> Evaluated<char> {
        if let Self::Char(character) = self { Ok(*character) } else { Err(self.is_not("a character")) }
    }

    pub fn ordering(&self) -> Evaluated<Ordering> {
        if let Self::Ordering(ordering) = self { Ok(*ordering) } else { Err(self.is_not("an ordering")) }
    }

    pub fn duration(&self) -> Evaluated<std::time::Duration> {
        if let Self::Duration(duration) = self { Ok(*duration) } else { Err(self.is_not("a duration")) }
    }

    /// Returns a float of either width. No `f32` loses anything as an `f64`.
    pub fn float(&self) -> Evaluated<f64> {
        match self {
            Self::F32(float) => Ok((*float).into()),
            Self::F64(float) => Ok(*float),
            other => Err(other.is_not("a float")),
        }
    }

    /// Rounds `float` to the width of this float.
    pub fn with_float(&self, float: f64) -> Self {
        if let Self::F32(_) = self { Self::F32(float as f32) } else { Self::F64(float) }
    }

    pub fn place(&self) -> Evaluated<&Place> {
        if let Self::Mutable(place) = self { Ok(place) } else { Err(self.is_not("a mutable reference")) }
    }

    pub fn table(&self) -> Evaluated<&Table> {
        if let Self::Table(table) = self { Ok(table) } else { Err(self.is_not("a map")) }
    }

    pub fn table_mut(&mut self) -> Evaluated<&mut Table> {
        if let Self::Table(table) = self { Ok(Rc::make_mut(table)) } else { Err(self.is_not("a map")) }
    }

    pub fn items(&self) -> Evaluated<&[Self]> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.is_not("a list")) }
    }

    pub fn items_mut(&mut self) -> Evaluated<&mut Vec<Self>> {
        if let Self::List(items) = self { Ok(Rc::make_mut(items)) } else { Err(self.is_not("a list")) }
    }

    /// Returns the variant of `serde_json::Value` that this value is.
    pub fn json_variant(&self) -> Evaluated<&'static str> {
        Ok(match self {
            Self::Null => "Null",
            Self::Bool(_) => "Bool",
            Self::Int(_) | Self::F32(_) | Self::F64(_) => "Number",
            Self::Text(_) => "String",
            Self::List(_) => "Array",
            Self::Table(_) => "Object",
            other => return Err(other.is_not("JSON")),
        })
    }

    /// Returns whether this is a closure that does nothing but panic.
    pub fn only_panics(&self) -> bool {
        let Self::Function(function) = self else { return false };
        matches!(&**function, Function::Closure(closure) if closure.code.value.only_panics())
    }

    /// Returns the value inside `Some` or `Ok`.
    pub fn optional(&self) -> Evaluated<Option<Self>> {
        match self {
            Self::Some(inner) | Self::Ok(inner) => Ok(Some((**inner).clone())),
            Self::None | Self::Err(_) => Ok(None),
            other => Err(other.is_not("an option")),
        }
    }

    /// Returns a field, an element, the value of an entry, or the contents of an option or a result.
    pub fn child(&self, index: usize) -> Evaluated<Self> {
        let child = match self {
            Self::Some(inner) | Self::Ok(inner) | Self::Err(inner) => Some(&**inner),
            Self::Tuple(parts) | Self::List(parts) => parts.get(index),
            Self::Record(record) => record.fields.get(index),
            Self::Table(table) => table.entries.get(index).map(|(_, value)| value),
            _ => None,
        };
        child.cloned().ok_or_else(|| self.is_not("a struct"))
    }

    fn child_mut(&mut self, index: usize) -> Evaluated<&mut Self> {
        let child = match self {
            Self::Some(inner) | Self::Ok(inner) | Self::Err(inner) => Some(Rc::make_mut(inner)),
            Self::Tuple(parts) | Self::List(parts) => Rc::make_mut(parts).get_mut(index),
            Self::Record(record) => Rc::make_mut(record).fields.get_mut(index),
            Self::Table(table) => Rc::make_mut(table).entries.get_mut(index).map(|(_, value)| value),
            other => return Err(other.is_not("a struct")),
        };
        child.ok_or_else(|| cannot("a reference to a part that is gone"))
    }
}
