//! Values at run time. They borrow from the object and from the rule.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use super::{List, Map};
use crate::cel::library::{Cidr, NamedFormat, Quantity, Timestamp};
use crate::cel::types::{Generic, Type};
use crate::go_text;
use crate::go_url::Url;

pub(in crate::cel) type Outcome<'a> = Result<Value<'a>, Fault>;

/// An error at run time, in the server's words.
#[derive(Clone, Debug)]
pub(in crate::cel) struct Fault {
    message: Cow<'static, str>,
    /// It ends the evaluation: not even `|| true` gets past it.
    pub is_fatal: bool,
}

impl Fault {
    pub const NO_OVERLOAD: Self = Self { message: Cow::Borrowed("no such overload"), is_fatal: false };
    pub const OVER_LIMIT: Self =
        Self { message: Cow::Borrowed("operation cancelled: actual cost limit exceeded"), is_fatal: true };

    pub fn new(message: impl Into<Cow<'static, str>>) -> Self {
        Self { message: message.into(), is_fatal: false }
    }

    pub fn fatal(message: String) -> Self {
        Self { message: message.into(), is_fatal: true }
    }

    pub fn message_bytes(&self) -> usize {
        self.message.len()
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[derive(Clone)]
pub(in crate::cel) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text<'a>),
    Bytes(Rc<[u8]>),
    /// In nanoseconds.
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
    Untyped(&'a serde_json::Value),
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
        pub fn $name(&self) -> Result<&$content, Fault> {
            match self {
                Self::$variant(content) => Ok(content),
                _ => Err(Fault::NO_OVERLOAD),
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

    /// The length that `size()` gives, and that costs follow from.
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

    /// The bytes of the lists and maps that a rule built in it, if each shared part were a copy.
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

    /// Whether this may be passed as a `ty`. A list is judged by its first item.
    pub fn fits(&self, ty: &Type) -> bool {
        match (self, ty.parameters(Generic::List)) {
            (Self::List(list), Some([item])) => {
                item.is_open() || list.get(0).is_none_or(|first| first.is_ok_and(|first| first.fits(item)))
            }
            _ => ty.is_open() || self.type_name() == ty.runtime_name(),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool, Fault> {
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

    pub fn compare(&self, other: &Self) -> Result<Ordering, Fault> {
        Ok(match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Int(left), Self::Int(right)) | (Self::Duration(left), Self::Duration(right)) => left.cmp(right),
            (Self::Uint(left), Self::Uint(right)) => left.cmp(right),
            (Self::Int(left), Self::Uint(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Self::Uint(left), Self::Int(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Self::String(left), Self::String(right)) => (**left).cmp(right),
            (Self::Bytes(left), Self::Bytes(right)) => left.cmp(right),
            (Self::Timestamp(left), Self::Timestamp(right)) => left.nanoseconds().cmp(&right.nanoseconds()),
            _ => self.number()?.partial_cmp(&other.number()?).ok_or(Fault::new("NaN values cannot be ordered"))?,
        })
    }

    /// Any number, as a double.
    pub fn number(&self) -> Result<f64, Fault> {
        match *self {
            Self::Int(number) => Ok(number as f64),
            Self::Uint(number) => Ok(number as f64),
            Self::Double(number) => Ok(number),
            _ => Err(Fault::NO_OVERLOAD),
        }
    }
}

/// As a key or an index appears in a message.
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
