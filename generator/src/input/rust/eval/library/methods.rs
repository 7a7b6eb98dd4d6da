//! Dispatches a method call: to the user's `impl`, to the receiver's kind of value, or to a method that all values have.

use super::{MethodCall, lists, maps, numbers, options, strings};
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::converter::Converter;
use crate::input::rust::eval::derived_schema::Splices;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::formatter::TextFormatter;
use crate::input::rust::eval::interpreter::Interpreter;
use crate::input::rust::eval::serializer::JsonSerializer;
use crate::input::rust::eval::value::{Equality, Pending, Value};
use crate::input::rust::types::{ImplSearch, Ty, Types};

/// The methods that only change how a value is owned or borrowed, which values here do not record.
const BORROWING: [&str; 16] = [
    "as_ref",
    "as_mut",
    "as_str",
    "as_slice",
    "as_deref",
    "as_deref_mut",
    "as_path",
    "borrow",
    "deref",
    "into_owned",
    "into_boxed_str",
    "into_boxed_slice",
    "into_vec",
    "into_string",
    "copied",
    "get",
];
const COPYING: [&str; 5] = ["clone", "cloned", "to_owned", "to_vec", "to_path_buf"];

pub struct Methods<'e> {
    types: &'e Types<'e>,
    budget: &'e StepBudget<'e>,
    interpreter: &'e dyn Interpreter,
    splices: &'e Splices,
}

impl<'e> Methods<'e> {
    pub fn new(
        types: &'e Types<'e>,
        budget: &'e StepBudget<'e>,
        interpreter: &'e dyn Interpreter,
        splices: &'e Splices,
    ) -> Self {
        Self { types, budget, interpreter, splices }
    }

    pub fn call(&self, receiver: Value, name: &str, turbofish: &[Ty], arguments: Vec<Value>) -> Evaluated<Value> {
        let target = turbofish.first().unwrap_or(&Ty::Unknown);
        if let Value::Record(record) = &receiver
            && name != "into"
        {
            let search = if COPYING.contains(&name) || name == "to_string" {
                ImplSearch::SameModule
            } else {
                ImplSearch::WholeCrate
            };
            if let Some((def, scope)) = self.types.member(&record.ty, name, search) {
                return self.interpreter.call_item(
                    &def,
                    &scope,
                    turbofish,
                    std::iter::once(receiver).chain(arguments).collect(),
                );
            }
        }
        let Self { types, budget, interpreter, .. } = *self;
        let (converter, formatter) =
            (Converter::new(types, budget, interpreter), TextFormatter::new(types, budget, interpreter));
        let call = MethodCall { name, target, arguments: &arguments };
        let specific = match receiver.without_into() {
            option @ (Value::Null | Value::Some(_) | Value::Ok(_) | Value::Err) => {
                options::method(option, call, interpreter)?
            }
            Value::Text(text) => strings::method(text, call, budget, &converter, &formatter)?,
            Value::List(list) => lists::method(list, call, interpreter, &converter, &formatter)?,
            Value::Map(map) => maps::method(map, call, &converter)?,
            Value::MapEntry(map, key) => maps::entry_method(map, key, call, interpreter, &converter)?,
            Value::Handle => self.handle_method(call)?,
            scalar => numbers::method(scalar, call)?,
        };
        match (specific, name, arguments.as_slice()) {
            (Some(result), ..) => Ok(result),
            (_, "into", []) => Ok(Value::pending(Pending::Into(receiver))),
            (_, "try_into", []) => Ok(Value::ok(Value::pending(Pending::Into(receiver)))),
            (_, "to_string", []) => Value::charged_text(formatter.display(&receiver)?, budget),
            (_, "fmt", [output]) => self.call(output.clone(), "write_str", &[], vec![receiver]),
            (_, "serialize", [_]) => {
                let json = JsonSerializer::new(types, budget, interpreter).serialize(receiver, &Ty::Unknown)?;
                Ok(Value::ok(Value::from_json(&json)))
            }
            (_, "eq" | "ne", [other]) => Ok(Value::Bool(converter.equal(&receiver, other)? == (name == "eq"))),
            (_, _, []) if COPYING.contains(&name) => receiver.deep_copy(budget),
            (_, "as_ref" | "as_mut" | "borrow", []) => Ok(receiver),
            (_, _, []) if BORROWING.contains(&name) && !matches!(receiver, Value::Record(_)) => Ok(receiver),
            _ => Err(cannot(format_args!("the method `{name}` of {}", receiver.describe()))),
        }
    }

    /// Calls a method of a schema generator or of a serializer.
    fn handle_method(&self, MethodCall { name, target, arguments }: MethodCall<'_>) -> Evaluated<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("subschema_for" | "root_schema_for" | "into_root_schema_for", []) => self.splices.schema_of(target),
            ("collect_str", [value]) => Value::ok(self.call(value.clone(), "to_string", &[], Vec::new())?),
            ("serialize_none" | "serialize_unit", []) => Value::ok(Value::Null),
            ("serialize_seq" | "serialize_map" | "serialize_tuple" | "serialize_bytes", _) => return Ok(None),
            ("collect_seq", [value]) => Value::ok(value.clone()),
            (_, [value]) if name.starts_with("serialize_") => Value::ok(value.clone()),
            _ => return Ok(None),
        }))
    }
}
