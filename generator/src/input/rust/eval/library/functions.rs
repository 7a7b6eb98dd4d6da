//! Calls the functions of libraries, and those that derives give to a type.

use std::time::Duration;

use super::constants::constant;
use super::methods::Methods;
use super::schemas;
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::converter::Converter;
use crate::input::rust::eval::derived_schema::Splices;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::formatter::TextFormatter;
use crate::input::rust::eval::interpreter::Interpreter;
use crate::input::rust::eval::serializer::JsonSerializer;
use crate::input::rust::eval::value::Value;
use crate::input::rust::names::LibraryPath;
use crate::input::rust::types::{Ty, Types};
use crate::model::Scalar;

pub struct LibraryFunctions<'e> {
    budget: &'e StepBudget<'e>,
    interpreter: &'e dyn Interpreter,
    splices: &'e Splices,
    converter: Converter<'e>,
    formatter: TextFormatter<'e>,
    serializer: JsonSerializer<'e>,
    methods: Methods<'e>,
}

impl<'e> LibraryFunctions<'e> {
    pub fn new(
        types: &'e Types<'e>,
        budget: &'e StepBudget<'e>,
        interpreter: &'e dyn Interpreter,
        splices: &'e Splices,
    ) -> Self {
        Self {
            budget,
            interpreter,
            splices,
            converter: Converter::new(types, budget, interpreter),
            formatter: TextFormatter::new(types, budget, interpreter),
            serializer: JsonSerializer::new(types, budget, interpreter),
            methods: Methods::new(types, budget, interpreter, splices),
        }
    }

    /// Calls `owner::name(arguments)`.
    pub fn call_associated(&self, owner: &Ty, name: &str, arguments: Vec<Value>) -> Evaluated<Value> {
        if let Some(result) = schemas::function(owner, name, &arguments, self.splices, &self.converter)? {
            return Ok(result);
        }
        let is_trait = matches!(owner, Ty::Library(path, _) if path.is_trait());
        let owner = if is_trait { &Ty::Unknown } else { owner };
        match (owner, name, arguments.as_slice()) {
            (_, "default", []) => self.converter.default_of(owner),
            (Ty::Adt(..), "new", _) => Err(cannot("a `new` that a macro generates")),
            (_, "new", []) | (_, "with_capacity", [_]) | (Ty::Scalar(Scalar::Uuid), "nil", []) => {
                self.converter.default_of(owner)
            }
            (Ty::Option(_), "Some", [value]) => Ok(Value::Some(value.clone().into())),
            (Ty::Pointer(_, inner), "new" | "Borrowed" | "Owned", [value]) => {
                self.converter.with_type(value.clone(), inner)
            }
            (Ty::AnyValue, "String" | "Bool" | "Number" | "Array", [value])
            | (Ty::Scalar(Scalar::Ip), "V4" | "V6", [value])
            | (Ty::Scalar(_), "new_unchecked" | "from_static" | "new_static", [value])
            | (Ty::Scalar(Scalar::String), "new", [value]) => Ok(value.clone()),
            (Ty::AnyValue, "Object", [value]) => self.converter.with_type(value.clone(), &Ty::AnyObject),
            (Ty::Scalar(Scalar::Integer(_)), "new", [value]) => {
                Ok(Value::option((value.integer()? != 0).then(|| value.clone())))
            }
            (Ty::Scalar(Scalar::Integer(_)), "max_value" | "min_value", []) => {
                constant(owner, &name[..3].to_uppercase()).ok_or_else(|| cannot("this bound"))
            }
            (Ty::Scalar(Scalar::Ipv4), "new", parts) => self.formatter.join(parts, "."),
            (_, "from" | "from_iter", [value]) => self.converter.convert(value.clone(), owner),
            (_, "from_str" | "parse" | "parse_str", [text]) if let Some(text) = text.as_string() => {
                self.converter.parse(text, owner).map(Value::ok)
            }
            (Ty::Scalar(_) | Ty::Library(..) | Ty::Unknown, "try_from", [value]) => {
                self.converter.convert(value.clone(), owner).map(Value::ok)
            }
            (Ty::Library(path, _), ..) if let Some(result) = self.call_of_library_type(path, name, &arguments)? => {
                Ok(result)
            }
            (Ty::Unreadable(error), ..) => Err(error.clone()),
            (_, _, [receiver, rest @ ..]) => self.methods.call(receiver.clone(), name, &[], rest.to_vec()),
            _ => Err(cannot(format_args!("the function `{name}`"))),
        }
    }

    fn call_of_library_type(&self, owner: &LibraryPath, name: &str, arguments: &[Value]) -> Evaluated<Option<Value>> {
        Ok(match (owner.name(), name, arguments) {
            ("Lazy" | "LazyLock" | "LazyCell", "new", [make]) => Some(self.interpreter.call(make, Vec::new())?),
            ("Regex", "new", [pattern]) | ("Result", "Ok", [pattern]) => Some(Value::ok(pattern.clone())),
            ("Version", "new", parts) => Some(self.formatter.join(parts, ".")?),
            ("NonZero", "new", [value]) => Some(Value::Some(value.clone().into())),
            ("Number", "from_f64", [value]) => Some(Value::Some(value.clone().into())),
            ("RefCell" | "Cell" | "Mutex" | "RwLock", "new", [value]) => Some(value.clone()),
            ("Duration", _, _) if owner.library == "std" => duration(name, arguments).map(Value::Duration),
            _ => None,
        })
    }

    /// Calls a function that is not associated with a type.
    pub fn call_free(&self, path: &LibraryPath, turbofish: &[Ty], arguments: Vec<Value>) -> Evaluated<Value> {
        let target = turbofish.first().unwrap_or(&Ty::Unknown);
        match (path.library, path.name(), arguments.as_slice()) {
            ("std", "Some", [value]) => Ok(Value::Some(value.clone().into())),
            ("std", "Ok", [value]) => Ok(Value::ok(value.clone())),
            ("std", "Err", _) => Ok(Value::Err),
            ("std", "once", [value]) => Ok(Value::list(vec![value.clone()])),
            ("std", "min" | "max", [left, right]) => {
                self.methods.call(left.clone(), path.name(), &[], vec![right.clone()])
            }
            ("ordered_float", "OrderedFloat", [value]) => Ok(value.clone()),
            ("serde_json", "to_value", [value]) => {
                Ok(Value::ok(Value::from_json(&self.serializer.serialize(value.clone(), target)?)))
            }
            ("serde_json" | "serde_yaml", "from_value", [value]) => Ok(Value::ok(value.clone())),
            ("serde_json" | "serde_yaml", "from_str", [text]) if let Some(text) = text.as_string() => {
                self.budget.charge(text.len() / 8)?;
                let json = match path.library {
                    "serde_json" => serde_json::from_str(&text).map_err(|error| error.to_string()),
                    _ => serde_saphyr::from_str(&text).map_err(|error| error.to_string()),
                };
                Ok(Value::ok(Value::from_json(&json.map_err(|error| cannot(format_args!("this text: {error}")))?)))
            }
            ("kube", "validate", [Value::Map(schema), rule]) => schemas::add_rule(schema, rule, &self.converter),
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
