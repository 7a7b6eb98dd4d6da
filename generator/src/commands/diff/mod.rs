//! Which changes between two states of an API break someone, and whom.

mod baseline;
mod cel;
mod change;
mod conditions;
mod defaults;
mod junctors;
mod kinds;
mod knowledge;
mod limits;
mod logic;
mod report;
mod schemas;
mod snapshot;
mod solver;
mod terraform;
mod values;
mod verdict;

use std::collections::HashSet;

use crdsmith_schemas::Crd;

pub use self::baseline::Baseline;
pub use self::change::{Change, Place};
use self::change::{Changes, is_alpha};
pub use self::report::markdown;
pub use self::snapshot::Snapshot;
use self::solver::Solver;
pub use self::verdict::{Verdict, judge};
use crate::model::change_rule::{Rule, Severity, Victim};

/// Every change that can break someone, in the order of the old API.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let (mut changes, solver) = (Changes::default(), Solver::default());
    kinds::compare(&old.crds, &new.crds, None, &solver, &mut changes);
    for (set, old_crds) in &old.feature_sets {
        // The clusters of a set that is gone get the default one.
        let same_set = new.feature_sets.iter().find(|(name, _)| name == set);
        let new_crds: &[Crd] = same_set.map_or(&new.crds, |(_, crds)| crds);
        kinds::compare(old_crds, new_crds, Some(set), &solver, &mut changes);
    }
    terraform::compare(old, new, &mut changes);

    let Changes(mut changes) = changes;
    let mut seen = HashSet::new();
    changes.retain(|it| seen.insert((it.rule, Place { feature_set: None, ..it.place.clone() }, it.message.clone())));
    for change in &mut changes {
        // Terraform only reads a status, so it cares about its shape and its own names alone.
        let alters_shape = [Rule::FieldRemoved, Rule::TypeChanged].contains(&change.rule)
            || change.victims == [Victim::TerraformUsers];
        if new.provider.is_none() || (change.place.is_within("status") && !alters_shape) {
            change.victims.retain(|victim| *victim != Victim::TerraformUsers);
        }
    }
    changes
}
