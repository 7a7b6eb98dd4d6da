//! Lists and maps. An iterator is the list of what it yields.

use std::cell::RefCell;
use std::rc::Rc;

use super::value::{Entries, Pending};
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::types::Ty;

impl Evaluation<'_> {
    /// What iterating over a value yields.
    pub(super) fn items(&mut self, value: &Value) -> Outcome<Vec<Value>> {
        let items = match value.plain() {
            Value::List(items) => items.borrow().clone(),
            Value::Map(entries) => {
                self.require_closed(entries)?;
                entries.borrow().iter().map(|(key, value)| Value::list(vec![key.clone(), value.clone()])).collect()
            }
            Value::Some(item) => vec![(**item).clone()],
            Value::Null => Vec::new(),
            other => return Err(cannot(format_args!("the items of {}", other.noun()))),
        };
        self.charge(items.len())?;
        Ok(items)
    }

    fn position(&mut self, entries: &Entries, key: &Value) -> Outcome<Option<usize>> {
        self.charge(entries.borrow().len() / 64)?;
        if let Value::Text(wanted) = key.plain() {
            return Ok(entries
                .borrow()
                .iter()
                .position(|(key, _)| matches!(key.plain(), Value::Text(key) if key == wanted)));
        }
        let keys: Vec<Value> = entries.borrow().iter().map(|(key, _)| key.clone()).collect();
        for (index, other) in keys.iter().enumerate() {
            if self.equal(key, other)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub(super) fn get(&mut self, entries: &Entries, key: &Value) -> Outcome<Option<Value>> {
        Ok(self.position(entries, key)?.and_then(|index| Some(entries.borrow().get(index)?.1.clone())))
    }

    /// Returns the value that was there.
    pub(super) fn insert(&mut self, entries: &Entries, key: Value, value: Value) -> Outcome<Option<Value>> {
        let index = self.position(entries, &key)?;
        let mut entries = entries.borrow_mut();
        match index.and_then(|index| entries.get_mut(index)) {
            Some((_, old)) => Ok(Some(std::mem::replace(old, value))),
            None => {
                entries.push((key, value));
                Ok(None)
            }
        }
    }

    pub(super) fn remove(&mut self, entries: &Entries, key: &Value) -> Outcome<Option<Value>> {
        let index = self.position(entries, key)?.filter(|index| *index < entries.borrow().len());
        Ok(index.map(|index| entries.borrow_mut().remove(index).1))
    }

    /// Inserts what a map or a list of pairs holds.
    pub(super) fn extend(&mut self, entries: &Entries, source: &Value) -> Outcome<()> {
        let pairs = match source.plain() {
            Value::Map(source) => source.borrow().clone(),
            pairs => {
                let pair = |item: Value| match item.plain() {
                    Value::List(pair) if let [key, value] = pair.borrow().as_slice() => {
                        Ok((key.clone(), value.clone()))
                    }
                    other => Err(cannot(format_args!("{} as a key and a value", other.noun()))),
                };
                self.items(pairs)?.into_iter().map(pair).collect::<Outcome<_>>()?
            }
        };
        self.charge(pairs.len())?;
        pairs.into_iter().try_for_each(|(key, value)| self.insert(entries, key, value).map(drop))
    }

    pub(super) fn map_method(&mut self, entries: &Entries, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        let map = Value::Map(Rc::clone(entries));
        Ok(Some(match (name, arguments) {
            ("insert", [key, value]) => Value::option(self.insert(entries, key.clone(), value.clone())?),
            ("get" | "get_mut", [key]) => Value::option(self.get_visible(entries, key)?),
            ("contains_key", [key]) => Value::Bool(self.get_visible(entries, key)?.is_some()),
            ("remove" | "shift_remove" | "swap_remove", [key]) => Value::option(self.remove_visible(entries, key)?),
            ("entry", [key]) => Value::Entry(Rc::clone(entries), key.clone().into()),
            ("extend" | "append", [source]) => self.extend(entries, source).map(|()| Value::Null)?,
            ("len", []) => Value::Int(self.items(&map)?.len() as i128),
            ("is_empty", []) => Value::Bool(self.items(&map)?.is_empty()),
            ("iter" | "iter_mut" | "into_iter", []) => Value::list(self.items(&map)?),
            ("keys" | "into_keys" | "values" | "values_mut" | "into_values", []) => {
                self.items(&map)?;
                let part =
                    |(key, value): &(Value, Value)| if name.ends_with("keys") { key.clone() } else { value.clone() };
                Value::list(entries.borrow().iter().map(part).collect())
            }
            _ => return self.schema_method(entries, name, arguments),
        }))
    }

    pub(super) fn entry_method(
        &mut self,
        entries: &Entries,
        key: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        let fresh = match (name, self.get_visible(entries, key)?, arguments) {
            ("and_modify", present, [change]) => {
                present.map(|value| self.call(change, vec![value])).transpose()?;
                return Ok(Some(Value::Entry(Rc::clone(entries), key.clone().into())));
            }
            ("or_insert" | "or_insert_with" | "or_default", Some(present), _) => return Ok(Some(present)),
            ("or_insert", None, [value]) => value.clone(),
            ("or_insert_with", None, [make]) => self.call(make, Vec::new())?,
            _ => return Ok(None),
        };
        self.insert(entries, key.clone(), fresh.clone())?;
        Ok(Some(fresh))
    }

    pub(super) fn list_method(
        &mut self,
        list: &Rc<RefCell<Vec<Value>>>,
        name: &str,
        target: &Ty,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        let added = match (name, arguments) {
            ("push" | "push_back" | "insert", [item]) => vec![item.clone()],
            ("extend" | "extend_from_slice" | "append", [more]) => self.items(more)?,
            ("as_array" | "as_array_mut", []) => return Ok(Some(Value::Some(Value::List(Rc::clone(list)).into()))),
            _ => {
                let items = self.items(&Value::List(Rc::clone(list)))?;
                return self.iterator_method(items, name, target, arguments);
            }
        };
        list.borrow_mut().extend(added);
        Ok(Some(Value::Null))
    }

    fn iterator_method(
        &mut self,
        items: Vec<Value>,
        name: &str,
        target: &Ty,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        let mut apply =
            |function| items.iter().map(|item| self.call(function, vec![item.clone()])).collect::<Outcome<Vec<_>>>();
        Ok(Some(match (name, arguments) {
            ("iter" | "iter_mut" | "into_iter", []) => Value::list(items),
            ("collect", []) if *target == Ty::Unknown => Value::pending(Pending::Into(Value::list(items))),
            ("collect", []) => self.convert(Value::list(items), target)?,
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
                let verdicts = apply(predicate)?.iter().map(Value::boolean).collect::<Outcome<Vec<_>>>()?;
                match name {
                    "any" => Value::Bool(verdicts.contains(&true)),
                    "all" => Value::Bool(!verdicts.contains(&false)),
                    _ => Value::list(
                        items.into_iter().zip(verdicts).filter_map(|(item, keep)| keep.then_some(item)).collect(),
                    ),
                }
            }
            ("flat_map" | "filter_map", [function]) => {
                let parts = apply(function)?.iter().map(|part| self.items(part)).collect::<Outcome<Vec<_>>>()?;
                Value::list(parts.concat())
            }
            ("chain", [more]) => Value::list([items, self.items(more)?].concat()),
            ("contains", [wanted]) => Value::Bool(
                items.iter().try_fold(false, |found, item| Outcome::Ok(found || self.equal(item, wanted)?))?,
            ),
            ("join", [separator]) if let Some(separator) = separator.as_string() => self.joined(&items, &separator)?,
            ("concat", []) => self.joined(&items, "")?,
            _ => return Ok(None),
        }))
    }
}
