//! The functions and constants of libraries, and those that derives give to a type.

use std::time::Duration;

use super::operators::bounds;
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::names::LibraryPath;
use crate::input::rust::types::Ty;
use crate::model::{Float, Scalar};

pub(super) fn constant(owner: &Ty, name: &str) -> Option<Value> {
    Some(match (owner, name) {
        (Ty::Option(_), "None") | (Ty::AnyValue, "Null") => Value::Null,
        (Ty::Scalar(Scalar::Integer(integer)), "MIN") => Value::Int(bounds(*integer).0),
        (Ty::Scalar(Scalar::Integer(integer)), "MAX") => Value::Int(bounds(*integer).1),
        (Ty::Scalar(Scalar::Number(float)), "MIN" | "MAX") => {
            let most = if *float == Float::Single { f32::MAX.into() } else { f64::MAX };
            Value::Float(if name == "MAX" { most } else { -most })
        }
        (Ty::Scalar(Scalar::Ipv4), "LOCALHOST") => Value::text("127.0.0.1"),
        (Ty::Scalar(Scalar::Ipv4), "UNSPECIFIED") => Value::text("0.0.0.0"),
        (Ty::Scalar(Scalar::Ipv6), "LOCALHOST") => Value::text("::1"),
        (Ty::Scalar(Scalar::Ipv6), "UNSPECIFIED") => Value::text("::"),
        (Ty::Scalar(Scalar::Timestamp), "UNIX_EPOCH") => Value::text(super::defaults::EPOCH),
        _ => match (owner.library_name()?, name) {
            (("std", "Duration"), "ZERO") => Value::Duration(Duration::ZERO),
            (library, name) => super::schemas::constant(library, name)?,
        },
    })
}

