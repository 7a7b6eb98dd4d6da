//! Stores the pairs of a map. No other module knows how they are ordered or found.

use std::cell::RefCell;
use std::rc::Rc;

use super::Value;
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::error::Evaluated;

/// Compares values as `==` does. A comparison costs steps, and can fail.
pub trait Equality {
    fn budget(&self) -> &StepBudget<'_>;

    fn equal(&self, left: &Value, right: &Value) -> Evaluated<bool>;
}

/// A map that keeps its pairs in insertion order. Clones share the pairs.
#[derive(Clone, Default)]
pub struct MapValue(Rc<RefCell<Vec<(Value, Value)>>>);

impl MapValue {
    /// The keys must be distinct.
    pub fn new(pairs: Vec<(Value, Value)>) -> Self {
        Self(Rc::new(RefCell::new(pairs)))
    }

    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    /// Returns the pairs as they are at this moment, so that the map may change while they are used.
    pub fn pairs(&self) -> Vec<(Value, Value)> {
        self.0.borrow().clone()
    }

    pub fn find_map<T>(&self, pick: impl Fn(&Value, &Value) -> Option<T>) -> Option<T> {
        self.0.borrow().iter().find_map(|(key, value)| pick(key, value))
    }

    pub fn overwrite(&self, source: &Self) {
        self.0.replace(source.pairs());
    }

    pub fn get(&self, key: &Value, equality: &dyn Equality) -> Evaluated<Option<Value>> {
        Ok(self.position(key, equality)?.and_then(|index| Some(self.0.borrow().get(index)?.1.clone())))
    }

    /// Sets the value of a key, and returns the value that it had.
    pub fn insert(&self, key: Value, value: Value, equality: &dyn Equality) -> Evaluated<Option<Value>> {
        let index = self.position(&key, equality)?;
        let mut pairs = self.0.borrow_mut();
        match index.and_then(|index| pairs.get_mut(index)) {
            Some((_, old)) => Ok(Some(std::mem::replace(old, value))),
            None => {
                pairs.push((key, value));
                Ok(None)
            }
        }
    }

    pub fn remove(&self, key: &Value, equality: &dyn Equality) -> Evaluated<Option<Value>> {
        let index = self.position(key, equality)?.filter(|index| *index < self.len());
        Ok(index.map(|index| self.0.borrow_mut().remove(index).1))
    }

    /// Finds a key. A comparison can run code that changes the map, so the caller must check the index.
    fn position(&self, key: &Value, equality: &dyn Equality) -> Evaluated<Option<usize>> {
        equality.budget().charge(self.len() / 64)?;
        if let Value::Text(wanted) = key.without_into() {
            let is_wanted = |(key, _): &(Value, Value)| matches!(key.without_into(), Value::Text(key) if key == wanted);
            return Ok(self.0.borrow().iter().position(is_wanted));
        }
        for (index, (other, _)) in self.pairs().iter().enumerate() {
            if equality.equal(key, other)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
