//! `crdsmith diff`: which changes between two states of an API break someone, and whom.

mod adoption;
mod baseline;
mod change;
mod conditions;
mod defaults;
mod junctors;
mod kinds;
mod limits;
mod moves;
mod old_schema;
mod pairs;
mod report;
mod round_trips;
mod schemas;
mod snapshot;
mod terraform;
mod values;
mod verdict;
mod witness;

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Crd;

pub use self::baseline::Baseline;
use self::change::Changes;
pub use self::change::{Change, ChangeLocation};
pub use self::report::{Comparison, markdown};
pub use self::snapshot::Snapshot;
pub use self::verdict::{Verdict, judge};
use self::witness::WitnessFinder;
use crate::config::checks;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Sources};
use crate::input::cargo::Flags;
use crate::input::project::Project;
use crate::model::change_rule::{Rule, Victim};
use crate::model::logic::Solver;
use crate::passes::version_drift;

/// The work for all proofs that a changed rule is harmless. After that, every changed rule is reported.
const MAX_PROOF_STEPS: usize = 200_000_000;

/// Compares a project with `against`, a git ref or a path, and reports each change with its verdict.
pub fn run(
    project: &Project,
    against: &str,
    flags: &Flags,
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> Result<Comparison, Failed> {
    let mut baseline = Baseline::find(against, project).map_err(|error| diagnostics.fail(error))?;
    let mut new = baseline.read_new(project, sources, diagnostics)?;
    let mut old = baseline.read_old(project, flags, sources, diagnostics)?;
    if old.is_loose {
        new.keep_destinations_in(|dir| baseline.is_folder(dir));
    }
    if old.api.kinds.is_empty() {
        let unselected = [old.unselected.as_slice(), &new.unselected].concat();
        if new.api.kinds.is_empty() {
            let error = Diagnostic::of(Code::NoKinds, "neither side has a kind to compare");
            return Err(diagnostics.fail(match unselected.is_empty() {
                true => {
                    error.help("if yours are behind a Cargo feature or in another package, pass `--features` or `-p`")
                }
                false => checks::explain_unselected(error, &project.config, &unselected),
            }));
        }
        let warning = Diagnostic::of(Code::NoBaseline, format!("the API did not exist in `{against}`"))
            .help("if it has moved, name its old path: `--against REF:old/path`");
        diagnostics.push(checks::explain_unselected(warning, &project.config, &old.unselected));
    }

    let harmless = adoption::reconcile(&mut old, &new, sources);
    let mut changes = judge(compare(&old, &new), &project.config, diagnostics);
    changes.extend(harmless.into_iter().map(|change| (change, Verdict::Warning)));
    let mut finder = WitnessFinder::new(&old, &new, project.config.kubernetes);
    let mut witnesses = Vec::new();
    for (change, verdict) in &mut changes {
        let witness = (*verdict == Verdict::Breaking).then(|| finder.find(change)).flatten();
        change.before = baseline.show(change.before, sources);
        diagnostics.push(change.to_diagnostic_with(witness.as_ref(), verdict));
        witnesses.push(witness);
    }
    diagnostics.extend(drift_of_new_versions(&old, &new));
    Ok(Comparison { changes, witnesses })
}

/// Warns of what each version that the change adds lacks of the one before it.
fn drift_of_new_versions(old: &Snapshot, new: &Snapshot) -> Vec<Diagnostic> {
    let by_name: HashMap<_, _> = old.crds.iter().map(|crd| (&crd.metadata.name, crd)).collect();
    let of_crd = |crd: &Crd| {
        let old = by_name.get(&crd.metadata.name);
        version_drift::warnings(crd, |version| old.is_some_and(|old| old.version(&version.name).is_none()))
    };
    new.crds.iter().flat_map(of_crd).collect()
}

/// Lists every change that can break someone, in the order of the old API.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let (mut changes, mut seen) = (Vec::new(), HashSet::new());
    // A change that several feature sets or destinations share is listed once.
    let mut add = |Changes(found), folder: Option<&str>| {
        for mut change in found {
            if seen.insert((
                change.rule,
                ChangeLocation { feature_set: None, ..change.place.clone() },
                change.message.clone(),
            )) {
                if let Some(folder) = folder {
                    change.message += &format!(" in {folder}");
                }
                changes.push(change);
            }
        }
    };
    let solver = Solver::new(MAX_PROOF_STEPS);
    for upgrade in pairs::upgrades(old.all_crds(), new.all_crds()) {
        let mut found = Changes::default();
        kinds::compare(&upgrade.old, &upgrade.new, upgrade.feature_set, &solver, &mut found);
        add(found, upgrade.folder.as_deref());
    }
    // This leaves out what the changes so far imply.
    let mut changes = Changes(changes);
    terraform::compare(old, new, &mut changes);

    let Changes(mut changes) = changes;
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
