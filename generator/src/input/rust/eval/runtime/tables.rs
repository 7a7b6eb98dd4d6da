//! Finds, inserts and removes the entries of maps, sets and JSON objects.

use std::cmp::Ordering;

use super::Runtime;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::value::{Order, Place, Table, Value};

impl Runtime<'_> {
    /// Returns the index of a key, or else the index at which it belongs.
    fn search(&self, table: &Table, key: &Value) -> Evaluated<Result<usize, usize>> {
        let count = table.entries.len();
        if table.order == Order::Sorted {
            let (mut low, mut high) = (0, count);
            while low < high {
                let middle = low.midpoint(high);
                match self.compare(key, &table.entries[middle].0)? {
                    Ordering::Less => high = middle,
                    Ordering::Equal => return Ok(Ok(middle)),
                    Ordering::Greater => low = middle + 1,
                }
            }
            return Ok(Err(low));
        }
        if let Value::Text(name) = key {
            self.charge(count / 64)?;
            return Ok(table.position(name).ok_or(count));
        }
        for (index, (other, _)) in table.entries.iter().enumerate() {
            if self.equal(key, other)? {
                return Ok(Ok(index));
            }
        }
        Ok(Err(count))
    }

    pub fn get(&self, table: &Table, key: &Value) -> Evaluated<Option<Value>> {
        match self.search(table, key)?.map(|index| &table.entries[index].1) {
            // Null marks a keyword that is removed from a derived schema.
            Ok(Value::Null) if table.is_open => Ok(None),
            Ok(value) => Ok(Some(value.clone())),
            Err(_) if table.is_open => self.derived_part(table, key.text()?),
            Err(_) => Ok(None),
        }
    }

    /// Returns the place of the value of a key, in the table at `place`.
    pub fn get_mut(&self, place: &Place, key: &Value) -> Evaluated<Option<Place>> {
        let mut owner = place.read()?;
        let Some(value) = self.get(owner.table()?, key)? else { return Ok(None) };
        let index = match self.search(owner.table()?, key)? {
            Ok(index) => index,
            Err(index) => {
                // The part of a derived schema was there all along, so this is no side effect.
                owner.table_mut()?.entries.insert(index, (key.clone(), value));
                place.replace(owner, &self.resolver.budget)?;
                index
            }
        };
        Ok(Some(place.child(index)))
    }

    /// Returns the place of the value of a key, which is inserted if it is missing.
    pub fn entry(&self, place: &Place, key: &Value, make: impl FnOnce() -> Evaluated<Value>) -> Evaluated<Place> {
        if let Some(present) = self.get_mut(place, key)? {
            return Ok(present);
        }
        let value = make()?;
        self.update(place, |table| self.insert(table.table_mut()?, key.clone(), value))?;
        let (Ok(index) | Err(index)) = self.search(place.read()?.table()?, key)?;
        Ok(place.child(index))
    }

    /// Sets the value of a key, and returns the `Option` of the value that it had.
    pub fn insert(&self, table: &mut Table, key: Value, value: Value) -> Evaluated<Value> {
        let earlier = match self.search(table, &key)? {
            Ok(index) => {
                let (earlier_key, earlier) = &mut table.entries[index];
                // The collections differ in which of the two keys they keep.
                if !self.identical(earlier_key, &key)? {
                    return Err(cannot("a collection with two keys that are equal but not the same"));
                }
                Some(std::mem::replace(earlier, value))
            }
            Err(index) => {
                self.charge((table.entries.len() - index) / 64)?;
                table.entries.insert(index, (key, value));
                None
            }
        };
        Ok(if table.is_open { Value::Derived } else { earlier.into() })
    }

    /// Removes a key, and returns the `Option` of its value. `method` is `remove`, `shift_remove` or `swap_remove`.
    pub fn remove(&self, table: &mut Table, key: &Value, method: &str) -> Evaluated<Value> {
        if table.is_open {
            return self.remove_derived(table, key.text()?);
        }
        let swaps = method != "shift_remove" && matches!(table.order, Order::Inserted | Order::Json);
        let index = self.search(table, key)?.ok();
        let removed =
            index.map(|index| if swaps { table.entries.swap_remove(index) } else { table.entries.remove(index) });
        Ok(removed.map(|(_, value)| value).into())
    }

    /// Returns the indices of the entries, in the order of iteration.
    pub fn iteration_order(&self, table: &Table) -> Evaluated<Vec<usize>> {
        let entries = table.all_entries()?;
        self.charge(entries.len())?;
        let mut indices: Vec<_> = (0..entries.len()).collect();
        if table.order == Order::Decoded || table.order == Order::Json && !self.json_keeps_order() {
            indices.sort_by_key(|index| entries[*index].0.text().ok());
        }
        Ok(indices)
    }
}
