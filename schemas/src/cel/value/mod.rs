//! Values at run time. They borrow from the object and from the rule.

mod error;
mod list;
mod map;
mod network;
mod quantity;
mod time;

use std::cmp::Ordering;
use std::fmt;
use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value as Json;

pub(super) use self::error::EvalError;
pub(super) use self::list::List;
pub(super) use self::map::{Key, Map};
pub(super) use self::network::{Cidr, parse_ip};
pub(super) use self::quantity::Quantity;
pub(crate) use self::quantity::quantity_error;
pub(super) use self::time::Timestamp;
use super::shape::{Form, Shape};
use super::types::{Generic, Type};
use crate::go_url::Url;
use crate::release::Server;
use crate::{go_text, go_time};

pub(in crate::cel) type EvalResult<'a> = Result<Value<'a>, EvalError>;

#[derive(Clone)]
pub(in crate::cel) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text<'a>),
    Bytes(Rc<[u8]>),
    /// A duration in nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<Rc<Self>>),
    Type(&'static str),
    Ip(IpAddr),
    Cidr(Cidr),
    Url(Rc<Url>),
    Quantity(Rc<Quantity>),
    Semver(Rc<semver::Version>),
    Format(&'static NamedFormat),
    /// Data under a schema with no type. It can only be compared.
    Untyped(&'a Json),
}

/// One of the formats of `format.named()`.
pub(in crate::cel) struct NamedFormat {
    pub name: &'static str,
    /// The server charges for a check as if it matched a pattern of this length.
    pub pattern_size: u64,
    /// Returns the server's messages on a string; none if the string is valid.
    pub validate: fn(&str, &Server) -> Vec<String>,
}

#[derive(Clone)]
pub(in crate::cel) enum Text<'a> {
    Borrowed(&'a str),
    Built(Rc<str>),
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Built(text) => text,
        }
    }
}

/// Declares methods that take the content out of one variant.
macro_rules! accessors {
    ($($name:ident: $variant:ident -> $content:ty,)*) => {$(
        pub fn $name(&self) -> Result<&$content, EvalError> {
            match self {
                Self::$variant(content) => Ok(content),
                _ => Err(EvalError::NO_OVERLOAD),
            }
        }
    )*};
}

impl<'a> Value<'a> {
    accessors! {
        bool: Bool -> bool,
        int: Int -> i64,
        text: String -> str,
        bytes: Bytes -> [u8],
        duration: Duration -> i64,
        timestamp: Timestamp -> Timestamp,
        list: List -> List<'a>,
        map: Map -> Map<'a>,
        optional: Optional -> Option<Rc<Self>>,
        ip: Ip -> IpAddr,
        cidr: Cidr -> Cidr,
        url: Url -> Url,
        quantity: Quantity -> Quantity,
        semver: Semver -> semver::Version,
        format: Format -> NamedFormat,
    }

    pub fn string(text: impl Into<Rc<str>>) -> Self {
        Self::String(Text::Built(text.into()))
    }

    pub fn strings(texts: impl IntoIterator<Item = impl Into<Rc<str>>>) -> Self {
        texts.into_iter().map(Self::string).collect::<Vec<_>>().into()
    }

