//! Holds the variables and the temporaries, which are all that can change.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Value;
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::error::{Evaluated, cannot};

/// A variable or a temporary, or a part of one.
#[derive(Clone)]
pub struct Place {
    root: Rc<RefCell<Value>>,
    /// The number of places that were created before the root.
    age: usize,
    path: Vec<usize>,
}

/// Creates places, and knows which may be written.
#[derive(Default)]
pub struct Memory {
    created: Cell<usize>,
    /// The places below this age may not be written.
    frozen: Cell<usize>,
}

impl Memory {
    pub fn allocate(&self, value: Value) -> Place {
        let age = self.created.replace(self.created.get() + 1);
        Place { root: Rc::new(RefCell::new(value)), age, path: Vec::new() }
    }

    pub fn check_writable(&self, place: &Place) -> Evaluated<()> {
        if place.age < self.frozen.get() {
            let error = cannot("a side effect of a closure that runs lazily, or in an order that is not specified");
            return Err(error.help("make the change in a `for` loop"));
        }
        Ok(())
    }

    /// Runs `work`, and refuses its side effects. So it does not matter when, or how often, Rust would run it.
    pub fn without_side_effects<T>(&self, work: impl FnOnce() -> T) -> T {
        let frozen = self.frozen.replace(self.created.get());
        let result = work();
        self.frozen.set(frozen);
        result
    }
}

impl Place {
    pub fn read(&self) -> Evaluated<Value> {
        self.path.iter().try_fold(self.root.borrow().clone(), |value, index| value.child(*index))
    }

    #[must_use]
    pub fn child(&self, index: usize) -> Self {
        let mut child = self.clone();
        child.path.push(index);
        child
    }

    /// Writes the place, and returns what it held. Any part on the way that another value shares is copied first.
    pub fn replace(&self, value: Value, budget: &StepBudget<'_>) -> Evaluated<Value> {
        budget.charge(self.path.len() / 8)?;
        let mut root = self.root.borrow_mut();
        let mut part = &mut *root;
        for index in &self.path {
            budget.charge(part.cost_of_unsharing())?;
            part = part.child_mut(*index)?;
        }
        budget.charge(part.cost_of_unsharing())?;
        Ok(std::mem::replace(part, value))
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.age == other.age && self.path == other.path
    }
}

impl Value {
    fn cost_of_unsharing(&self) -> usize {
        match self {
            Self::List(items) if Rc::strong_count(items) > 1 => items.len() / 16,
            Self::Table(table) if Rc::strong_count(table) > 1 => table.entries.len() / 16,
            _ => 0,
        }
    }
}
