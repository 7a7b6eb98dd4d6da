/// A value without parts, by what can decode it.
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
    /// Base64.
    Bytes,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Integer {
    /// From a schema, which states its own format and bounds.
    Unsized,
    Sized {
        bits: u8,
        signed: bool,
        non_zero: bool,
    },
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Float {
    /// From a schema, which states its own format.
    Unsized,
    Single,
    Double,
}
