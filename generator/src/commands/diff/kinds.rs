//! Changes to a CRD's names, versions and subresources.

use std::collections::HashMap;

use crdsmith_schemas::{Crd, Published, Scale, Version};

use super::change::{ChangeLocation, Changes, is_alpha};
use super::{round_trips, schemas};
use crate::model::FieldPath;
use crate::model::change_rule::Rule;
use crate::model::logic::Solver;

pub(super) fn compare(old: &[&Crd], new: &[&Crd], feature_set: Option<&str>, solver: &Solver, changes: &mut Changes) {
    let by_kind: HashMap<_, _> = new.iter().map(|crd| ((&crd.spec.group, &crd.spec.names.kind), crd)).collect();
    let by_name: HashMap<_, _> = new.iter().map(|crd| (&crd.metadata.name, crd)).collect();
    for old in old {
        let (group, kind) = (&old.spec.group, &old.spec.names.kind);
        let location = ChangeLocation {
            group: group.clone(),
            kind: kind.clone(),
            feature_set: feature_set.map(str::to_owned),
            is_alpha: old.spec.versions.iter().all(|version| is_alpha(&version.name)),
            ..ChangeLocation::default()
        };
        match by_kind.get(&(group, kind)).or(by_name.get(&old.metadata.name)) {
            Some(new) => {
                names(old, new, &location, changes);
                versions(old, new, &location, solver, changes);
                operations(old, new, &location, changes);
                round_trips::compare(old, new, &location, changes);
            }
            None => {
                let message = format!("the kind `{kind}` of `{group}` was removed");
                changes.add(Rule::KindRemoved, &location, [old.origin, Default::default()], message);
            }
        }
    }
}

fn names(old: &Crd, new: &Crd, location: &ChangeLocation, changes: &mut Changes) {
    let origins = |keyword| [old.origin_of(keyword), new.origin_of(keyword)];
    let (before, after) = (&old.spec.names, &new.spec.names);
    if old.spec.scope != new.spec.scope {
        let message = format!("the scope changed from `{:?}` to `{:?}`", old.spec.scope, new.spec.scope);
        changes.add(Rule::ScopeChanged, location, origins("scope"), message);
    }
    for (keyword, from, to) in [("kind", &before.kind, &after.kind), ("plural", &before.plural, &after.plural)] {
        if from != to {
            let message = format!("the {keyword} changed from `{from}` to `{to}`");
            changes.add(Rule::NameChanged, location, origins(keyword), message);
        }
    }
    if before.kind != after.kind {
        return;
    }
    let singular = |crd: &Crd| vec![crd.spec.names.singular.clone().unwrap_or(before.kind.to_lowercase())];
    let list_kind = |crd: &Crd| vec![crd.spec.names.list_kind.clone().unwrap_or(format!("{}List", before.kind))];
    for (keyword, what, from, to) in [
        ("singular", "singular", &singular(old), &singular(new)),
        ("listKind", "list kind", &list_kind(old), &list_kind(new)),
        ("shortNames", "short name", &before.short_names, &after.short_names),
        ("categories", "category", &before.categories, &after.categories),
    ] {
        for name in from.iter().filter(|name| !to.contains(name)) {
            changes.add(Rule::AliasRemoved, location, origins(keyword), format!("the {what} `{name}` was removed"));
        }
    }
}

/// Compares the verbs and the scale subresource, where OpenAPI gives them. A CRD has every verb.
fn operations(old: &Crd, new: &Crd, location: &ChangeLocation, changes: &mut Changes) {
    let has_scale = |crd: &Crd| match crd.published() {
        Some(published) => published.has(Published::SCALE),
        None => crd.spec.versions.iter().any(|version| version.subresources.scale.is_some()),
    };
    if old.published().is_some() && has_scale(old) && !has_scale(new) {
        let origins = [old.origin_of(Published::SCALE), new.origin];
        changes.add(Rule::SubresourceRemoved, location, origins, "the `scale` subresource was removed".into());
    }
    let Some((before, after)) = old.published().zip(new.published()) else { return };
    for verb in before.verbs().filter(|verb| !after.has(verb)) {
        let origins = [old.origin_of(verb), new.origin];
        changes.add(Rule::SubresourceRemoved, location, origins, format!("the verb `{verb}` was removed"));
    }
}

