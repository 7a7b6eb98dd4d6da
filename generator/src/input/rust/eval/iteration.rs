//! Iterates over values. An iterator is modelled as the list of its items.

use super::budget::StepBudget;
use super::derived_schema::OpenMap;
use super::error::{Evaluated, cannot};
use super::value::{Equality, MapValue, Value};

/// Returns the items that iterating over a value yields.
pub fn items(value: &Value, budget: &StepBudget<'_>) -> Evaluated<Vec<Value>> {
    let items = match value.without_into() {
        Value::List(items) => items.borrow().clone(),
        Value::Map(map) if OpenMap::of(map).is_some() => return Err(cannot("an iteration over a derived schema")),
        Value::Map(map) => map.pairs().into_iter().map(|(key, value)| Value::list(vec![key, value])).collect(),
        Value::Some(item) => vec![(**item).clone()],
        Value::Null => Vec::new(),
        other => return Err(cannot(format_args!("the items of {}", other.describe()))),
    };
    budget.charge(items.len())?;
    Ok(items)
}

/// Inserts into `map` the pairs of another map, or of a list of pairs.
pub fn extend_map(map: &MapValue, source: &Value, equality: &dyn Equality) -> Evaluated<()> {
    let pair = |item: Value| match item.without_into() {
        Value::List(pair) if let [key, value] = pair.borrow().as_slice() => Ok((key.clone(), value.clone())),
        other => Err(cannot(format_args!("{} as a key and a value", other.describe()))),
    };
    let pairs = match source.without_into() {
        Value::Map(source) => source.pairs(),
        pairs => items(pairs, equality.budget())?.into_iter().map(pair).collect::<Evaluated<_>>()?,
    };
    equality.budget().charge(pairs.len())?;
    for (key, value) in pairs {
        map.insert(key, value, equality)?;
    }
    Ok(())
}
