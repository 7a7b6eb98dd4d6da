//! What `[diff]` in `crdsmith.toml` makes of the changes.

use super::{Change, Severity};
use crate::config::Config;
use crate::config::diff::Acceptance;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::KindSelector;

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Verdict {
    Breaking,
    Warning,
    /// With the reason.
    Accepted(String),
}

/// Also reports the acceptances that are of no use.
pub fn judge(changes: Vec<Change>, config: &Config, diagnostics: &Diagnostics) -> Vec<(Change, Verdict)> {
    for (index, acceptance) in config.diff.accept.iter().enumerate() {
        let at = |key| config.origin(&["diff", "accept", &index.to_string(), key]);
        if !changes.iter().any(|change| covers(acceptance, change)) {
            let note = Diagnostic::note("unused-acceptance", "no change matches this entry");
            diagnostics.push(note.at(at("rule")).help("remove it once the change has been released"));
        }
    }
    let verdict = |change: &Change| match config.diff.accept.iter().find(|acceptance| covers(acceptance, change)) {
        Some(acceptance) => Verdict::Accepted(acceptance.reason.clone()),
        None if config.diff.exempt_alpha && change.place.is_alpha => {
            Verdict::Accepted("alpha versions are exempt".into())
        }
        None if change.rule.severity() == Severity::MayBreak => Verdict::Warning,
        None => Verdict::Breaking,
    };
    let verdicts: Vec<Verdict> = changes.iter().map(verdict).collect();
    changes.into_iter().zip(verdicts).collect()
}

/// An entry with no path takes in no field, so that none accepts every future break of its rule.
fn covers(acceptance: &Acceptance, change: &Change) -> bool {
    let place = &change.place;
    acceptance.rule == change.rule
        && acceptance.kind.as_ref().is_none_or(|kind| KindSelector::parse(kind).matches(&place.group, &place.kind))
        && (acceptance.version.is_none() || acceptance.version == place.version)
        && acceptance.path.as_ref().map_or(place.path.is_empty(), |path| place.is_within(path))
}
