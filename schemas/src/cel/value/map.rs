//! Maps, which at run time include objects.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::{EvalError, EvalResult, Value, all, read};
use crate::cel::names::{escape, unescape};
use crate::cel::shape::Shape;

type Fields = serde_json::Map<String, Json>;

#[derive(Clone)]
pub(in crate::cel) enum Map<'a> {
    Data(&'a Fields, Option<Shape<'a>>),
    /// A map that a rule built, with the total weight of its entries.
    Built(Rc<BTreeMap<Key<'a>, Value<'a>>>, usize),
}

/// Numbers are one key if they are equal, whatever their types.
pub(in crate::cel) struct Key<'a>(pub Value<'a>);

impl Ord for Key<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let family =
            |key: &Self| if key.0.number().is_ok_and(|number| !number.is_nan()) { "" } else { key.0.type_name() };
        self.0.compare(&other.0).unwrap_or_else(|_| family(self).cmp(family(other)))
    }
}

impl PartialOrd for Key<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key<'_> {}

impl<'a> From<BTreeMap<Key<'a>, Value<'a>>> for Value<'a> {
    fn from(entries: BTreeMap<Key<'a>, Value<'a>>) -> Self {
        let weight = entries.iter().map(|(key, value)| key.0.weight() + value.weight()).sum();
        Self::Map(Map::Built(Rc::new(entries), weight))
    }
}

impl<'a> Map<'a> {
    pub fn has_schema(&self) -> bool {
        matches!(self, Self::Data(_, Some(_)))
    }

    pub fn without_schema(&self) -> Self {
        match self {
            Self::Data(fields, _) => Self::Data(fields, None),
            Self::Built(..) => self.clone(),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Data(fields, _) => fields.len(),
            Self::Built(entries, _) => entries.len(),
        }
    }

    pub fn get(&self, key: &Value<'a>) -> Result<Option<Value<'a>>, EvalError> {
        match *self {
            Self::Built(ref entries, _) => Ok(entries.get(&Key(key.clone())).cloned()),
            Self::Data(fields, None) => key.text().ok().and_then(|key| Some(read(fields.get(key)?, None))).transpose(),
            Self::Data(fields, Some(shape)) => match shape.elements() {
                Some(values) => fields.get(key.text()?).map(|json| read(json, Some(values))).transpose(),
                None => unescape(key.text()?).and_then(|name| property(fields, shape, &name)).transpose(),
            },
        }
    }

    pub fn entries(&self) -> Box<dyn Iterator<Item = (Value<'a>, EvalResult<'a>)> + '_> {
        match *self {
            Self::Built(ref entries, _) => {
                Box::new(entries.iter().map(|(key, value)| (key.0.clone(), Ok(value.clone()))))
            }
            Self::Data(fields, Some(shape)) if shape.elements().is_none() => {
                Box::new(fields.keys().filter_map(move |name| {
                    Some((Value::string(escape(name).as_deref().unwrap_or(name)), property(fields, shape, name)?))
                }))
            }
            Self::Data(fields, shape) => {
                let values = shape.and_then(Shape::elements);
                Box::new(fields.iter().map(move |(key, json)| (key.as_str().into(), read(json, values))))
            }
        }
    }

    pub fn equals(&self, other: &Value<'a>) -> Result<bool, EvalError> {
        let other = match other.map() {
            Ok(other) if other.len() == self.len() => other,
            Err(error) if self.has_schema() => return Err(error),
            _ => return Ok(false),
        };
        let same_under = |key: &Value<'a>| match (self.get(key)?, other.get(key)?) {
            (Some(left), Some(right)) => left.equals(&right),
            (left, right) => Ok(left.is_none() && right.is_none()),
        };
        let Self::Data(fields, Some(shape)) = *self else { return all(self.entries(), |(key, _)| same_under(&key)) };
        all(fields, |(name, json)| match other {
            _ if shape.elements().or_else(|| shape.property(name)).is_some() => same_under(&name.as_str().into()),
            // The server overlooks an undeclared field that only one side has.
            Self::Data(others, Some(_)) => Ok(others.get(name).is_none_or(|other| other == json)),
            _ => Err(EvalError::NO_OVERLOAD),
        })
    }
}

/// A property that is null or not declared counts as absent.
fn property<'a>(fields: &'a Fields, owner: Shape<'a>, name: &str) -> Option<EvalResult<'a>> {
    Some(read(fields.get(name).filter(|json| !json.is_null())?, Some(owner.property(name)?)))
}
