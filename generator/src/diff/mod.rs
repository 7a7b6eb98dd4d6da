//! Which changes between two states of an API break someone, and whom.

mod baseline;
mod cel;
mod conditions;
mod defaults;
mod git;
mod kinds;
mod knowledge;
mod limits;
mod logic;
mod report;
mod rule;
mod schemas;
mod snapshot;
mod solver;
mod terraform;
mod verdict;

use std::collections::HashSet;

use crdsmith_schemas::{Crd, Origin};

pub use self::baseline::Baseline;
pub use self::report::markdown;
pub use self::rule::{Rule, Severity, Victim};
pub use self::snapshot::Snapshot;
pub use self::verdict::{Verdict, judge};

#[derive(Clone, Debug)]
pub struct Change {
    pub rule: Rule,
    pub place: Place,
    /// What happened, with `code` in backticks.
    pub message: String,
    pub victims: Vec<Victim>,
    /// In the old sources.
    pub before: Origin,
    /// In the new sources: what is there now, or else what held it.
    pub after: Origin,
}

#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Place {
    pub group: String,
    pub kind: String,
    /// `None` for a change to the kind as a whole.
    pub version: Option<String>,
    /// Such as `spec.members[*].name`. Empty for the whole object.
    pub path: String,
    /// `None` if the default feature set has the change.
    pub feature_set: Option<String>,
    /// All the versions that it touches are alpha.
    pub is_alpha: bool,
}

impl Place {
    fn of_version(&self, version: &str) -> Self {
        Self { version: Some(version.to_owned()), is_alpha: is_alpha(version), ..self.clone() }
    }

    fn field(&self, name: &str) -> Self {
        let path = if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) };
        Self { path, ..self.clone() }
    }

    fn element(&self) -> Self {
        Self { path: format!("{}[*]", self.path), ..self.clone() }
    }

    /// The subject of a sentence.
    fn subject(&self) -> String {
        if self.path.is_empty() { "the object".to_owned() } else { format!("`{}`", self.path) }
    }

    /// Such as `Redis v1`.
    pub fn title(&self) -> String {
        let version = self.version.iter().map(|version| format!(" {version}"));
        let set = self.feature_set.iter().map(|set| format!(" (feature set {set})"));
        [self.kind.clone()].into_iter().chain(version).chain(set).collect()
    }

    /// Whether this is the field `path` or below it. Lists and maps need no `[*]`.
    fn is_within(&self, path: &str) -> bool {
        let (own, path) = (self.path.replace("[*]", ""), path.trim_start_matches('.').replace("[*]", ""));
        path.is_empty() || own.strip_prefix(&path).is_some_and(|below| below.is_empty() || below.starts_with('.'))
    }
}

fn is_alpha(version: &str) -> bool {
    version.contains("alpha")
}

/// The sink of every comparison.
#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn add(&mut self, rule: Rule, place: &Place, [before, after]: [Origin; 2], message: String) -> &mut Change {
        self.0.push_mut(Change { rule, place: place.clone(), message, victims: rule.victims().into(), before, after })
    }
}

impl Change {
    /// Says that the new schema still takes every value that the old one did.
    fn spare_stored_objects(&mut self) {
        self.victims.retain(|victim| *victim != Victim::StoredObjects);
    }
}

/// Every change that can break someone, in the order of the old API.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let mut changes = Changes::default();
    kinds::compare(&old.crds, &new.crds, None, &mut changes);
    for (set, old_crds) in &old.feature_sets {
        // The clusters of a set that is gone get the default one.
        let same_set = new.feature_sets.iter().find(|(name, _)| name == set);
        let new_crds: &[Crd] = same_set.map_or(&new.crds, |(_, crds)| crds);
        kinds::compare(old_crds, new_crds, Some(set), &mut changes);
    }
    terraform::compare(old, new, &mut changes);

    let Changes(mut changes) = changes;
    let mut seen = HashSet::new();
    changes.retain(|it| seen.insert((it.rule, Place { feature_set: None, ..it.place.clone() }, it.message.clone())));
    for change in &mut changes {
        // Terraform only reads a status, so it cares about its shape alone.
        let alters_shape = [Rule::FieldRemoved, Rule::TypeChanged].contains(&change.rule) || change.victims.len() == 1;
        if new.provider.is_none() || change.place.is_within("status") && !alters_shape {
            change.victims.retain(|victim| *victim != Victim::TerraformUsers);
        }
    }
    changes
}