fn versions(old: &Crd, new: &Crd, location: &ChangeLocation, solver: &Solver, changes: &mut Changes) {
    for before in &old.spec.versions {
        let (location, name) = (location.of_version(&before.name), &before.name);
        let Some(after) = new.version(name) else {
            // A version that is neither served nor stored is safe to remove.
            if before.served || before.storage {
                let message = format!("the version `{name}` was removed");
                changes.add(Rule::VersionRemoved, &location, [before.origin, new.origin], message);
            }
            continue;
        };
        if before.served && !after.served {
            let message = format!("the version `{name}` is no longer served");
            changes.add(Rule::VersionUnserved, &location, [before.origin, after.origin], message);
        }
        if before.storage
            && new.published().is_none()
            && let Some(stored) = new.storage_version().filter(|stored| stored.name != *name)
        {
            let message = format!("objects are now stored as `{}`, not `{name}`", stored.name);
            changes.add(Rule::StorageVersionChanged, &location, [before.origin, stored.origin], message);
        }
        if before.served && after.served {
            endpoints(before, after, new.published(), &location, changes);
        }
        if let (Some(old_root), Some(new_root)) = (before.root(), after.root()) {
            schemas::compare_roots(old_root, new_root, &location, solver, changes);
        }
    }
    if old.has_conversion_webhook() && !new.has_conversion_webhook() && new.spec.versions.len() > 1 {
        let origins = [old.origin_of("conversion"), new.origin];
        changes.add(Rule::ConversionRemoved, location, origins, "the conversion webhook was removed".into());
    }
}

fn endpoints(
    old: &Version,
    new: &Version,
    published: Option<Published<'_>>,
    location: &ChangeLocation,
    changes: &mut Changes,
) {
    let origins = [old.origin, new.origin];
    let (before, after) = (&old.subresources, &new.subresources);
    for (name, was, is) in [
        ("status", before.status.is_some(), after.status.is_some()),
        (
            "scale",
            before.scale.is_some(),
            after.scale.is_some() || published.is_some_and(|it| it.has(Published::SCALE)),
        ),
    ] {
        if was && !is {
            changes.add(Rule::SubresourceRemoved, location, origins, format!("the `{name}` subresource was removed"));
        }
    }
    let had_status = old.root().is_some_and(|root| root.properties.contains_key("status"));
    if had_status && before.status.is_none() && after.status.is_some() {
        let message = "`status` became a subresource, so a write to the object no longer sets it";
        changes.add(Rule::SubresourceChanged, location, origins, message.into());
    }
    if let (Some(before), Some(after)) = (&before.scale, &after.scale) {
        for (from, to) in scale_paths(before).into_iter().zip(scale_paths(after)) {
            if let Some(from) = from.filter(|_| from != to) {
                let message = format!("the `scale` subresource no longer uses `{from}`");
                changes.add(Rule::SubresourceChanged, location, [before.origin, after.origin], message);
            }
        }
    }
    for field in &old.selectable_fields {
        if !new.selectable_fields.iter().any(|kept| kept.json_path == field.json_path) {
            let location = location.field(FieldPath::parse(&field.json_path).as_str());
            let message = format!("{} is no longer a field selector", location.subject());
            changes.add(Rule::SelectableFieldRemoved, &location, [field.origin, new.origin], message);
        }
    }
}

fn scale_paths(scale: &Scale) -> [Option<&String>; 3] {
    [Some(&scale.spec_replicas_path), Some(&scale.status_replicas_path), scale.label_selector_path.as_ref()]
}
