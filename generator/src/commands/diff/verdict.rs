//! Applies the `[diff]` settings of `crdsmith.toml` to the changes.

use super::change::Change;
use crate::config::Config;
use crate::config::diff::Acceptance;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::KindSelector;
use crate::model::change_rule::Severity;

/// How `diff` reports a change.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Verdict {
    Breaking,
    Warning,
    /// The settings accept the change, for this reason.
    Accepted(String),
}

/// Gives each change its verdict, and reports the `[[diff.accept]]` entries that match no change.
pub fn judge(changes: Vec<Change>, config: &Config, diagnostics: &Diagnostics) -> Vec<(Change, Verdict)> {
    for (index, acceptance) in config.diff.accept.iter().enumerate() {
        let at = |key| config.origin(&["diff", "accept", &index.to_string(), key]);
        if !changes.iter().any(|change| covers(acceptance, change)) {
            let note = Diagnostic::of(Code::UnusedAcceptance, "no change matches this entry");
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

/// Returns whether the entry accepts the change. Without a path it covers no field, so that it cannot accept every
/// future break of its rule.
fn covers(acceptance: &Acceptance, change: &Change) -> bool {
    let location = &change.place;
    acceptance.rule == change.rule
        && acceptance
            .kind
            .as_ref()
            .is_none_or(|kind| KindSelector::parse(kind).matches(&location.group, &location.kind))
        && (acceptance.version.is_none() || acceptance.version == location.version)
        && acceptance.path.as_ref().map_or(location.path.is_empty(), |path| location.is_within(path))
}
