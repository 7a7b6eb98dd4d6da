//! Lists the defaults of library types, and reads those that attributes give to derives.

use syn::{Attribute, Expr, Meta};

use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::value::Value;
use crate::input::rust::syntax::{self, AttributeEntry, EntryValue, entries, named};
use crate::input::rust::types::{Ty, Types};
use crate::model::Scalar;
use crate::model::declared::Sequence;

pub const EPOCH: &str = "1970-01-01T00:00:00Z";

/// Returns the default of a primitive or a library type; `None` if the type is unknown, or if its source decides.
/// `of_part` returns the default of a type inside it.
pub fn of_library_type(
    ty: &Ty,
    types: &Types<'_>,
    of_part: impl Fn(&Ty) -> Evaluated<Value>,
) -> Evaluated<Option<Value>> {
    Ok(Some(match ty.underlying() {
        Ty::Scalar(scalar) => scalar_default(*scalar).ok_or_else(|| cannot("the default of this type"))?,
        Ty::Option(_) | Ty::AnyValue => Value::Null,
        Ty::Sequence(Sequence::Array(length), item) => {
            Value::list((0..*length).map(|_| of_part(item)).collect::<Evaluated<_>>()?)
        }
        Ty::Sequence(..) => Value::list(Vec::new()),
        Ty::Map(..) | Ty::AnyObject => Value::map(Vec::new()),
        Ty::Tuple(parts) if parts.is_empty() => Value::Null,
        Ty::Tuple(parts) => Value::list(parts.iter().map(of_part).collect::<Evaluated<_>>()?),
        ty @ Ty::Adt(def, _) if types.core_wire_type(def) == Some(Ty::Scalar(Scalar::IntOrString)) => {
            Value::record(ty.clone(), 0, vec![Value::Int(0)])
        }
        Ty::Library(path, arguments) => match (path.library, path.name(), arguments.first()) {
            ("std", "Duration", _) => Value::Duration(Default::default()),
            (_, "OnceLock" | "OnceCell", _) => Value::Null,
            ("schemars" | "kube", ..) => Value::map(Vec::new()),
            ("smallvec" | "bytes" | "arrayvec", ..) | (_, "BinaryHeap", _) => Value::list(Vec::new()),
            (_, "OrderedFloat" | "NotNan" | "RefCell" | "Cell" | "Mutex" | "RwLock", Some(inner)) => of_part(inner)?,
            _ => return Err(cannot(format_args!("the default of `{path}`"))),
        },
        Ty::Unreadable(error) => return Err(error.clone()),
        _ => return Ok(None),
    }))
}

fn scalar_default(scalar: Scalar) -> Option<Value> {
    Some(match scalar {
        Scalar::Boolean => Value::Bool(false),
        Scalar::Integer(_) => Value::Int(0),
        Scalar::Number(_) => Value::Float(0.0),
        Scalar::String => Value::text(""),
        Scalar::Char => Value::text("\0"),
        Scalar::Timestamp => Value::text(EPOCH),
        Scalar::Uuid => Value::text("00000000-0000-0000-0000-000000000000"),
        _ => return None,
    })
}

/// Reads the attribute for the `Default` derive of std, smart-default, educe or derivative. The result is `Some(None)`
/// if the attribute marks a default without giving an expression.
pub fn from_attributes(attrs: &[Attribute]) -> Option<Option<Expr>> {
    if let Some(attr) = named(attrs, "default").next() {
        return Some(match &attr.meta {
            Meta::Path(_) => None,
            Meta::NameValue(pair) => Some(pair.value.clone()),
            Meta::List(list) => match syntax::parse::<AttributeEntry>(list.tokens.clone()) {
                Ok(entry) if entry.key == "_code" => entry.code().ok(),
                _ => syntax::parse(list.tokens.clone()).ok(),
            },
        });
    }
    let options = ["educe", "derivative"].into_iter().flat_map(|name| entries(attrs, name).unwrap_or_default());
    let entry = options.into_iter().find(|entry| entry.key == "Default")?;
    Some(match &entry.value {
        EntryValue::Expr(expr) if named(attrs, "educe").next().is_some() => Some((**expr).clone()),
        _ => entry.list::<AttributeEntry>().unwrap_or_default().iter().find_map(|option| match option.key.as_str() {
            "value" => option.code().ok(),
            "expression" | "expr" => option.expr().ok().cloned(),
            _ => None,
        }),
    })
}