    /// Returns the length that `size()` gives, on which costs depend.
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::String(text) => Some(text.chars().count()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(list) => Some(list.len()),
            Self::Map(map) => Some(map.len()),
            Self::Ip(ip) => Some(if ip.is_ipv4() { 4 } else { 16 }),
            Self::Cidr(cidr) => Some(cidr.prefix_length.div_ceil(8) as usize),
            _ => None,
        }
    }

    /// Returns the bytes of the value and of the lists and maps that a rule built in it. A shared part counts at each
    /// use.
    pub fn weight(&self) -> usize {
        let inside = match self {
            Self::List(list) => list.weight,
            Self::Map(Map::Built(_, weight)) => *weight,
            Self::Optional(Some(inside)) => inside.weight(),
            _ => 0,
        };
        size_of::<Self>() + inside
    }

    pub fn type_name(&self) -> &'static str {
        let ty = match self {
            Self::Null => Type::Null,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Uint(_) => Type::Uint,
            Self::Double(_) => Type::Double,
            Self::String(_) => Type::String,
            Self::Bytes(_) => Type::Bytes,
            Self::Duration(_) => Type::Duration,
            Self::Timestamp(_) => Type::Timestamp,
            Self::Ip(_) => Type::Ip,
            Self::Cidr(_) => Type::Cidr,
            Self::Url(_) => Type::Url,
            Self::Quantity(_) => Type::Quantity,
            Self::Semver(_) => Type::Semver,
            Self::Format(_) => Type::Format,
            Self::Untyped(_) => Type::Dyn,
            Self::List(_) => return Generic::List.runtime_name(),
            Self::Map(_) => return Generic::Map.runtime_name(),
            Self::Optional(_) => return Generic::Optional.runtime_name(),
            Self::Type(_) => return Generic::Type.runtime_name(),
        };
        ty.runtime_name()
    }

    /// Returns whether the value may be passed as a `ty`. A list is judged by its first item.
    pub fn fits(&self, ty: &Type) -> bool {
        match (self, ty.parameters(Generic::List)) {
            (Self::List(list), Some([item])) => {
                item.is_open() || list.get(0).is_none_or(|first| first.is_ok_and(|first| first.fits(item)))
            }
            _ => ty.is_open() || self.type_name() == ty.runtime_name(),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool, EvalError> {
        Ok(match (self, other) {
            (Self::Null, _) | (_, Self::Null) => matches!((self, other), (Self::Null, Self::Null)),
            (Self::List(list), _) => list.equals(other)?,
            (Self::Map(map), _) => map.equals(other)?,
            (Self::Optional(Some(left)), Self::Optional(Some(right))) => left.equals(right)?,
            (Self::Optional(None), Self::Optional(None)) => true,
            (Self::Type(left), Self::Type(right)) => left == right,
            (Self::Untyped(left), Self::Untyped(right)) => left == right,
            (Self::Ip(ip), _) => ip == other.ip()?,
            (Self::Cidr(cidr), _) => cidr == other.cidr()?,
            (Self::Url(url), _) => **url == *other.url()?,
            (Self::Quantity(quantity), _) => quantity.equals(other.quantity()?)?,
            (Self::Semver(version), _) => version.cmp_precedence(other.semver()?).is_eq(),
            (Self::Format(format), _) => format.name == other.format()?.name,
            _ => self.compare(other).is_ok_and(Ordering::is_eq),
        })
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering, EvalError> {
        Ok(match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Int(left), Self::Int(right)) | (Self::Duration(left), Self::Duration(right)) => left.cmp(right),
            (Self::Uint(left), Self::Uint(right)) => left.cmp(right),
            (Self::Int(left), Self::Uint(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Self::Uint(left), Self::Int(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Self::String(left), Self::String(right)) => (**left).cmp(right),
            (Self::Bytes(left), Self::Bytes(right)) => left.cmp(right),
            (Self::Timestamp(left), Self::Timestamp(right)) => left.nanoseconds().cmp(&right.nanoseconds()),
            _ => self.number()?.partial_cmp(&other.number()?).ok_or(EvalError::new("NaN values cannot be ordered"))?,
        })
    }

    /// Converts any number to a double.
    pub fn number(&self) -> Result<f64, EvalError> {
        match *self {
            Self::Int(number) => Ok(number as f64),
            Self::Uint(number) => Ok(number as f64),
            Self::Double(number) => Ok(number),
            _ => Err(EvalError::NO_OVERLOAD),
        }
    }
}

/// Formats a key or an index for a message.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Uint(number) => write!(f, "{number}"),
            Self::Double(f64::INFINITY) => f.write_str("+Inf"),
            Self::Double(f64::NEG_INFINITY) => f.write_str("-Inf"),
            Self::Double(number) => f.write_str(&go_text::float(*number)),
            Self::String(text) => f.write_str(text),
            other => f.write_str(other.type_name()),
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(Text::Borrowed(text))
    }
}

