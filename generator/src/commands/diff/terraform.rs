//! Changes to the resources and attributes of the Terraform provider.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;

use super::{Changes, Place, Rule, Snapshot};
use crate::model::terraform_names::{attribute_name, attribute_type, forces_replacement, resource_name};
use crate::model::{Api, Kind, Property, Shape, Type};

pub(super) fn compare(old: &Snapshot, new: &Snapshot, changes: &mut Changes) {
    let (Some(old_provider), Some(new_provider)) = (&old.provider, &new.provider) else { return };
    // CRD files say nothing of the names that a project gives its attributes.
    if old.is_loose != new.is_loose {
        return;
    }
    // A provider that nobody has named is not shipped under the name that we derive.
    let old_provider = if old.names_provider || new.names_provider { old_provider } else { new_provider };
    let identity =
        |kind: &Kind| [&kind.resource.group, &kind.resource.names.kind, &kind.resource.version].map(String::clone);
    let kinds: HashMap<_, _> = new.api.kinds.iter().map(|kind| (identity(kind), kind)).collect();
    let mut walk = Walk { old: &old.api, new: &new.api, found: Changes::default() };
    for before in &old.api.kinds {
        let Some(from) = resource_name(old_provider, &before.resource) else { continue };
        let [group, kind, version] = identity(before);
        let place = Place { group, kind, ..Place::default() }.of_version(&version);
        let after = kinds.get(&identity(before));
        let at = [before.resource.origin, after.map(|it| it.resource.origin).unwrap_or_default()];
        let Some((after, to)) = after.and_then(|it| Some((it, resource_name(new_provider, &it.resource)?))) else {
            walk.found.add(Rule::TerraformRemoved, &place, at, format!("the resource `{from}` was removed"));
            continue;
        };
        if from != to {
            walk.found.add(Rule::TerraformRenamed, &place, at, format!("the resource `{from}` is now `{to}`"));
        }
        walk.types(&before.root, &after.root, &place, false);
    }
    add_unless_implied(walk.found, changes);
}

/// An attribute that goes or changes along with its field is no second finding.
fn add_unless_implied(Changes(found): Changes, changes: &mut Changes) {
    let causes = [
        Rule::KindRemoved,
        Rule::NameChanged,
        Rule::VersionRemoved,
        Rule::VersionUnserved,
        Rule::FieldRemoved,
        Rule::TypeChanged,
    ];
    let causes = changes.0.iter().filter(|change| causes.contains(&change.rule));
    let key = |place: &Place, version: Option<&String>, path: &str| {
        (place.group.clone(), place.kind.clone(), version.cloned(), path.replace("[*]", ""))
    };
    let causes: HashSet<_> = causes.map(|it| key(&it.place, it.place.version.as_ref(), &it.place.path)).collect();
    let is_implied = |place: &Place| {
        let parents = place.path.match_indices('.').map(|(end, _)| &place.path[..end]);
        let mut paths = parents.chain(["", &place.path]);
        causes.contains(&key(place, None, ""))
            || paths.any(|path| causes.contains(&key(place, place.version.as_ref(), path)))
    };
    changes.0.extend(found.into_iter().filter(|change| !is_implied(&change.place)));
}

struct Walk<'a> {
    old: &'a Api,
    new: &'a Api,
    found: Changes,
}

impl Walk<'_> {
    /// `is_settled` says that no edit here could newly replace the object: one did already, or nobody can edit it.
    fn types(&mut self, old: &Type, new: &Type, place: &Place, is_settled: bool) {
        if !is_settled && forces_replacement(new) && !forces_replacement(old) {
            let at = [old.origin, new.constraints.immutable.map_or(new.origin, |it| it.origin.or(new.origin))];
            let message = format!("changing {} now replaces the resource", place.subject());
            self.found.add(Rule::TerraformReplacement, place, at, message);
        }
        let is_settled = is_settled || forces_replacement(old) || forces_replacement(new);
        match (old.element().zip(new.element()), old.object().zip(new.object())) {
            (Some((old, new)), _) => self.types(old, new, &place.element(), is_settled),
            (None, Some((old, new))) => {
                let (old, new) = (&self.old[old], &self.new[new]);
                let by_name: HashMap<_, _> = new.properties.iter().map(|it| (&it.name, it)).collect();
                for before in &old.properties {
                    let place = place.field(&before.name);
                    let is_settled = is_settled || place.path == "status";
                    self.attribute(before, by_name.get(&before.name).copied(), new.origin, &place, is_settled);
                }
            }
            (None, None) => {}
        }
    }

    fn attribute(&mut self, old: &Property, new: Option<&Property>, parent: Origin, place: &Place, is_settled: bool) {
        let Some(from) = attribute_name(old) else { return };
        let at = [old.origin, new.map_or(parent, |new| new.terraform.origin.or(new.origin))];
        let Some((new, to)) = new.and_then(|new| Some((new, attribute_name(new)?))) else {
            self.found.add(Rule::TerraformRemoved, place, at, format!("the attribute `{from}` was removed"));
            return;
        };
        if from != to {
            self.found.add(Rule::TerraformRenamed, place, at, format!("the attribute `{from}` is now `{to}`"));
        }
        let [was, is] =
            [old, new].map(|it| if it.terraform.json { "JSON string".to_owned() } else { attribute_type(it) });
        if was != is {
            let message = format!("the attribute `{to}` changed from {was} to {is}");
            self.found.add(Rule::TerraformRetyped, place, at, message);
        } else if old.terraform.json {
            let whole = |property: &Property| Type { shape: Shape::AnyValue, ..property.ty.clone() };
            self.types(&whole(old), &whole(new), place, is_settled);
        } else {
            self.types(&old.ty, &new.ty, place, is_settled);
        }
    }
}
