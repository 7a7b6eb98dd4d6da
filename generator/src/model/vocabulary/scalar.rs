//! Scalar types.

use crdsmith_schemas::JsonType;

/// A type without fields or elements. Two Rust types are the same scalar if they decode the same values.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Scalar {
    Boolean,
    Integer(Integer),
    Number(Float),
    String,
    Char,
    /// Kubernetes' `IntOrString`, whose integers have 32 bits.
    IntOrString,
    /// An integer of any size, or a string.
    AnyIntOrString,
    Quantity,
    /// A `Quantity` of k8s-openapi before 0.26, which cannot decode a number.
    StringQuantity,
    /// An RFC 3339 time with a zone: `Time`, `MicroTime`, chrono's `DateTime`, jiff's `Timestamp`.
    Timestamp,
    Date,
    /// A date and time without a zone.
    LocalDateTime,
    TimeOfDay,
    /// A duration in Go's spelling, such as `1h30m`.
    Duration,
    Uuid,
    Url,
    Ip,
    Ipv4,
    Ipv6,
    SocketAddress,
    /// Bytes in Base64.
    Bytes,
}

impl Scalar {
    /// Returns the `type` keyword; `None` for a scalar that is an integer or a string.
    pub fn json_type(self) -> Option<JsonType> {
        match self {
            Self::Boolean => Some(JsonType::Boolean),
            Self::Integer(_) => Some(JsonType::Integer),
            Self::Number(_) => Some(JsonType::Number),
            Self::IntOrString | Self::AnyIntOrString | Self::Quantity => None,
            _ => Some(JsonType::String),
        }
    }
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Integer {
    /// An integer from a schema, which has its own format and bounds.
    Unsized,
    Sized {
        bits: u8,
        signed: bool,
        non_zero: bool,
    },
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Float {
    /// A number from a schema, which has its own format.
    Unsized,
    Single,
    Double,
}
