//! Limits the steps and the depth of one evaluation.

use crdsmith_schemas::WorkCounter;

use super::error::Evaluated;
use crate::input::rust::limits::{self, DepthGuard, MAX_STEPS, MAX_TOTAL_STEPS, TotalEvaluationBudget};

pub struct StepBudget<'t> {
    steps: WorkCounter,
    total: &'t TotalEvaluationBudget,
}

impl<'t> StepBudget<'t> {
    pub fn new(total: &'t TotalEvaluationBudget) -> Self {
        Self { steps: WorkCounter::new(MAX_STEPS), total }
    }

    /// Charges `steps` to this evaluation and to the total of all.
    pub fn charge(&self, steps: usize) -> Evaluated<()> {
        if !self.steps.spend(steps) {
            // A runaway evaluation costs extra, so that a program full of them is refused quickly.
            self.total.spend(MAX_TOTAL_STEPS / 2);
            return Err(limits::exceeded(format!("this evaluation takes more than {MAX_STEPS} steps")));
        }
        if !self.total.spend(steps) {
            return Err(limits::exceeded(format!("all evaluations together take more than {MAX_TOTAL_STEPS} steps")));
        }
        Ok(())
    }

    /// Charges one step, and holds one level of depth until the guard is dropped.
    pub fn descend(&self) -> Evaluated<DepthGuard<'t>> {
        self.charge(1)?;
        self.total.enter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::rust::limits::MAX_EVALUATION_DEPTH;

    #[test]
    fn two_runaway_evaluations_exhaust_the_total() {
        let total = TotalEvaluationBudget::default();
        for _ in 0..2 {
            let budget = StepBudget::new(&total);
            assert!(budget.charge(MAX_STEPS).is_ok());
            assert!(budget.charge(1).unwrap_err().message.starts_with("this evaluation takes"));
        }
        assert!(StepBudget::new(&total).charge(1).unwrap_err().message.starts_with("all evaluations"));
    }

    #[test]
    fn nested_evaluations_share_the_depth_and_give_it_back() {
        let total = TotalEvaluationBudget::default();
        let descend = || StepBudget::new(&total).descend();
        let mut guards: Vec<_> = (0..MAX_EVALUATION_DEPTH).map(|_| descend().unwrap()).collect();
        assert!(descend().is_err());
        guards.pop();
        assert!(descend().is_ok());
    }
}
