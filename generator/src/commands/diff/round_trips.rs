//! Changes to what the server does to an object between the versions of a CRD that has no conversion webhook.
//!
//! An object passes through the storage version on every write, and through any served version on an update, such as
//! that of `kubectl label`.

use std::collections::HashSet;

use crdsmith_schemas::{Crd, Origin, Version};

use super::change::{ChangeLocation, Changes, WITHOUT_WEBHOOK};
use crate::model::change_rule::{Rule, Severity};
use crate::passes::version_losses::{Effect, Loss, between};

pub(super) fn compare(old: &Crd, new: &Crd, location: &ChangeLocation, changes: &mut Changes) {
    // A webhook that was removed is a finding of its own.
    if old.has_conversion_webhook() || new.has_conversion_webhook() {
        return;
    }
    let of_kind = changes
        .0
        .iter()
        .filter(|change| (&change.place.group, &change.place.kind) == (&location.group, &location.kind));
    let breaking = of_kind.filter(|change| change.rule.severity() == Severity::Breaks);
    let reported: HashSet<_> = breaking.map(|change| (change.rule, change.place.path.clone())).collect();

    for own in &new.spec.versions {
        for other in new.spec.versions.iter().filter(|other| other.name != own.name && is_live(other)) {
            let mut seen = HashSet::new();
            for Loss { effect, path, origins, .. } in new_losses(old, own, other) {
                let (rule, verb) = describe(effect);
                if !reported.contains(&(rule, path.to_string())) && seen.insert((effect, path.clone())) {
                    let location = ChangeLocation { path: path.into(), ..location.of_version(&own.name) };
                    let way = if other.storage { "the storage version" } else { "an update through" };
                    let (subject, own, other) = (location.subject(), &own.name, &other.name);
                    let message = format!("{WITHOUT_WEBHOOK}, {subject} of `{own}` {verb} {way} `{other}`");
                    changes.add(rule, &location, origins, message);
                }
            }
        }
        for Loss { path, origins: [origin, _], .. } in newly_stored_defaults(old, new, own).unwrap_or_default() {
            if !reported.contains(&(Rule::DefaultChanged, path.to_string())) {
                let location = ChangeLocation { path: path.into(), ..location.of_version(&own.name) };
                let (subject, own) = (location.subject(), &own.name);
                let message = format!("{WITHOUT_WEBHOOK}, {subject} of `{own}` now keeps its default in storage");
                changes.add(Rule::DefaultChanged, &location, [Origin::default(), origin], message);
            }
        }
    }
}

/// Lists the fields of `own` that have a default, and that only the `old` storage version prunes.
fn newly_stored_defaults(old: &Crd, new: &Crd, own: &Version) -> Option<Vec<Loss>> {
    let old_own = old.version(&own.name).filter(|old_own| old_own.served && own.served)?;
    let pruned = |version: &Version, crd: &Crd| {
        let losses = between(version, crd.storage_version()?).into_iter();
        Some(Vec::from_iter(losses.filter(|loss| loss.effect == Effect::Pruned)))
    };
    let (before, after, mut losses) = (pruned(old_own, old)?, pruned(own, new)?, pruned(own, old)?);
    let is_in = |pruned: &[Loss], loss: &Loss| pruned.iter().any(|outer| outer.path.contains(&loss.path));
    losses.retain(|loss| loss.has_default && is_in(&before, loss) && !is_in(&after, loss));
    Some(losses)
}

fn is_live(version: &Version) -> bool {
    version.served || version.storage
}

/// Lists what `other` does to the objects of `own`, and did not do under the `old` CRD.
fn new_losses(old: &Crd, own: &Version, other: &Version) -> Vec<Loss> {
    let [old_own, old_other] = [own, other].map(|version| old.version(&version.name).filter(|old| is_live(old)));
    let mut losses = old_own.map(|old_own| between(old_own, other)).unwrap_or_default();
    let is_written_into = own.served && other.storage;
    if is_written_into {
        // Both origins of these are in the new sources.
        let of_writes = between(own, other).into_iter();
        losses.extend(of_writes.map(|loss| Loss { origins: [Origin::default(), loss.origins[0]], ..loss }));
    }
    let Some(old_own) = old_own else { return losses };

    // What an update could lose before is news if every write loses it now.
    let old_other = old_other.filter(|old_other| old_other.storage || !is_written_into);
    let known: HashSet<_> = old_other
        .into_iter()
        .flat_map(|old_other| between(old_own, old_other))
        .map(|loss| (loss.effect, loss.path))
        .collect();
    let into_storage = old.storage_version().into_iter().flat_map(|stored| between(old_own, stored));
    let never_stored =
        Vec::from_iter(into_storage.filter(|loss| loss.effect == Effect::Pruned && loss.path.collection().is_none()));
    losses.retain(|loss| {
        let is_of_absent_field = matches!(loss.effect, Effect::Defaulted | Effect::Required);
        let was_never_stored =
            |pruned: &Loss| pruned.path.contains(&loss.path) && !(is_of_absent_field && pruned.path == loss.path);
        !known.contains(&(loss.effect, loss.path.clone())) && !never_stored.iter().any(was_never_stored)
    });
    losses
}

fn describe(effect: Effect) -> (Rule, &'static str) {
    match effect {
        Effect::Pruned => (Rule::FieldRemoved, "is lost in"),
        Effect::NullDropped => (Rule::NullableRemoved, "cannot be null in"),
        Effect::Retyped => (Rule::TypeChanged, "has another type in"),
        Effect::Defaulted => (Rule::DefaultChanged, "gets another default in"),
        Effect::Required => (Rule::RequiredAdded, "is required in"),
    }
}
