//! Defines the values of the interpreter.
//!
//! Cloning a string, a list, a map or a record shares its contents, which models both a move and a reference.
//! [`Value::deep_copy`] models Rust's `clone`.

mod frame;
mod map;

use std::cell::RefCell;
use std::rc::Rc;

pub use frame::Frame;
pub use map::{Equality, MapValue};

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use crate::input::rust::names::{Def, LibraryPath};
use crate::input::rust::types::{Scope, Ty};

#[derive(Clone)]
pub enum Value {
    /// `None`, `()` and JSON's null.
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    /// A string, a character, a regular expression, a formatter, or a library type that is serialized as a string.
    Text(Rc<RefCell<String>>),
    Duration(std::time::Duration),
    Some(Rc<Value>),
    Ok(Rc<Value>),
    Err,
    /// A list, a tuple, a set or an iterator.
    List(Rc<RefCell<Vec<Value>>>),
    /// A map, a JSON object or a schema.
    Map(MapValue),
    /// The result of `map.entry(key)`.
    MapEntry(MapValue, Rc<Value>),
    Record(Rc<Record>),
    Pending(Rc<Pending>),
    Function(Rc<Function>),
    /// A schema generator or a serializer.
    Handle,
}

/// A value of a struct or an enum.
pub struct Record {
    pub ty: Ty,
    pub variant: usize,
    pub fields: RefCell<Vec<Value>>,
}

/// A value whose type is not known yet.
pub enum Pending {
    Default,
    Into(Value),
    Parse(String),
}

pub enum Function {
    /// A `fn` item, with the arguments of its turbofish.
    Item(Def, Scope, Vec<Ty>),
    Closure(syn::ExprClosure, Frame),
    Constructor(Ty, usize),
    /// An associated function that comes from a derive or a library.
    Associated(Ty, String),
    Library(LibraryPath, Vec<Ty>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Rc::new(RefCell::new(text.into())))
    }

    /// Builds a string, and charges for its length.
    pub fn charged_text(text: String, budget: &StepBudget<'_>) -> Evaluated<Self> {
        budget.charge(text.len() / 64)?;
        Ok(Self::text(text))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Rc::new(RefCell::new(items)))
    }

    pub fn map(pairs: Vec<(Self, Self)>) -> Self {
        Self::Map(MapValue::new(pairs))
    }

    pub fn object<const N: usize>(members: [(&str, Self); N]) -> Self {
        Self::map(members.into_iter().map(|(key, value)| (Self::text(key), value)).collect())
    }

    pub fn record(ty: Ty, variant: usize, fields: Vec<Self>) -> Self {
        Self::Record(Rc::new(Record { ty, variant, fields: RefCell::new(fields) }))
    }

    pub fn option(value: Option<Self>) -> Self {
        value.map_or(Self::Null, |value| Self::Some(value.into()))
    }

    pub fn ok(value: Self) -> Self {
        Self::Ok(value.into())
    }

    pub fn pending(pending: Pending) -> Self {
        Self::Pending(pending.into())
    }

    pub fn from_json(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => {
                number.as_i128().map_or_else(|| Self::Float(number.as_f64().unwrap_or(f64::NAN)), Self::Int)
            }
            Json::String(text) => Self::text(text),
            Json::Array(items) => Self::list(items.iter().map(Self::from_json).collect()),
            Json::Object(members) => {
                Self::map(members.iter().map(|(key, value)| (Self::text(key), Self::from_json(value))).collect())
            }
        }
    }

    /// Returns the value inside any pending calls of `into`.
    pub fn without_into(&self) -> &Self {
        let mut value = self;
        while let Self::Pending(pending) = value
            && let Pending::Into(inner) = &**pending
        {
            value = inner;
        }
        value
    }

    pub fn integer(&self) -> Evaluated<i128> {
        match self.without_into() {
            Self::Int(integer) => Ok(*integer),
            other => Err(cannot(format_args!("{} as an integer", other.describe()))),
        }
    }

    pub fn boolean(&self) -> Evaluated<bool> {
        match self.without_into() {
            Self::Bool(flag) => Ok(*flag),
            other => Err(cannot(format_args!("{} as a condition", other.describe()))),
        }
    }

    /// Returns the field at `index` of a struct.
    pub fn struct_field(&self, index: usize) -> Evaluated<Self> {
        match self {
            Self::Record(record) if let Some(value) = record.fields.borrow().get(index) => Ok(value.clone()),
            other => Err(cannot(format_args!("{} as this struct", other.describe()))),
        }
    }

    /// Returns a copy that shares nothing that can change.
    pub fn deep_copy(&self, budget: &StepBudget<'_>) -> Evaluated<Self> {
        let _depth = budget.descend()?;
        let copy_all =
            |values: &[Self]| values.iter().map(|value| value.deep_copy(budget)).collect::<Evaluated<Vec<_>>>();
        Ok(match self {
            Self::List(items) => Self::list(copy_all(&items.borrow())?),
            Self::Record(record) => Self::record(record.ty.clone(), record.variant, copy_all(&record.fields.borrow())?),
            Self::Map(map) => {
                let (keys, values): (Vec<_>, Vec<_>) = map.pairs().into_iter().unzip();
                Self::map(keys.into_iter().zip(copy_all(&values)?).collect())
            }
            Self::Text(text) => Self::charged_text(text.borrow().clone(), budget)?,
            Self::Some(inner) => Self::Some(inner.deep_copy(budget)?.into()),
            other => other.clone(),
        })
    }

    /// Runs `*self = value`, so that every reference to this value sees the change.
    pub fn overwrite(&self, value: &Self) -> Evaluated<()> {
        fn copy<T: Clone>(target: &RefCell<T>, source: &RefCell<T>) {
            let contents = source.borrow().clone();
            target.replace(contents);
        }
        match (self.without_into(), value.without_into()) {
            (Self::Map(target), Self::Map(source)) => target.overwrite(source),
            (Self::List(target), Self::List(source)) => copy(target, source),
            (Self::Text(target), Self::Text(source)) => copy(target, source),
            (Self::Record(target), Self::Record(source))
                if target.ty == source.ty && target.variant == source.variant =>
            {
                copy(&target.fields, &source.fields);
            }
            (target, _) => {
                return Err(cannot(format_args!("an assignment through a reference to {}", target.describe())));
            }
        }
        Ok(())
    }

    pub fn as_string(&self) -> Option<String> {
        if let Self::Text(text) = self.without_into() { Some(text.borrow().clone()) } else { None }
    }

    /// Describes the value for a message, such as "a list".
    pub fn describe(&self) -> String {
        let noun = match self {
            Self::Record(record) if let Ty::Adt(def, _) = &record.ty => return format!("a `{}`", def.name),
            Self::Null | Self::Some(_) => "an option",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Text(_) => "a string",
            Self::Duration(_) => "a duration",
            Self::Ok(_) | Self::Err => "a result",
            Self::List(_) => "a list",
            Self::Map(_) | Self::MapEntry(..) => "a map",
            Self::Function(_) => "a function",
            Self::Record(_) | Self::Pending(_) | Self::Handle => "a value of unknown type",
        };
        noun.to_owned()
    }
}
