//! The graph of uses among sibling modules, and its cycles.

use std::collections::{BTreeMap, BTreeSet};

use super::source::Segments;

/// For each module, the siblings that it or its descendants use, each with the first line that does.
#[derive(Default)]
pub struct SiblingGraph(BTreeMap<Segments, BTreeMap<Segments, String>>);

impl SiblingGraph {
    pub fn add(&mut self, user: &[String], used: &[String], location: &str) {
        self.0.entry(user.to_vec()).or_default().entry(used.to_vec()).or_insert_with(|| location.to_owned());
    }

    /// Returns each largest set of modules that all reach one another.
    pub fn cycles(&self) -> BTreeSet<BTreeSet<&Segments>> {
        let reached: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.reached_from(module))).collect();
        let reaches = |from: &Segments, to: &Segments| reached.get(from).is_some_and(|all| all.contains(to));
        let cycle_of = |module| self.0.keys().filter(move |other| reaches(module, other) && reaches(other, module));
        self.0.keys().map(|module| cycle_of(module).collect::<BTreeSet<_>>()).filter(|set| !set.is_empty()).collect()
    }

    /// Lists the uses within a cycle, one on each line.
    pub fn describe(&self, cycle: &BTreeSet<&Segments>) -> String {
        let mut lines = String::new();
        for user in cycle {
            for (used, location) in self.0[*user].iter().filter(|(used, _)| cycle.contains(used)) {
                lines += &format!("\n    {} -> {} at {location}", user.last().unwrap(), used.last().unwrap());
            }
        }
        lines
    }

    fn reached_from<'a>(&'a self, start: &'a Segments) -> BTreeSet<&'a Segments> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            for used in self.0.get(module).into_iter().flat_map(BTreeMap::keys) {
                if reached.insert(used) {
                    pending.push(used);
                }
            }
        }
        reached
    }
}

/// Returns the two siblings that hold these modules, or `None` if one module lies within the other.
pub fn siblings_holding<'a>(one: &'a [String], other: &'a [String]) -> Option<(&'a [String], &'a [String])> {
    let depth = one.iter().zip(other).position(|(one, other)| one != other)?;
    Some((&one[..=depth], &other[..=depth]))
}
