//! The constraints that reject the values that a scalar's Rust type cannot decode.
//!
//! The patterns mean the same to Go, Rust and JavaScript. Formats alone are too loose: `ipv4` lets `010.0.0.1` pass.

use crdsmith_schemas::Schema;

use super::{Bound, Constraints, Float, Integer, Scalar};

/// The pattern that Kubernetes' own CRDs give a quantity.
pub const QUANTITY_PATTERN: &str = concat!(
    r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))",
    r"(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$",
);

/// A valid calendar date, for the scalars that have no format to check it.
const DAY: &str = concat!(
    "([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
    "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)",
);
const TIME_OF_DAY: &str = r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?";
const TIMESTAMP: &str = r"[0-9-]{10}[Tt][0-9:]{8}(\.[0-9]{1,9})?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])";
const DURATION: &str = r"[-+]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)";
const UUID: &str = "([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{32})";
const URL: &str = "[A-Za-z][A-Za-z0-9+.-]*:.*";
const IPV4: &str = r"((25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])\.){3}(25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])";
const PORT: &str = "(6553[0-5]|655[0-2][0-9]|65[0-4][0-9]{2}|6[0-4][0-9]{3}|[1-5]?[0-9]{1,4})";
/// Padded Base64 with no stray bits in the last digit. The format `byte` would refuse the empty string.
const BASE64: &str = "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?";

impl Scalar {
    /// Returns the format, bounds and pattern that reject what the Rust type cannot decode.
    pub fn implied(self) -> Constraints {
        let none = Constraints::default;
        let format = |name: &str| Constraints { format: Some(name.into()), ..none() };
        let anchored = |pattern: &str| vec![format!("^{pattern}$")];
        match self {
            Self::Boolean | Self::String | Self::AnyIntOrString => none(),
            Self::Integer(Integer::Unsized) | Self::Number(Float::Unsized) => none(),
            Self::Integer(Integer::Sized { bits, signed, non_zero }) => integer(bits, signed, non_zero),
            Self::Number(Float::Single) => format("float"),
            Self::Number(Float::Double) => format("double"),
            Self::Char => Constraints { min_length: Some(1), max_length: Some(1), ..none() },
            Self::IntOrString => Constraints { format: None, ..integer(32, true, false) },
            Self::Quantity | Self::StringQuantity => Constraints { patterns: vec![QUANTITY_PATTERN.into()], ..none() },
            Self::Timestamp => Constraints { patterns: anchored(TIMESTAMP), ..format("date-time") },
            Self::Date => format("date"),
            Self::LocalDateTime => Constraints { patterns: anchored(&format!("{DAY}T{TIME_OF_DAY}")), ..none() },
            Self::TimeOfDay => Constraints { patterns: anchored(TIME_OF_DAY), ..none() },
            Self::Duration => Constraints { patterns: anchored(DURATION), ..none() },
            Self::Uuid => Constraints { patterns: anchored(UUID), ..format("uuid") },
            Self::Url => Constraints { patterns: anchored(URL), ..format("uri") },
            Self::Ip => Constraints { patterns: anchored(&format!("({IPV4}|{})", ipv6())), ..none() },
            Self::Ipv4 => Constraints { patterns: anchored(IPV4), ..format("ipv4") },
            Self::Ipv6 => Constraints { patterns: anchored(&ipv6()), ..format("ipv6") },
            Self::SocketAddress => Constraints {
                patterns: anchored(&format!(r"({IPV4}|\[{}(%[0-9]{{1,9}})?\]):{PORT}", ipv6())),
                ..none()
            },
            Self::Bytes => Constraints { patterns: anchored(BASE64), ..none() },
        }
    }
}

/// Returns the range of an integer type. The server holds bounds as floats and breaks near 2^63, so those are left out.
fn integer(bits: u8, signed: bool, non_zero: bool) -> Constraints {
    let magnitude = bits - u8::from(signed);
    let limit = (magnitude < 63).then(|| 1_i64 << magnitude);
    let zero = Schema { values: Some(vec![0.into()]), ..Schema::default() };
    let not_zero = Schema { not: Some(Box::new(zero)), ..Schema::default() };
    Constraints {
        format: Some(if magnitude < 32 { "int32" } else { "int64" }.into()),
        minimum: if signed { limit.map(|limit| -limit) } else { Some(non_zero.into()) }.map(Bound::inclusive),
        maximum: limit.map(|limit| Bound::inclusive(limit - 1)),
        junctors: Vec::from_iter((signed && non_zero).then_some(not_zero)),
        ..Constraints::default()
    }
}

/// Follows RFC 3986: eight groups, where `::` can replace one or more, and an IPv4 address the last two.
fn ipv6() -> String {
    const GROUP: &str = "[0-9a-fA-F]{1,4}";
    let up_to = |groups: usize| match groups {
        0 => String::new(),
        _ => format!("({GROUP}(:{GROUP}){{0,{}}})?", groups - 1),
    };
    let heads: Vec<_> = (0..=5).map(|before| format!("{}::({GROUP}:){{{}}}", up_to(before), 5 - before)).collect();
    format!("((({GROUP}:){{6}}|{})({GROUP}:{GROUP}|{IPV4})|{}::{GROUP}|{}::)", heads.join("|"), up_to(6), up_to(7))
}
