//! One change, and its place in the API.

use crdsmith_schemas::Origin;

use super::{Rule, Victim};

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
    pub(super) fn of_version(&self, version: &str) -> Self {
        Self { version: Some(version.to_owned()), is_alpha: is_alpha(version), ..self.clone() }
    }

    pub(super) fn field(&self, name: &str) -> Self {
        let path = if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) };
        Self { path, ..self.clone() }
    }

    pub(super) fn element(&self) -> Self {
        Self { path: format!("{}[*]", self.path), ..self.clone() }
    }

    /// The subject of a sentence.
    pub(super) fn subject(&self) -> String {
        if self.path.is_empty() { "the object".to_owned() } else { format!("`{}`", self.path) }
    }

    /// Such as `Redis v1`.
    pub fn title(&self) -> String {
        let version = self.version.iter().map(|version| format!(" {version}"));
        let set = self.feature_set.iter().map(|set| format!(" (feature set {set})"));
        [self.kind.clone()].into_iter().chain(version).chain(set).collect()
    }

    /// Whether this is the field `path` or below it. Lists and maps need no `[*]`.
    pub(super) fn is_within(&self, path: &str) -> bool {
        let (own, path) = (self.path.replace("[*]", ""), path.trim_start_matches('.').replace("[*]", ""));
        path.is_empty() || own.strip_prefix(&path).is_some_and(|below| below.is_empty() || below.starts_with('.'))
    }
}

pub(super) fn is_alpha(version: &str) -> bool {
    version.contains("alpha")
}

/// The sink of every comparison.
#[derive(Default)]
pub(super) struct Changes(pub Vec<Change>);

impl Changes {
    pub(super) fn add(
        &mut self,
        rule: Rule,
        place: &Place,
        [before, after]: [Origin; 2],
        message: String,
    ) -> &mut Change {
        self.0.push_mut(Change { rule, place: place.clone(), message, victims: rule.victims().into(), before, after })
    }
}

impl Change {
    /// Says that the new schema still takes every value that the old one did.
    pub(super) fn spare_stored_objects(&mut self) {
        self.victims.retain(|victim| *victim != Victim::StoredObjects);
    }
}
