//! Says how the remaining types of known libraries are serialized: those that resolve to [`Ty::Library`].

use serde_json::{Value, json};

use crate::input::rust::eval::SPLICE_KEY;
use crate::input::rust::names::LibraryPath;
use crate::input::rust::types::{ENCODINGS, Ty, Types, primitive};
use crate::model::declared::Sequence;
use crate::model::{Constraints, Float, Scalar};

const DECIMAL: &str = r"-?[0-9]+(\.[0-9]+)?";

/// Returns a type that is serialized in the same way.
pub fn equivalent_type(path: &LibraryPath, arguments: &[Ty]) -> Option<Ty> {
    let list_of = |item: &Ty| Ty::Sequence(Sequence::Vec, item.clone().into());
    Some(match (path.library, path.name(), arguments.first().map(Ty::without_names)) {
        ("std", "Cell" | "RefCell" | "Mutex" | "RwLock" | "Wrapping" | "Saturating" | "Reverse", Some(inner))
        | ("ordered_float" | "parking_lot", _, Some(inner)) => inner,
        ("std", "BinaryHeap", Some(item)) | ("arrayvec", "ArrayVec", Some(item)) => list_of(&item),
        ("smallvec", "SmallVec", Some(Ty::Sequence(_, item))) => list_of(&item),
        ("bytes", "Bytes" | "BytesMut", _) => list_of(&primitive("u8")?),
        ("std", name, _) => primitive(&name.strip_prefix("Atomic")?.to_lowercase())?,
        ("serde_json", "Number", _) => Ty::Scalar(Scalar::Number(Float::Unsized)),
        ("arrayvec", "ArrayString", _)
        | ("semver", "VersionReq", _)
        | ("ipnet", ..)
        | ("jiff", "Zoned" | "Span" | "SignedDuration", _) => Ty::Scalar(Scalar::String),
        _ => return None,
    })
}

/// Returns the schema of a library type that no equivalent type describes in full. It can splice in the `arguments`.
pub fn known_schema(path: &LibraryPath, arguments: &[Ty], types: &Types<'_>) -> Option<Value> {
    let has_feature =
        |name| path.package.is_some_and(|id| types.program.workspace.packages[id].features.contains(name));
    let text = |pattern: &str| json!({"type": "string", "pattern": format!("^{pattern}$")});
    let span_of_time = |seconds: &str, nanoseconds: &str| {
        json!({
            "type": "object",
            "required": [seconds, nanoseconds],
            "properties": {
                seconds: {"type": "integer", "format": "int64", "minimum": 0},
                nanoseconds: {"type": "integer", "format": "int64", "minimum": 0, "maximum": u32::MAX},
            },
        })
    };
    Some(match (path.library, path.name()) {
        ("std", "Duration") => span_of_time("secs", "nanos"),
        ("std", "SystemTime") => span_of_time("secs_since_epoch", "nanos_since_epoch"),
        ("chrono", "Weekday") => json!({"type": "string", "enum": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]}),
        ("arrayvec", "ArrayVec") if let [_, Ty::Const(capacity)] = arguments => {
            json!({"type": "array", "items": {SPLICE_KEY: 0}, "maxItems": u64::try_from(*capacity).ok()})
        }
        ("rust_decimal", "Decimal") if has_feature("serde-float") => json!({"type": "number", "format": "double"}),
        ("rust_decimal", "Decimal") | (ENCODINGS, "DecimalString") => text(DECIMAL),
        // It writes an exponent in place of many zeros.
        ("bigdecimal", "BigDecimal") => text(&format!("{DECIMAL}([eE][+-]?[0-9]+)?")),
        (ENCODINGS, "Hex") => text("([0-9a-fA-F]{2})*"),
        (ENCODINGS, "Base64") => text(&base64("[A-Za-z0-9+/]")),
        (ENCODINGS, "Base64Url") => text(&base64("[A-Za-z0-9_-]")),
        (ENCODINGS, "Bit") => json!({"type": "integer", "minimum": 0, "maximum": 1}),
        (ENCODINGS, "IntegerOrText") if let [Ty::Scalar(integer)] = arguments => {
            let Constraints { minimum, maximum, .. } = integer.implied();
            let [minimum, maximum] = [minimum, maximum].map(|bound| bound.map(|bound| bound.value));
            json!({"x-kubernetes-int-or-string": true, "minimum": minimum, "maximum": maximum})
        }
        ("semver", "Version") => {
            let (number, word) = ("(0|[1-9][0-9]*)", "[0-9A-Za-z-]+");
            let prerelease = format!("({number}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)");
            let pattern =
                format!(r"^{number}\.{number}\.{number}(-{prerelease}(\.{prerelease})*)?(\+{word}(\.{word})*)?$");
            json!({"type": "string", "pattern": pattern})
        }
        ("schemars", "Schema" | "RootSchema" | "SchemaObject") | ("kube", "DynamicObject") => {
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
        }
        _ => return None,
    })
}

/// Returns the pattern of Base64 with these digits, with or without padding, and with no stray bits in the last digit.
fn base64(digit: &str) -> String {
    format!("({digit}{{4}})*({digit}[AQgw](==)?|{digit}{{2}}[AEIMQUYcgkosw048]=?)?")
}
