//! Says how the remaining types of known libraries are serialized: those that resolve to [`Ty::Library`].

use serde_json::{Value, json};

use crate::input::rust::names::LibraryPath;
use crate::input::rust::types::{Ty, primitive};
use crate::model::declared::Sequence;
use crate::model::{Float, Scalar};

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

/// Returns the schema of a library type that has no equivalent type.
pub fn known_schema(path: &LibraryPath) -> Option<Value> {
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
        ("rust_decimal", "Decimal") | ("bigdecimal", "BigDecimal") => {
            json!({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?$"})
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
