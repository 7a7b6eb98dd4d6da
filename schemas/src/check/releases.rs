//! Merges the findings of several releases.

use std::collections::HashMap;

use crate::{Finding, Releases};

/// A finding, and the releases that it holds on.
#[derive(Clone, Debug, PartialEq)]
pub struct ReleaseFinding {
    /// The finding in the words of the oldest of `releases`.
    pub finding: Finding,
    /// The releases that it holds on. One that goes away and comes back is two findings.
    pub releases: Releases,
}

/// Takes the findings of each range of releases, with the oldest first.
pub(super) fn merge(parts: impl Iterator<Item = (Releases, Vec<Finding>)>) -> Vec<ReleaseFinding> {
    let mut merged: Vec<ReleaseFinding> = Vec::new();
    let mut earlier = HashMap::new();
    for (releases, findings) in parts {
        let mut current: HashMap<_, Vec<usize>> = HashMap::new();
        for finding in findings {
            // A message can hold a figure that differs between releases, so findings at one place match in order.
            let key = (finding.name, finding.is_error(), finding.origin, finding.path.clone());
            let same_place = earlier.get(&key).map_or(&[][..], Vec::as_slice);
            let indexes = current.entry(key).or_default();
            if let Some(&index) = same_place.get(indexes.len()) {
                indexes.push(index);
                merged[index].releases.newest = releases.newest;
            } else {
                indexes.push(merged.len());
                merged.push(ReleaseFinding { finding, releases });
            }
        }
        earlier = current;
    }
    merged
}
