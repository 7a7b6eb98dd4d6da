//! Maps the types of the known libraries to [`Ty`].

use std::rc::Rc;

use super::Ty;
use crate::input::rust::names::LibraryPath;
use crate::model::declared::{Pointer, Sequence};
use crate::model::{Float, Integer, Scalar};

pub fn ty(path: &LibraryPath, arguments: Vec<Ty>) -> Ty {
    let argument = |index: usize| Rc::new(arguments.get(index).cloned().unwrap_or(Ty::Unknown));
    match (path.library, path.name()) {
        ("std", name) if let Some(primitive) = primitive(name) => primitive,
        ("std", "Option") => Ty::Option(argument(0)),
        ("std", "Box") => Ty::Pointer(Pointer::Box, argument(0)),
        ("std", "Arc" | "Rc") => Ty::Pointer(Pointer::Shared, argument(0)),
        ("std", "Cow") => Ty::Pointer(Pointer::Cow, argument(0)),
        ("std", "Vec") => Ty::Sequence(Sequence::Vec, argument(0)),
        ("std", "VecDeque" | "LinkedList") => Ty::Sequence(Sequence::OtherList, argument(0)),
        ("std", "BTreeSet" | "HashSet") | ("indexmap", "IndexSet") | ("hashbrown", "HashSet") | ("schemars", "Set") => {
            Ty::Sequence(Sequence::Set, argument(0))
        }
        ("std", "BTreeMap" | "HashMap") | ("indexmap", "IndexMap") | ("hashbrown", "HashMap") | ("schemars", "Map") => {
            Ty::Map(argument(0), argument(1))
        }
        ("std", "PhantomData") => Ty::Tuple(Rc::default()),
        ("std", "NonZero") if let Ty::Scalar(Scalar::Integer(Integer::Sized { bits, signed, .. })) = *argument(0) => {
            Ty::Scalar(Scalar::Integer(Integer::Sized { bits, signed, non_zero: true }))
        }
        ("serde_json" | "serde_yaml", "Value" | "RawValue") => Ty::AnyValue,
        ("serde_json", "Map") | ("serde_yaml", "Mapping") => Ty::AnyObject,
        (library, name) => {
            scalar(library, name).map_or_else(|| Ty::Library(path.clone(), arguments.into()), Ty::Scalar)
        }
    }
}

pub fn primitive(name: &str) -> Option<Ty> {
    Some(Ty::Scalar(match name {
        "bool" => Scalar::Boolean,
        "char" => Scalar::Char,
        "str" => Scalar::String,
        "f32" => Scalar::Number(Float::Single),
        "f64" => Scalar::Number(Float::Double),
        _ => integer(name, false)?,
    }))
}

/// The server keeps no integer beyond 64 bits, so the wider types count as those of 64.
fn integer(name: &str, non_zero: bool) -> Option<Scalar> {
    let bits = match name.strip_prefix(['i', 'u'])? {
        "8" => 8,
        "16" => 16,
        "32" => 32,
        "64" | "128" | "size" => 64,
        _ => return None,
    };
    Some(Scalar::Integer(Integer::Sized { bits, signed: name.starts_with('i'), non_zero }))
}

fn scalar(library: &str, name: &str) -> Option<Scalar> {
    Some(match (library, name) {
        ("std", "String" | "PathBuf" | "Path") => Scalar::String,
        ("camino", "Utf8PathBuf" | "Utf8Path") | ("smol_str", "SmolStr") | ("compact_str", "CompactString") => {
            Scalar::String
        }
        ("std", "IpAddr") => Scalar::Ip,
        ("std", "Ipv4Addr") => Scalar::Ipv4,
        ("std", "Ipv6Addr") => Scalar::Ipv6,
        ("std", "SocketAddr" | "SocketAddrV4" | "SocketAddrV6") => Scalar::SocketAddress,
        ("std", name) => integer(&name.strip_prefix("NonZero")?.to_lowercase(), true)?,
        ("chrono", "DateTime") | ("jiff", "Timestamp") => Scalar::Timestamp,
        ("chrono", "NaiveDate") | ("jiff", "Date") => Scalar::Date,
        ("chrono", "NaiveDateTime") | ("jiff", "DateTime") => Scalar::LocalDateTime,
        ("chrono", "NaiveTime") | ("jiff", "Time") => Scalar::TimeOfDay,
        ("kube", "Duration") => Scalar::Duration,
        ("url", "Url") => Scalar::Url,
        ("uuid", "Uuid") => Scalar::Uuid,
        _ => return None,
    })
}
