//! Caches lookups, which can be cyclic because of glob imports.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::lookup::FoundName;
use super::{ModuleId, Namespace, Unresolved};
use crate::input::rust::limits::MAX_IMPORT_DEPTH;

pub type LookupKey = (ModuleId, String, Namespace);
pub type LookupResult = Result<FoundName, Unresolved>;

#[derive(Default)]
pub struct LookupCache {
    states: RefCell<HashMap<LookupKey, LookupState>>,
    /// The lookups that failed while another was in progress, in order.
    failures: RefCell<Vec<LookupKey>>,
    depth: Cell<usize>,
}

enum LookupState {
    InProgress { is_cyclic: bool },
    Done(LookupResult),
}

impl LookupCache {
    /// Returns the cached result, or computes it. A lookup that depends on itself fails at the inner use. If the outer
    /// one then succeeds, the failures in between are dropped from the cache, as they may have needed its result.
    pub fn get_or_compute(&self, key: LookupKey, compute: impl FnOnce() -> LookupResult) -> LookupResult {
        let cut_off = |(module, name, _): LookupKey| Err(Unresolved::new(module, &name));
        match self.states.borrow_mut().get_mut(&key) {
            Some(LookupState::Done(result)) => return result.clone(),
            Some(LookupState::InProgress { is_cyclic }) => {
                *is_cyclic = true;
                return cut_off(key);
            }
            None if self.depth.get() >= MAX_IMPORT_DEPTH => return cut_off(key),
            None => {}
        }
        self.states.borrow_mut().insert(key.clone(), LookupState::InProgress { is_cyclic: false });
        let earlier_failures = self.failures.borrow().len();
        self.depth.update(|depth| depth + 1);
        let result = compute();
        self.depth.update(|depth| depth - 1);

        let (mut states, mut failures) = (self.states.borrow_mut(), self.failures.borrow_mut());
        let previous = states.insert(key.clone(), LookupState::Done(result.clone()));
        if result.is_err() {
            failures.push(key);
        } else if matches!(previous, Some(LookupState::InProgress { is_cyclic: true })) {
            for failure in failures.drain(earlier_failures..) {
                states.remove(&failure);
            }
        }
        result
    }
}
