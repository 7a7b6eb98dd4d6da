//! Warns of the releases whose verdict on a write differs from that of the oldest.

use super::{Refusal, Stored};
use crate::finding_names::VERDICT_DIFFERS;
use crate::{Finding, Origin, Releases};

/// Takes the verdict of each range of releases, with the oldest first.
pub(super) fn oldest_with_warnings(
    mut verdicts: impl Iterator<Item = (Releases, Result<Stored, Refusal>)>,
) -> Result<Stored, Refusal> {
    let (_, mut oldest) = verdicts.next().expect("a range has a release");
    let mut others: Vec<(Releases, Result<Stored, Refusal>)> = Vec::new();
    for (releases, verdict) in verdicts.filter(|(_, verdict)| verdict.is_ok() != oldest.is_ok()) {
        match others.last_mut() {
            Some((last, _)) if last.newest.0 + 1 == releases.oldest.0 => last.newest = releases.newest,
            _ => others.push((releases, verdict)),
        }
    }
    for (releases, verdict) in others {
        match (&mut oldest, verdict) {
            (Ok(Stored { warnings, .. }), Err(refusal)) => {
                for error in refusal.findings.into_iter().filter(Finding::is_error) {
                    let message = format!("Kubernetes {releases} would refuse this object: {}", error.message);
                    warnings.push(Finding::warning(VERDICT_DIFFERS, error.origin, message).at(error.path));
                }
            }
            (Ok(_), Ok(_)) => {}
            (Err(Refusal { findings }), _) => {
                let message = format!("Kubernetes {releases} would take this object");
                findings.push(Finding::warning(VERDICT_DIFFERS, Origin::default(), message).at("kind"));
            }
        }
    }
    oldest
}
