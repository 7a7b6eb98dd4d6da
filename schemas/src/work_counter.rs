//! The counter behind every limit on work.

use std::cell::Cell;

/// Counts work against a limit, in steps and not in time, so that the result is the same on any machine.
///
/// A counter belongs to one thread at a time: if threads shared one, scheduling would decide which of them ran out.
#[derive(Debug)]
pub struct WorkCounter {
    limit: usize,
    used: Cell<usize>,
}

impl WorkCounter {
    /// Creates a counter that allows exactly `limit` steps.
    pub const fn new(limit: usize) -> Self {
        Self { limit, used: Cell::new(0) }
    }

    /// Adds `steps`, even past the limit, and returns whether the total is still within it.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        self.used.set(self.used.get().saturating_add(steps));
        !self.is_exhausted()
    }

    /// Puts the counter past its limit, for work that is given up for another reason, such as its depth.
    pub fn exhaust(&self) {
        self.used.set(self.used.get().max(self.limit.saturating_add(1)));
    }

    /// Returns whether more than the limit was spent.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.used.get() > self.limit
    }

    /// Returns the steps that were spent.
    #[inline]
    pub fn used(&self) -> usize {
        self.used.get()
    }

    /// Returns the steps that can still be spent.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.limit.saturating_sub(self.used.get())
    }

    /// Returns the limit, for a message that names it.
    pub fn limit(&self) -> usize {
        self.limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_allowed() {
        let counter = WorkCounter::new(10);
        assert!(counter.spend(4));
        assert_eq!((counter.used(), counter.remaining()), (4, 6));
        assert!(counter.spend(6) && !counter.is_exhausted());
        assert!(!counter.spend(1) && counter.is_exhausted());
    }

    #[test]
    fn an_exhausted_counter_stays_exhausted() {
        let counter = WorkCounter::new(10);
        counter.exhaust();
        assert!(!counter.spend(0));
        assert!(!counter.spend(usize::MAX) && !counter.spend(2));
        assert_eq!(counter.remaining(), 0);
    }
}
