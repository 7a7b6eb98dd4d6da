//! The limits on one evaluation.

use super::value::EvalError;
use crate::budget::Budget;

/// The server's limit on the actual cost of one evaluation.
pub(super) const MAX_COST: u64 = 1_000_000;
/// Our limit on one value. The server has none, and no cost that would stop a list from doubling again and again.
const MAX_VALUE_BYTES: usize = 64 << 20;

pub(super) fn spend(budget: &Budget, steps: usize) -> Result<(), EvalError> {
    if budget.spend(steps) { Ok(()) } else { Err(EvalError::fatal("the rule takes too much work".into())) }
}

pub(super) fn within_memory(bytes: usize) -> Result<(), EvalError> {
    if bytes > MAX_VALUE_BYTES {
        return Err(EvalError::fatal(format!("a value takes more than {} MiB", MAX_VALUE_BYTES >> 20)));
    }
    Ok(())
}
