//! The static types of expressions.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// The type is known only at run time.
    Dyn,
    /// The expression has an error that is already reported. This type fits anywhere, so that one mistake gives one
    /// message.
    Error,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    Ip,
    Cidr,
    Url,
    Quantity,
    Semver,
    Format,
    /// Each object node of a schema is a distinct type, named by its path from `self`.
    Object(Arc<str>),
    Generic(Generic, Arc<[Type]>),
    /// A type yet to be inferred.
    Unknown(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Generic {
    List,
    Map,
    Optional,
    Type,
}

impl Generic {
    pub fn runtime_name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Map => "map",
            Self::Optional => "optional_type",
            Self::Type => "type",
        }
    }
}

const SIMPLE: [(&str, Type); 18] = [
    ("dyn", Type::Dyn),
    ("null", Type::Null),
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("uint", Type::Uint),
    ("double", Type::Double),
    ("string", Type::String),
    ("bytes", Type::Bytes),
    ("duration", Type::Duration),
    ("timestamp", Type::Timestamp),
    ("IP", Type::Ip),
    ("CIDR", Type::Cidr),
    ("URL", Type::Url),
    ("Quantity", Type::Quantity),
    ("Semver", Type::Semver),
    ("Format", Type::Format),
    ("A", Type::Unknown(0)),
    ("B", Type::Unknown(1)),
];

const GENERIC: [(&str, Generic); 4] =
    [("list", Generic::List), ("map", Generic::Map), ("optional", Generic::Optional), ("type", Generic::Type)];

impl Type {
    pub fn list(item: Self) -> Self {
        Self::Generic(Generic::List, [item].into())
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Generic(Generic::Map, [key, value].into())
    }

    pub fn optional(value: Self) -> Self {
        Self::Generic(Generic::Optional, [value].into())
    }

    /// Returns the parameters of this type, if it is a `generic`.
    pub fn parameters(&self, generic: Generic) -> Option<&[Self]> {
        match self {
            Self::Generic(own, parameters) if *own == generic => Some(parameters),
            _ => None,
        }
    }

    pub fn first_parameter(&self) -> Option<&Self> {
        match self {
            Self::Generic(_, parameters) => parameters.first(),
            _ => None,
        }
    }

    pub fn is(&self, generic: Generic) -> bool {
        self.parameters(generic).is_some()
    }

    pub fn inside_optional(&self) -> Option<&Self> {
        self.parameters(Generic::Optional)?.first()
    }

    /// Returns whether the type could turn out to be any other.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Dyn | Self::Error | Self::Unknown(_))
    }

    /// Returns whether the type can be compared with `null`.
    pub fn admits_null(&self) -> bool {
        match self {
            Self::Bool | Self::Int | Self::Uint | Self::Double | Self::String | Self::Bytes => false,
            Self::Generic(generic, _) => *generic == Generic::Optional,
            _ => true,
        }
    }

    /// Returns the name that `type()` gives to values of this type.
    pub fn runtime_name(&self) -> &'static str {
        match self {
            Self::Dyn | Self::Error | Self::Unknown(_) => "dyn",
            Self::Null => "null_type",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "google.protobuf.Duration",
            Self::Timestamp => "google.protobuf.Timestamp",
            Self::Ip => "net.IP",
            Self::Cidr => "net.CIDR",
            Self::Url => "kubernetes.URL",
            Self::Quantity => "kubernetes.Quantity",
            Self::Semver => "kubernetes.Semver",
            Self::Format => "kubernetes.NamedFormat",
            Self::Object(_) => "map",
            Self::Generic(generic, _) => generic.runtime_name(),
        }
    }

    /// Returns the type that a rule can write as `name`.
    pub fn named(name: &str) -> Option<Self> {
        let nameable = "null bool int uint double string bytes duration timestamp IP CIDR list<dyn> map<dyn,dyn> \
                        optional<dyn> type<dyn>";
        Self::read_list(nameable).into_iter().find(|ty| ty.runtime_name() == name)
    }

    /// Reads the notation of the function table, such as `map<A, list<string>>, int`.
    pub fn read_list(text: &str) -> Vec<Self> {
        let mut words = text.split(['<', '>', ',', ' ']).filter(|word| !word.is_empty());
        std::iter::from_fn(|| Self::read(&mut words)).collect()
    }

    fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let word = words.next()?;
        if let Some((_, generic)) = GENERIC.into_iter().find(|(name, _)| *name == word) {
            let count = if generic == Generic::Map { 2 } else { 1 };
            return Some(Self::Generic(generic, (0..count).map(|_| Self::read(words)).collect::<Option<_>>()?));
        }
        Some(SIMPLE.into_iter().find(|(name, _)| *name == word).expect("the table names only these types").1)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(path) => write!(f, "object<{path}>"),
            Self::Generic(generic, parameters) => {
                let name = GENERIC.into_iter().find(|(_, known)| known == generic).map_or("", |(name, _)| name);
                write!(f, "{name}<{}>", listed(parameters))
            }
            simple => f.write_str(SIMPLE.into_iter().find(|(_, ty)| ty == simple).map_or("dyn", |(name, _)| name)),
        }
    }
}

pub(super) fn listed(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}
