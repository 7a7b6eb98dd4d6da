//! Values. Those with parts are shared when they are copied, which stands in for references: a program that compiles
//! cannot tell, because it has given up the original or asked for a `clone`.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Evaluation, Frame, Outcome, cannot};
use crate::input::rust::names::{Def, LibraryPath};
use crate::input::rust::types::{Scope, Ty};

pub type Entries = Rc<RefCell<Vec<(Value, Value)>>>;

#[derive(Clone)]
pub enum Value {
    /// `None`, `()` and JSON's null.
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    /// Also a character, a regular expression, a formatter, and any library type that is a string on the wire.
    Text(Rc<RefCell<String>>),
    Duration(std::time::Duration),
    Some(Rc<Value>),
    Ok(Rc<Value>),
    Err,
    /// Also a tuple and a set.
    List(Rc<RefCell<Vec<Value>>>),
    /// Also a JSON object and a schema.
    Map(Entries),
    /// The result of `map.entry(key)`.
    Entry(Entries, Rc<Value>),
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

/// A value that waits to learn its type.
pub enum Pending {
    Default,
    Into(Value),
    Parse(String),
}

pub enum Function {
    /// With the arguments of its turbofish.
    Item(Def, Scope, Vec<Ty>),
    Closure(syn::ExprClosure, Frame),
    Constructor(Ty, usize),
    /// One that a derive or a library gives to a type.
    Associated(Ty, String),
    Library(LibraryPath, Vec<Ty>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Rc::new(RefCell::new(text.into())))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Rc::new(RefCell::new(items)))
    }

    pub fn map(entries: Vec<(Self, Self)>) -> Self {
        Self::Map(Rc::new(RefCell::new(entries)))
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

    /// The value under conversions that are still pending.
    pub fn plain(&self) -> &Self {
        let mut value = self;
        while let Self::Pending(pending) = value
            && let Pending::Into(inner) = &**pending
        {
            value = inner;
        }
        value
    }

    pub fn integer(&self) -> Outcome<i128> {
        match self.plain() {
            Self::Int(integer) => Ok(*integer),
            other => Err(cannot(format_args!("{} as an integer", other.noun()))),
        }
    }

    pub fn boolean(&self) -> Outcome<bool> {
        match self.plain() {
            Self::Bool(flag) => Ok(*flag),
            other => Err(cannot(format_args!("{} as a condition", other.noun()))),
        }
    }

    pub fn as_string(&self) -> Option<String> {
        if let Self::Text(text) = self.plain() { Some(text.borrow().clone()) } else { None }
    }

    /// What it is, for a message.
    pub fn noun(&self) -> String {
        let noun = match self {
            Self::Record(record) if let Ty::Adt(def, _) = &record.ty => return format!("a `{}`", def.name),
            Self::Null | Self::Some(_) => "an option",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Text(_) => "a string",
            Self::Duration(_) => "a duration",
            Self::Ok(_) | Self::Err => "a result",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Entry(..) => "a map",
            Self::Function(_) => "a function",
            Self::Record(_) | Self::Pending(_) | Self::Handle => "a value of unknown type",
        };
        noun.to_owned()
    }
}

impl Evaluation<'_> {
    pub(super) fn new_text(&mut self, text: String) -> Outcome {
        self.charge(text.len() / 64)?;
        Ok(Value::text(text))
    }

    pub(super) fn deep_copy(&mut self, value: &Value) -> Outcome {
        let _depth = self.descend()?;
        let mut copy_all =
            |values: &[Value]| values.iter().map(|value| self.deep_copy(value)).collect::<Outcome<Vec<_>>>();
        Ok(match value {
            Value::List(items) => Value::list(copy_all(&items.borrow())?),
            Value::Record(record) => {
                Value::record(record.ty.clone(), record.variant, copy_all(&record.fields.borrow())?)
            }
            Value::Map(entries) => {
                let (keys, values): (Vec<_>, Vec<_>) = entries.borrow().iter().cloned().unzip();
                Value::map(keys.into_iter().zip(copy_all(&values)?).collect())
            }
            Value::Text(text) => self.new_text(text.borrow().clone())?,
            Value::Some(inner) => Value::Some(self.deep_copy(inner)?.into()),
            other => other.clone(),
        })
    }

    pub(super) fn equal(&mut self, left: &Value, right: &Value) -> Outcome<bool> {
        let _depth = self.descend()?;
        Ok(match (left.plain(), right.plain()) {
            (Value::Pending(left), Value::Pending(right)) => match (&**left, &**right) {
                (Pending::Default, Pending::Default) => true,
                _ => return Err(cannot("a comparison of values of unknown type")),
            },
            (pending @ Value::Pending(_), known) | (known, pending @ Value::Pending(_)) => {
                let settled = self.settle_like(pending, known)?;
                self.equal(&settled, known)?
            }
            (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Float(left), Value::Float(right)) => left == right,
            (Value::Text(left), Value::Text(right)) => left == right,
            (Value::Duration(left), Value::Duration(right)) => left == right,
            (Value::Some(left), Value::Some(right)) | (Value::Ok(left), Value::Ok(right)) => self.equal(left, right)?,
            (Value::List(left), Value::List(right)) => self.all_equal(left, right)?,
            (Value::Record(left), Value::Record(right)) => {
                left.variant == right.variant && self.all_equal(&left.fields, &right.fields)?
            }
            (Value::Map(left), Value::Map(right)) => self.equal_maps(left, right)?,
            _ => false,
        })
    }

    fn all_equal(&mut self, left: &RefCell<Vec<Value>>, right: &RefCell<Vec<Value>>) -> Outcome<bool> {
        let (left, right) = (left.borrow().clone(), right.borrow().clone());
        let same_length = left.len() == right.len();
        left.iter().zip(&right).try_fold(same_length, |same, (left, right)| Ok(same && self.equal(left, right)?))
    }

    fn equal_maps(&mut self, left: &Entries, right: &Entries) -> Outcome<bool> {
        let entries = left.borrow().clone();
        let same_length = entries.len() == right.borrow().len();
        entries.iter().try_fold(same_length, |same, (key, value)| match self.get(right, key)? {
            Some(other) if same => self.equal(value, &other),
            _ => Ok(false),
        })
    }
}
