//! The `[[allow]]` entries of a run, and which of them are known to match nothing.

use std::collections::BTreeSet;

use crdsmith_markers::FieldPath;
use crdsmith_schemas::Origin;

use super::diagnostic::Diagnostic;
use super::row::Stage;
use super::table::Code;

/// A parsed `[[allow]]` entry. A part that is `None` matches everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllowFilter {
    pub name: String,
    pub group: Option<String>,
    pub kind: Option<String>,
    pub path: Option<FieldPath>,
    /// The entry's `name` in `crdsmith.toml`.
    pub origin: Origin,
}

impl AllowFilter {
    pub fn matches(&self, diagnostic: &Diagnostic) -> bool {
        let path = || FieldPath::parse(diagnostic.path.as_deref().unwrap_or_default());
        self.name == diagnostic.name
            && self.kind.as_ref().is_none_or(|kind| diagnostic.is_of_kind(self.group.as_deref(), kind))
            && self.path.as_ref().is_none_or(|allowed| allowed.contains(&path()))
    }
}

#[derive(Debug)]
struct TrackedFilter {
    filter: AllowFilter,
    has_matched: bool,
    /// The warning to give if it has not matched, because the API lacks its kind or path.
    missing_target: Option<Diagnostic>,
}

#[derive(Debug, Default)]
pub(super) struct AllowList {
    filters: Vec<TrackedFilter>,
    /// An entry that matches nothing in a part of the project may be meant for the rest.
    pub covers_whole_project: bool,
    pub completed_stages: BTreeSet<Stage>,
}

impl AllowList {
    pub fn add(&mut self, filter: AllowFilter) {
        self.filters.push(TrackedFilter { filter, has_matched: false, missing_target: None });
    }

    /// Returns whether any entry matches, and marks all that do as used.
    pub fn match_all(&mut self, diagnostic: &Diagnostic) -> bool {
        let mut is_allowed = false;
        for tracked in &mut self.filters {
            if tracked.filter.matches(diagnostic) {
                (tracked.has_matched, is_allowed) = (true, true);
            }
        }
        is_allowed
    }

    pub fn set_missing_target(&mut self, entry: Origin, warning: Diagnostic) {
        if let Some(tracked) = self.filters.iter_mut().find(|tracked| tracked.filter.origin == entry) {
            tracked.missing_target = Some(warning);
        }
    }

    /// Returns a warning for each entry that matches nothing, as far as this run can tell.
    pub fn unused(&self) -> Vec<Diagnostic> {
        if !self.covers_whole_project {
            return Vec::new();
        }
        let unmatched = self.filters.iter().filter(|tracked| !tracked.has_matched);
        unmatched.filter_map(|tracked| tracked.missing_target.clone().or(self.not_found(&tracked.filter))).collect()
    }

    /// Returns the warning for an unmatched entry, if the run has looked for its finding.
    fn not_found(&self, filter: &AllowFilter) -> Option<Diagnostic> {
        let row = Code::named(&filter.name)?.row();
        if !row.can_be_allowed() || !self.completed_stages.contains(&row.stage) {
            return None;
        }
        let help = match filter.kind.is_some() || filter.path.is_some() {
            true => "remove the entry, or give it the kind and path that the finding shows",
            false => "remove the entry",
        };
        let message = format!("this `[[allow]]` entry matches no `{}` finding", row.name);
        Some(Diagnostic::of(Code::UnusedAllow, message).at(filter.origin).help(help))
    }
}
