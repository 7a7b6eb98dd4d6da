//! Lists. A list from an object is compared and joined as its `x-kubernetes-list-type` says.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::{EvalError, EvalResult, Map, Value, all, read};
use crate::ListType;
use crate::cel::names::escape;
use crate::cel::shape::Shape;

#[derive(Clone)]
pub(in crate::cel) struct List<'a> {
    items: Items<'a>,
    shape: Option<Shape<'a>>,
    /// The total weight of the items, if a rule built the list.
    pub(super) weight: usize,
}

#[derive(Clone)]
enum Items<'a> {
    Data(&'a [Json]),
    Built(Rc<[Value<'a>]>),
}

impl<'a> List<'a> {
    pub fn data(items: &'a [Json], shape: Option<Shape<'a>>) -> Self {
        Self { items: Items::Data(items), shape, weight: 0 }
    }

    pub fn built(items: Vec<Value<'a>>) -> Self {
        Self { weight: items.iter().map(Value::weight).sum(), items: Items::Built(items.into()), shape: None }
    }

    pub fn has_schema(&self) -> bool {
        self.shape.is_some()
    }

    pub fn without_schema(&self) -> Self {
        Self { shape: None, ..self.clone() }
    }

    pub fn len(&self) -> usize {
        match &self.items {
            Items::Data(items) => items.len(),
            Items::Built(items) => items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<EvalResult<'a>> {
        match &self.items {
            Items::Data(items) => Some(read(items.get(index)?, self.shape.and_then(Shape::elements))),
            Items::Built(items) => items.get(index).cloned().map(Ok),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = EvalResult<'a>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub fn to_vec(&self) -> Result<Vec<Value<'a>>, EvalError> {
        self.iter().collect()
    }

    fn topology(&self) -> ListType {
        self.shape.and_then(|shape| shape.schema.list_type).unwrap_or(ListType::Atomic)
    }

    pub fn contains(&self, wanted: &Value<'a>) -> Result<bool, EvalError> {
        let mut absent = Ok(false);
        for item in self.iter() {
            match item.and_then(|item| if self.has_schema() { item.equals(wanted) } else { wanted.equals(&item) }) {
                Ok(true) => return Ok(true),
                Err(error) if error.is_fatal => return Err(error),
                Err(error) if self.has_schema() => absent = absent.and(Err(error)),
                _ => {}
            }
        }
        absent
    }

    pub fn equals(&self, other: &Value<'a>) -> Result<bool, EvalError> {
        let other = match other.list() {
            Ok(other) if other.len() == self.len() => other,
            Err(error) if self.has_schema() => return Err(error),
            _ => return Ok(false),
        };
        match self.topology() {
            ListType::Atomic => all(self.iter().zip(other.iter()), |(left, right)| left?.equals(&right?)),
            ListType::Set => {
                let members = self.members()?;
                let mut seen = HashSet::new();
                let has_each = all(other.iter(), |item| {
                    let found = self.member(&item?)?.and_then(|member| members.get(&member));
                    seen.extend(found);
                    Ok(found.is_some())
                })?;
                Ok(has_each && (!self.has_typed_sets() || seen.len() == members.len()))
            }
            ListType::Map => {
                let positions = self.positions()?;
                let mut seen = HashSet::<usize>::new();
                let has_each = all(other.iter(), |item| {
                    let item = item?;
                    let position = self.key(&item).and_then(|key| positions.get(&key).copied());
                    seen.extend(position);
                    position.and_then(|position| self.get(position)).map_or(Ok(false), |own| own?.equals(&item))
                })?;
                Ok(has_each && (!self.has_typed_sets() || seen.len() == positions.len()))
            }
        }
    }

    /// Evaluates `self + other`.
    pub fn join(&self, other: &Self) -> Result<Self, EvalError> {
        if self.len() == 0 && !self.has_schema() {
            return Ok(other.clone());
        }
        let (mut items, added) = (self.to_vec()?, other.to_vec()?);
        match self.topology() {
            ListType::Atomic => items.extend(added),
            ListType::Set => {
                let mut members = self.members()?;
                for item in added {
                    if self.member(&item)?.is_none_or(|member| members.insert(member)) {
                        items.push(item);
                    }
                }
            }
            ListType::Map => {
                let positions = self.positions()?;
                for item in added {
                    match self.key(&item).and_then(|key| positions.get(&key)) {
                        Some(&position) => items[position] = item,
                        None => items.push(item),
                    }
                }
            }
        }
        let is_plain = self.has_typed_sets() && self.topology() == ListType::Atomic;
        Ok(Self { shape: self.shape.filter(|_| !is_plain), ..Self::built(items) })
    }

    fn has_typed_sets(&self) -> bool {
        self.shape.is_some_and(|shape| shape.typed_sets)
    }

    /// Returns a set's items as the server indexes them. An older one takes them as they were sent, with no type.
    fn members(&self) -> Result<HashSet<Json>, EvalError> {
        let items = if self.has_typed_sets() { self.clone() } else { self.without_schema() };
        items.iter().filter_map(|item| item.and_then(|item| self.member(&item)).transpose()).collect()
    }

    /// Returns the key by which this set is searched for `value`; `None` if no item can equal it.
    fn member(&self, value: &Value<'_>) -> Result<Option<Json>, EvalError> {
        if !self.has_typed_sets() {
            return untyped_member(value);
        }
        Ok(match value {
            Value::List(_) | Value::Map(_) => {
                return Err(EvalError::new("listSet operations are only supported on lists of scalar values"));
            }
            Value::Bytes(bytes) => Some(json!({"bytes": **bytes})),
            Value::Duration(nanoseconds) => Some(json!({"duration": nanoseconds})),
            Value::Timestamp(time) => Some(json!({"time": time.nanoseconds().to_string()})),
            _ => untyped_member(value)?,
        })
    }

    /// Returns the index of each key of a map list.
    fn positions(&self) -> Result<HashMap<Key<'a>, usize>, EvalError> {
        Ok(self.to_vec()?.iter().enumerate().filter_map(|(position, item)| Some((self.key(item)?, position))).collect())
    }

    /// The server looks for the keys under their escaped names, so it misses those that need escaping.
    fn key(&self, item: &Value<'a>) -> Option<Key<'a>> {
        let Value::Map(Map::Data(fields, _)) = item else { return None };
        let names = self.shape?.schema.list_keys.iter();
        Some(names.map(|name| fields.get(escape(name).as_ref().unwrap_or(name))).collect())
    }
}

type Key<'a> = Vec<Option<&'a Json>>;

fn untyped_member(value: &Value<'_>) -> Result<Option<Json>, EvalError> {
    let go_type = match value {
        Value::Bool(truth) => return Ok(Some((*truth).into())),
        Value::Int(number) => return Ok(Some((*number).into())),
        Value::Double(number) => return Ok(Some((*number).into())),
        Value::String(text) => return Ok(Some((**text).into())),
        Value::Bytes(_) => "[]uint8",
        Value::List(_) => "[]interface {}",
        Value::Map(_) => "map[string]interface {}",
        _ => return Ok(None),
    };
    Err(EvalError::fatal(format!("internal error: runtime error: hash of unhashable type {go_type}")))
}