impl From<Option<Self>> for Value<'_> {
    fn from(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }
}

impl From<Vec<Self>> for Value<'_> {
    fn from(items: Vec<Self>) -> Self {
        Self::List(List::built(items))
    }
}

/// The server validates `format: byte` with the standard alphabet, but decodes it for rules with the one for URLs.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// Converts `json` to a value of the type that `shape` gives it. Without a shape the value is plain JSON.
pub(in crate::cel) fn read<'a>(json: &'a Json, shape: Option<Shape<'a>>) -> EvalResult<'a> {
    let form = shape.map(Shape::form);
    Ok(match (json, form) {
        (Json::Null, _) if shape.is_none_or(|shape| shape.schema.nullable) => Value::Null,
        (Json::Null, _) => return Err(EvalError::new("invalid data, got null for schema with nullable=false")),
        (_, Some(Form::Untyped)) => Value::Untyped(json),
        (Json::Bool(truth), None | Some(Form::Bool)) => Value::Bool(*truth),
        (Json::Number(number), None | Some(Form::Int | Form::IntOrString)) if let Some(whole) = number.as_i64() => {
            Value::Int(whole)
        }
        (Json::Number(number), None | Some(Form::Double)) => Value::Double(number.as_f64().unwrap_or_default()),
        (Json::String(text), None | Some(Form::String | Form::IntOrString)) => text.as_str().into(),
        (Json::String(text), Some(form @ (Form::Bytes | Form::Duration | Form::Date | Form::DateTime))) => {
            formatted(text, form)?
        }
        (Json::Array(items), None | Some(Form::List(_))) => Value::List(List::data(items, shape)),
        (Json::Object(entries), None | Some(Form::Map(_) | Form::Object)) => Value::Map(Map::Data(entries, shape)),
        _ => return Err(mismatch(json, form)),
    })
}

fn formatted<'a>(text: &str, form: Form<'_>) -> EvalResult<'a> {
    let timestamp = |time: Option<go_time::Time>| time.map(Timestamp::from).map(Value::Timestamp);
    let (what, value) = match form {
        Form::Duration => ("duration", go_time::loose_duration(text).map(Value::Duration)),
        Form::Date => ("date", timestamp(go_time::date(text))),
        Form::DateTime => ("date-time", timestamp(go_time::loose_date_time(text))),
        _ => {
            let bytes = BASE64.decode(text.replace(['\r', '\n'], "")).ok();
            ("byte", bytes.map(|bytes| Value::Bytes(bytes.into())))
        }
    };
    let noun = if matches!(form, Form::Duration) { "" } else { " formatted string" };
    value.ok_or_else(|| EvalError::new(format!("Invalid {what}{noun} {text}: unable to parse {text} as {what}")))
}

fn mismatch(json: &Json, form: Option<Form<'_>>) -> EvalError {
    let found = go_text::type_name(json);
    let expected = match form {
        Some(Form::IntOrString) => "XIntOrString value to be either a string or integer".into(),
        Some(Form::Map(_) | Form::Object) => "a map for the provided schema with type=object".into(),
        Some(Form::List(_)) => "an array for the provided schema with type=array".into(),
        Some(Form::Bool) => format!("bool, got {found}"),
        Some(Form::Int) => format!("int, got {found}"),
        Some(Form::Double) => format!("float, got {found}"),
        _ => format!("string, got {found}"),
    };
    EvalError::new(format!("invalid data, expected {expected}"))
}

/// Stops at the first item that fails `test` or cannot be tested.
pub(in crate::cel) fn all<T>(
    items: impl IntoIterator<Item = T>,
    test: impl FnMut(T) -> Result<bool, EvalError>,
) -> Result<bool, EvalError> {
    items.into_iter().map(test).find(|verdict| !matches!(verdict, Ok(true))).unwrap_or(Ok(true))
}
