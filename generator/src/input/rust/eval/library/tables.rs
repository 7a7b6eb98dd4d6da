//! Lists the functions of maps, of their entries, and of sets.

use super::Call;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::runtime::Items;
use crate::input::rust::eval::value::{Place, Table, Value};

functions! { |call|
    "map" {
        "insert" "fn(&mut Self, K, V) -> Option<V>" =>
            call.change(|map| call.insert(map.table_mut()?, call.value(1), call.value(2)))?;
        "get" "fn(&Self, &Q) -> Option<&V> where Borrow<K, Q>" => call.get(call[0].table()?, &call[1])?;
        "get_mut" "fn(&mut Self, &Q) -> Option<&mut V> where Borrow<K, Q>" => call.get_mut(call.place()?, &call[1])?;
        "contains_key" "fn(&Self, &Q) -> bool where Borrow<K, Q>" => call.get(call[0].table()?, &call[1])?.is_some();
        "remove shift_remove swap_remove" "fn(&mut Self, &Q) -> Option<V> where Borrow<K, Q>" => remove(call)?;
        "keys" "fn(&Self) -> Iterator<&K>" => halves(call, 0)?;
        "into_keys" "fn(Self) -> Iterator<K>" => halves(call, 0)?;
        "values" "fn(&Self) -> Iterator<&V>" => halves(call, 1)?;
        "values_mut" "fn(&mut Self) -> Iterator<&mut V>" => halves(call, 1)?;
        "into_values" "fn(Self) -> Iterator<V>" => halves(call, 1)?;
        "first_key_value" "fn(&Self) -> Option<(&K, &V)>" => call.items(&call[0])?.in_order()?.first().cloned();
        "last_key_value" "fn(&Self) -> Option<(&K, &V)>" => call.items(&call[0])?.in_order()?.pop();
        "entry" "fn(&mut Self, K) -> Entry<K, V>" => Value::pair(call.value(0), call.value(1));
        "retain" "fn(&mut Self, fn(&K, &mut V) -> bool)" =>
            retain(call, |key, value| call.pure(1, [key.clone(), call.memory.allocate(value.clone()).into()]))?;
    }
    "JsonMap" {
        "entry" "fn(&mut Self, S) -> Entry<K, V> where From<S, K>" =>
            Value::pair(call.value(0), call.converted(1, &call.owner.argument(0))?);
    }
    "Entry" {
        "or_insert" "fn(Self, V) -> &mut V" => or_insert(call, || Ok(call.value(1)))?;
        "or_insert_with" "fn(Self, fn() -> V) -> &mut V" => or_insert(call, || call.apply(1, []))?;
        "or_default" "fn(Self) -> &mut V" => or_insert(call, || call.default_of(&call.owner.argument(1)))?;
        "and_modify" "fn(Self, fn(&mut V)) -> Self" => {
            if let Some(present) = call.get_mut(call[0].child(0)?.place()?, &call[0].child(1)?)? {
                call.apply(1, [present.into()])?;
            }
            call.value(0)
        };
    }
    "set" {
        "insert" "fn(&mut Self, T) -> bool" =>
            match call.change(|set| call.insert(set.table_mut()?, call.value(1), Value::unit()))? {
                Value::Derived => Value::Derived,
                earlier => earlier.optional()?.is_none().into(),
            };
        "contains" "fn(&Self, &Q) -> bool where Borrow<T, Q>" => call.get(call[0].table()?, &call[1])?.is_some();
        "remove shift_remove swap_remove" "fn(&mut Self, &Q) -> bool where Borrow<T, Q>" =>
            remove(call)?.optional()?.is_some();
        "first" "fn(&Self) -> Option<&T>" => call.items(&call[0])?.in_order()?.first().cloned();
        "last" "fn(&Self) -> Option<&T>" => call.items(&call[0])?.in_order()?.pop();
        "retain" "fn(&mut Self, fn(&T) -> bool)" => retain(call, |item, _| call.pure(1, [item.clone()]))?;
        "intersection" "fn(&Self, &Self) -> Iterator<&T>" => members(call, true)?;
        "difference" "fn(&Self, &Self) -> Iterator<&T>" => members(call, false)?;
        "is_subset" "fn(&Self, &Self) -> bool" => members(call, false)?.values.is_empty();
        "union" "fn(&Self, &Self) -> Iterator<&T>" =>
            call.items(&call.extended(call.value(0), call.items(&call[1])?)?)?;
    }
}

pub(super) fn remove(call: &Call<'_>) -> Evaluated<Value> {
    call.change(|table| call.remove(table.table_mut()?, &call[1], call.name))
}

/// Returns the keys or the values.
fn halves(call: &Call<'_>, index: usize) -> Evaluated<Items> {
    call.items(&call[0])?.try_map(|entry| entry.child(index))
}

fn or_insert(call: &Call<'_>, make: impl FnOnce() -> Evaluated<Value>) -> Evaluated<Place> {
    call.entry(call[0].child(0)?.place()?, &call[0].child(1)?, make)
}

fn retain(call: &Call<'_>, keeps: impl Fn(&Value, &Value) -> Evaluated<Value>) -> Evaluated<()> {
    let collection = call[0].referent()?;
    let (table, mut entries) = (collection.table()?, Vec::new());
    for (key, value) in table.all_entries()? {
        entries.extend(keeps(key, value)?.boolean()?.then(|| (key.clone(), value.clone())));
    }
    call.write(call.place()?, Table { entries, ..*table }.into()).map(drop)
}

/// Returns the items of the first set that are in the second, or those that are not.
fn members(call: &Call<'_>, is_in_both: bool) -> Evaluated<Items> {
    let is_wanted = |item: &Value| Evaluated::Ok(call.get(call[1].table()?, item)?.is_some() == is_in_both);
    call.items(&call[0])?.try_filter_map(|item| Ok(is_wanted(&item)?.then_some(item)))
}