impl Evaluation<'_> {
    pub(super) fn call_associated(&mut self, owner: &Ty, name: &str, arguments: Vec<Value>) -> Outcome {
        if let Some(result) = self.call_schema_function(owner, name, &arguments)? {
            return Ok(result);
        }
        let is_trait = matches!(owner, Ty::Library(path, _) if path.is_trait());
        let owner = if is_trait { &Ty::Unknown } else { owner };
        match (owner, name, arguments.as_slice()) {
            (_, "default", []) => self.default_of(owner),
            (Ty::Adt(..), "new", _) => Err(cannot("a `new` that a macro writes")),
            (_, "new", []) | (_, "with_capacity", [_]) | (Ty::Scalar(Scalar::Uuid), "nil", []) => {
                self.default_of(owner)
            }
            (Ty::Option(_), "Some", [value]) => Ok(Value::Some(value.clone().into())),
            (Ty::Pointer(_, inner), "new" | "Borrowed" | "Owned", [value]) => self.settle(value.clone(), inner),
            (Ty::AnyValue, "String" | "Bool" | "Number" | "Array", [value])
            | (Ty::Scalar(Scalar::Ip), "V4" | "V6", [value])
            | (Ty::Scalar(_), "new_unchecked" | "from_static" | "new_static", [value])
            | (Ty::Scalar(Scalar::String), "new", [value]) => Ok(value.clone()),
            (Ty::AnyValue, "Object", [value]) => self.settle(value.clone(), &Ty::AnyObject),
            (Ty::Scalar(Scalar::Integer(_)), "new", [value]) => {
                Ok(Value::option((value.integer()? != 0).then(|| value.clone())))
            }
            (Ty::Scalar(Scalar::Integer(_)), "max_value" | "min_value", []) => {
                constant(owner, &name[..3].to_uppercase()).ok_or_else(|| cannot("this bound"))
            }
            (Ty::Scalar(Scalar::Ipv4), "new", parts) => self.joined(parts, "."),
            (_, "from" | "from_iter", [value]) => self.convert(value.clone(), owner),
            (_, "from_str" | "parse" | "parse_str", [text]) if let Some(text) = text.as_string() => {
                self.parse(text, owner).map(Value::ok)
            }
            (Ty::Scalar(_) | Ty::Library(..) | Ty::Unknown, "try_from", [value]) => {
                self.convert(value.clone(), owner).map(Value::ok)
            }
            (Ty::Library(path, _), ..) if let Some(result) = self.call_of_library_type(path, name, &arguments)? => {
                Ok(result)
            }
            (Ty::Unreadable(error), ..) => Err(error.clone()),
            (_, _, [receiver, rest @ ..]) => self.method(receiver.clone(), name, &[], rest.to_vec()),
            _ => Err(cannot(format_args!("the function `{name}`"))),
        }
    }

    fn call_of_library_type(&mut self, owner: &LibraryPath, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(match (owner.name(), name, arguments) {
            ("Lazy" | "LazyLock" | "LazyCell", "new", [make]) => Some(self.call(make, Vec::new())?),
            ("Regex", "new", [pattern]) | ("Result", "Ok", [pattern]) => Some(Value::ok(pattern.clone())),
            ("Version", "new", parts) => Some(self.joined(parts, ".")?),
            ("NonZero", "new", [value]) => Some(Value::Some(value.clone().into())),
            ("Number", "from_f64", [value]) => Some(Value::Some(value.clone().into())),
            ("RefCell" | "Cell" | "Mutex" | "RwLock", "new", [value]) => Some(value.clone()),
            ("Duration", _, _) if owner.library == "std" => duration(name, arguments).map(Value::Duration),
            _ => None,
        })
    }

    pub(super) fn call_library(&mut self, path: &LibraryPath, turbofish: &[Ty], arguments: Vec<Value>) -> Outcome {
        let target = turbofish.first().unwrap_or(&Ty::Unknown);
        match (path.library, path.name(), arguments.as_slice()) {
            ("std", "Some", [value]) => Ok(Value::Some(value.clone().into())),
            ("std", "Ok", [value]) => Ok(Value::ok(value.clone())),
            ("std", "Err", _) => Ok(Value::Err),
            ("std", "once", [value]) => Ok(Value::list(vec![value.clone()])),
            ("std", "min" | "max", [left, right]) => self.method(left.clone(), path.name(), &[], vec![right.clone()]),
            ("ordered_float", "OrderedFloat", [value]) => Ok(value.clone()),
            ("serde_json", "to_value", [value]) => {
                Ok(Value::ok(Value::from_json(&self.serialize(value.clone(), target)?)))
            }
            ("serde_json" | "serde_yaml", "from_value", [value]) => Ok(Value::ok(value.clone())),
            ("serde_json" | "serde_yaml", "from_str", [text]) if let Some(text) = text.as_string() => {
                self.charge(text.len() / 8)?;
                let json = match path.library {
                    "serde_json" => serde_json::from_str(&text).map_err(|error| error.to_string()),
                    _ => serde_saphyr::from_str(&text).map_err(|error| error.to_string()),
                };
                Ok(Value::ok(Value::from_json(&json.map_err(|error| cannot(format_args!("this text: {error}")))?)))
            }
            ("kube", "validate", [Value::Map(schema), rule]) => self.add_rule(schema, rule),
            ("std", "var" | "var_os", _) => Err(cannot("a value that comes from the environment")),
            _ => Err(cannot(format_args!("`{path}`"))),
        }
    }
}

fn duration(constructor: &str, arguments: &[Value]) -> Option<Duration> {
    let whole = |index: usize| u64::try_from(arguments.get(index)?.integer().ok()?).ok();
    match (constructor, arguments) {
        ("from_secs_f64" | "from_secs_f32", [Value::Float(seconds)]) => Duration::try_from_secs_f64(*seconds).ok(),
        ("new", _) => Duration::from_secs(whole(0)?).checked_add(Duration::from_nanos(whole(1)?)),
        ("from_nanos", _) => whole(0).map(Duration::from_nanos),
        ("from_micros", _) => whole(0).map(Duration::from_micros),
        ("from_millis", _) => whole(0).map(Duration::from_millis),
        ("from_secs", _) => whole(0).map(Duration::from_secs),
        ("from_mins", _) => whole(0)?.checked_mul(60).map(Duration::from_secs),
        ("from_hours", _) => whole(0)?.checked_mul(3600).map(Duration::from_secs),
        _ => None,
    }
}
