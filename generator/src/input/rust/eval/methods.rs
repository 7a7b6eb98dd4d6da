//! Method calls: those of an `impl`, those that every value has, and those of options, results and numbers.

use super::operators::compare;
use super::value::Pending;
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::types::{Reach, Ty};

/// They change how a value is held, which values here do not show.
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

impl Evaluation<'_> {
    pub(super) fn method(&mut self, receiver: Value, name: &str, turbofish: &[Ty], arguments: Vec<Value>) -> Outcome {
        let target = turbofish.first().unwrap_or(&Ty::Unknown);
        if let Value::Record(record) = &receiver
            && name != "into"
        {
            let reach = if COPYING.contains(&name) || name == "to_string" { Reach::Near } else { Reach::Crate };
            if let Some((def, scope)) = self.types.member(&record.ty, name, reach) {
                return self.call_item(&def, &scope, turbofish, std::iter::once(receiver).chain(arguments).collect());
            }
        }
        let particular = match receiver.plain() {
            Value::Null | Value::Some(_) | Value::Ok(_) | Value::Err => {
                self.option_method(receiver.plain(), name, &arguments)?
            }
            Value::Text(text) => self.text_method(text, name, target, &arguments)?,
            Value::List(items) => self.list_method(items, name, target, &arguments)?,
            Value::Map(entries) => self.map_method(entries, name, &arguments)?,
            Value::Entry(entries, key) => self.entry_method(entries, key, name, &arguments)?,
            Value::Handle => self.handle_method(name, target, &arguments)?,
            scalar => scalar_method(scalar, name, &arguments)?,
        };
        match (particular, name, arguments.as_slice()) {
            (Some(result), ..) => Ok(result),
            (_, "into", []) => Ok(Value::pending(Pending::Into(receiver))),
            (_, "try_into", []) => Ok(Value::ok(Value::pending(Pending::Into(receiver)))),
            (_, "to_string", []) => self.display(&receiver).and_then(|text| self.new_text(text)),
            (_, "fmt", [formatter]) => self.method(formatter.clone(), "write_str", &[], vec![receiver]),
            (_, "serialize", [_]) => Ok(Value::ok(Value::from_json(&self.serialize(receiver, &Ty::Unknown)?))),
            (_, "eq" | "ne", [other]) => Ok(Value::Bool(self.equal(&receiver, other)? == (name == "eq"))),
            (_, _, []) if COPYING.contains(&name) => self.deep_copy(&receiver),
            (_, "as_ref" | "as_mut" | "borrow", []) => Ok(receiver),
            (_, _, []) if BORROWING.contains(&name) && !matches!(receiver, Value::Record(_)) => Ok(receiver),
            _ => Err(cannot(format_args!("the method `{name}` of {}", receiver.noun()))),
        }
    }

    fn option_method(&mut self, receiver: &Value, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        let held = if let Value::Some(held) | Value::Ok(held) = receiver { Some((**held).clone()) } else { None };
        let rewrap =
            |value: Value| if let Value::Ok(_) = receiver { Value::ok(value) } else { Value::Some(value.into()) };
        Ok(Some(match (name, held, arguments) {
            ("is_some" | "is_ok", held, []) => Value::Bool(held.is_some()),
            ("is_none" | "is_err" | "is_null", held, []) => Value::Bool(held.is_none()),
            ("unwrap" | "expect", None, _) => return Err(cannot("this: it panics")),
            (_, Some(held), _) if ["unwrap", "expect", "get_or_insert"].iter().any(|start| name.starts_with(start)) => {
                held
            }
            ("unwrap_or" | "or", None, [fallback]) | ("map_or", None, [fallback, _]) => fallback.clone(),
            ("unwrap_or_else" | "or_else" | "get_or_init", None, [make]) | ("map_or_else", None, [make, _]) => {
                self.call(make, vec![Value::Err])?
            }
            ("unwrap_or_default", None, []) => Value::pending(Pending::Default),
            ("map", Some(held), [function]) => rewrap(self.call(function, vec![held])?),
            ("and_then" | "is_some_and" | "is_none_or" | "map_or" | "map_or_else", Some(held), [.., function]) => {
                self.call(function, vec![held])?
            }
            ("is_some_and" | "is_none_or", None, _) => Value::Bool(name == "is_none_or"),
            ("map" | "and_then" | "map_err" | "or" | "or_else", _, [_]) => receiver.clone(),
            ("ok", held, []) => Value::option(held),
            ("ok_or" | "ok_or_else", held, [_]) => held.map_or(Value::Err, Value::ok),
            ("iter" | "into_iter", held, []) => Value::list(held.into_iter().collect()),
            _ => return Ok(None),
        }))
    }

    /// The methods of a schema generator and of a serializer.
    fn handle_method(&mut self, name: &str, target: &Ty, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("subschema_for" | "root_schema_for" | "into_root_schema_for", []) => self.splice(target),
            ("collect_str", [value]) => Value::ok(self.method(value.clone(), "to_string", &[], Vec::new())?),
            ("serialize_none" | "serialize_unit", []) => Value::ok(Value::Null),
            ("serialize_seq" | "serialize_map" | "serialize_tuple" | "serialize_bytes", _) => return Ok(None),
            ("collect_seq", [value]) => Value::ok(value.clone()),
            (_, [value]) if name.starts_with("serialize_") => Value::ok(value.clone()),
            _ => return Ok(None),
        }))
    }
}

fn scalar_method(receiver: &Value, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let overflow = || cannot(format_args!("this `{name}`: it overflows"));
    Ok(Some(match (receiver, name, arguments) {
        (Value::Bool(flag), "not", []) => Value::Bool(!flag),
        (Value::Bool(flag), "then_some", [value]) => Value::option(flag.then(|| value.clone())),
        (Value::Int(base), "pow", [exponent]) => {
            let exponent = u32::try_from(exponent.integer()?).ok();
            Value::Int(exponent.and_then(|exponent| base.checked_pow(exponent)).ok_or_else(overflow)?)
        }
        (Value::Int(integer), "abs", []) => Value::Int(integer.checked_abs().ok_or_else(overflow)?),
        (Value::Int(integer), "is_zero", []) => Value::Bool(*integer == 0),
        (Value::Int(_) | Value::Float(_), "min" | "max", [other]) => {
            if compare(receiver, other)?.is_le() == (name == "min") { receiver.clone() } else { other.clone() }
        }
        (Value::Duration(duration), "as_secs", []) => Value::Int(duration.as_secs().into()),
        (Value::Duration(duration), "as_secs_f64" | "as_secs_f32", []) => Value::Float(duration.as_secs_f64()),
        (Value::Duration(duration), "as_millis", []) => Value::Int(duration.as_millis().cast_signed()),
        (Value::Duration(duration), "is_zero", []) => Value::Bool(duration.is_zero()),
        _ => return Ok(None),
    }))
}
