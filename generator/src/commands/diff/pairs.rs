//! Which CRDs of the old side are compared with which of the new.

use std::collections::BTreeSet;

use crdsmith_schemas::Crd;

use crate::model::{AllCrds, DestinationSet};

/// What some clusters run now, and what they will run next.
pub(super) struct Upgrade<'a> {
    pub old: Vec<&'a Crd>,
    pub new: Vec<&'a Crd>,
    /// `None` for the feature set that a destination's own folder holds.
    pub feature_set: Option<&'a str>,
    /// The destination that the clusters install from, as a message names it; `None` for the API as a whole.
    pub folder: Option<String>,
}

/// Lists the upgrade of each feature set, and then that of each destination that differs from those.
pub(super) fn upgrades<'a>(old: AllCrds<'a>, new: AllCrds<'a>) -> Vec<Upgrade<'a>> {
    let (old_main, new_main) = (old.installed(old.main_set()), new.installed(new.main_set()));
    let mut upgrades = vec![Upgrade { old: old_main, new: new_main, feature_set: None, folder: None }];
    for (set, _) in old.sets().filter(|(set, _)| *set != old.main_set()) {
        // The clusters of a set that is gone get the main one.
        let successor = if new.sets().any(|(name, _)| name == set) { set } else { new.main_set() };
        let (old, new) = (old.installed(set), new.installed(successor));
        upgrades.push(Upgrade { old, new, feature_set: Some(set), folder: None });
    }

    let folders: BTreeSet<Option<&str>> = old.manifest_destinations().map(|old| old.name.as_deref()).collect();
    for name in folders {
        for feature_set in [None].into_iter().chain(old.sets().map(|(set, _)| Some(set))) {
            let (Some(old), Some(new)) = (in_folder(old, name, feature_set), in_folder(new, name, feature_set)) else {
                continue;
            };
            if !upgrades.iter().any(|known| are_same(&known.old, &old) && are_same(&known.new, &new)) {
                let folder = Some(name.map_or("the main folder".to_owned(), |name| format!("`{name}`")));
                upgrades.push(Upgrade { old, new, feature_set, folder });
            }
        }
    }
    upgrades
}

/// Returns the CRDs in a destination's folder, or in that of a `feature_set` beside it; `None` if it is not written.
fn in_folder<'a>(all: AllCrds<'a>, name: Option<&str>, feature_set: Option<&str>) -> Option<Vec<&'a Crd>> {
    let destinations = all.manifest_destinations().filter(|destination| destination.name.as_deref() == name);
    let sets = destinations.filter_map(|destination| match feature_set {
        None => destination.sets.first(),
        Some(wanted) => destination.sets.iter().skip(1).find(|set| set.name == wanted),
    });
    let sets: Vec<&DestinationSet> = sets.collect();
    (!sets.is_empty()).then(|| sets.into_iter().flat_map(|set| all.written(set)).collect())
}

fn are_same(left: &[&Crd], right: &[&Crd]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| std::ptr::eq(*left, *right))
}
