//! Models the methods of lists, sets and iterators.

use std::cell::RefCell;
use std::rc::Rc;

use super::MethodCall;
use crate::input::rust::eval::converter::Converter;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::formatter::TextFormatter;
use crate::input::rust::eval::interpreter::Interpreter;
use crate::input::rust::eval::iteration;
use crate::input::rust::eval::value::{Equality, Pending, Value};
use crate::input::rust::types::Ty;

pub fn method(
    list: &Rc<RefCell<Vec<Value>>>,
    call: MethodCall<'_>,
    interpreter: &dyn Interpreter,
    converter: &Converter<'_>,
    formatter: &TextFormatter<'_>,
) -> Evaluated<Option<Value>> {
    let added = match (call.name, call.arguments) {
        ("push" | "push_back" | "insert", [item]) => vec![item.clone()],
        ("extend" | "extend_from_slice" | "append", [more]) => iteration::items(more, converter.budget())?,
        ("as_array" | "as_array_mut", []) => return Ok(Some(Value::Some(Value::List(Rc::clone(list)).into()))),
        _ => {
            let items = iteration::items(&Value::List(Rc::clone(list)), converter.budget())?;
            return iterator_method(items, call, interpreter, converter, formatter);
        }
    };
    list.borrow_mut().extend(added);
    Ok(Some(Value::Null))
}

/// Calls a method that does not change the list.
fn iterator_method(
    items: Vec<Value>,
    MethodCall { name, target, arguments }: MethodCall<'_>,
    interpreter: &dyn Interpreter,
    converter: &Converter<'_>,
    formatter: &TextFormatter<'_>,
) -> Evaluated<Option<Value>> {
    let items_of = |value: &Value| iteration::items(value, converter.budget());
    let apply = |function| {
        items.iter().map(|item| interpreter.call(function, vec![item.clone()])).collect::<Evaluated<Vec<_>>>()
    };
    Ok(Some(match (name, arguments) {
        ("iter" | "iter_mut" | "into_iter", []) => Value::list(items),
        ("collect", []) if *target == Ty::Unknown => Value::pending(Pending::Into(Value::list(items))),
        ("collect", []) => converter.convert(Value::list(items), target)?,
        ("len" | "count", []) => Value::Int(items.len() as i128),
        ("is_empty", []) => Value::Bool(items.is_empty()),
        ("first", []) => Value::option(items.first().cloned()),
        ("last", []) => Value::option(items.last().cloned()),
        ("rev", []) => Value::list(items.into_iter().rev().collect()),
        ("enumerate", []) => {
            Value::list((0..).zip(items).map(|(at, item)| Value::list(vec![Value::Int(at), item])).collect())
        }
        ("map" | "for_each", [function]) => Value::list(apply(function)?),
        ("filter" | "any" | "all", [predicate]) => {
            let results = apply(predicate)?.iter().map(Value::boolean).collect::<Evaluated<Vec<_>>>()?;
            match name {
                "any" => Value::Bool(results.contains(&true)),
                "all" => Value::Bool(!results.contains(&false)),
                _ => Value::list(
                    items.into_iter().zip(results).filter_map(|(item, keep)| keep.then_some(item)).collect(),
                ),
            }
        }
        ("flat_map" | "filter_map", [function]) => {
            let parts = apply(function)?.iter().map(items_of).collect::<Evaluated<Vec<_>>>()?;
            Value::list(parts.concat())
        }
        ("chain", [more]) => Value::list([items, items_of(more)?].concat()),
        ("contains", [wanted]) => Value::Bool(
            items.iter().try_fold(false, |found, item| Evaluated::Ok(found || converter.equal(item, wanted)?))?,
        ),
        ("join", [separator]) if let Some(separator) = separator.as_string() => formatter.join(&items, &separator)?,
        ("concat", []) => formatter.join(&items, "")?,
        _ => return Ok(None),
    }))
}
