//! Changes to the resources and attributes of the Terraform provider.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;

use super::change::{ChangeLocation, Changes};
use super::snapshot::Snapshot;
use crate::model::change_rule::Rule;
use crate::model::terraform_names::{attribute_name, attribute_type, forces_replacement, resource_name};
use crate::model::{Api, FieldPath, Kind, Property, Shape, Type};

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
    let mut comparison =
        AttributeComparison { old: &old.api, new: &new.api, reported: ReportedChanges::of(changes), found: changes };
    for before in &old.api.kinds {
        let Some(from) = resource_name(old_provider, &before.resource) else { continue };
        let [group, kind, version] = identity(before);
        let location = ChangeLocation { group, kind, ..ChangeLocation::default() }.of_version(&version);
        if comparison.reported.covers_version(&location) {
            continue;
        }
        let after = kinds.get(&identity(before));
        let origins = [before.resource.origin, after.map(|after| after.resource.origin).unwrap_or_default()];
        let Some((after, to)) = after.and_then(|after| Some((after, resource_name(new_provider, &after.resource)?)))
        else {
            comparison.found.add(
                Rule::TerraformRemoved,
                &location,
                origins,
                format!("the resource `{from}` was removed"),
            );
            continue;
        };
        if from != to {
            comparison.found.add(
                Rule::TerraformRenamed,
                &location,
                origins,
                format!("the resource `{from}` is now `{to}`"),
            );
        }
        comparison.types(&before.root, &after.root, &location, false);
    }
}

/// The kinds, versions and fields that are already reported as removed, renamed or retyped. Their resources and
/// attributes change with them, which is no second finding.
struct ReportedChanges(HashSet<(String, String, Option<String>, FieldPath)>);

impl ReportedChanges {
    fn of(Changes(changes): &Changes) -> Self {
        let causes = [
            Rule::KindRemoved,
            Rule::NameChanged,
            Rule::VersionRemoved,
            Rule::VersionUnserved,
            Rule::FieldRemoved,
            Rule::TypeChanged,
        ];
        Self(
            changes
                .iter()
                .filter(|change| causes.contains(&change.rule))
                .map(|change| Self::key(&change.place))
                .collect(),
        )
    }

    fn covers(&self, location: &ChangeLocation) -> bool {
        self.0.contains(&Self::key(location))
    }

    fn covers_version(&self, location: &ChangeLocation) -> bool {
        self.covers(location) || self.covers(&ChangeLocation { version: None, ..location.clone() })
    }

    /// A change to the elements of a list or map counts for its whole attribute.
    fn key(location: &ChangeLocation) -> (String, String, Option<String>, FieldPath) {
        let mut path = location.field_path();
        while let Some(collection) = path.collection() {
            path = collection;
        }
        (location.group.clone(), location.kind.clone(), location.version.clone(), path)
    }
}

/// Compares the attributes of two resources.
struct AttributeComparison<'a> {
    old: &'a Api,
    new: &'a Api,
    reported: ReportedChanges,
    found: &'a mut Changes,
}

impl AttributeComparison<'_> {
    /// Compares two types. `skip_replacement` is set where an edit cannot newly replace the object: a parent already
    /// replaces it, or the value is read-only.
    fn types(&mut self, old: &Type, new: &Type, location: &ChangeLocation, skip_replacement: bool) {
        if !skip_replacement && forces_replacement(new) && !forces_replacement(old) {
            let origins =
                [old.origin, new.constraints.immutable.map_or(new.origin, |marker| marker.origin.or(new.origin))];
            let message = format!("changing {} now replaces the resource", location.subject());
            self.found.add(Rule::TerraformReplacement, location, origins, message);
        }
        let skip_replacement = skip_replacement || forces_replacement(old) || forces_replacement(new);
        match (old.element().zip(new.element()), old.object().zip(new.object())) {
            (Some((old, new)), _) => self.types(old, new, &location.elements(), skip_replacement),
            (None, Some((old, new))) => {
                let (old, new) = (&self.old[old], &self.new[new]);
                let by_name: HashMap<_, _> = new.properties.iter().map(|after| (&after.name, after)).collect();
                for before in &old.properties {
                    let location = location.field(&before.name);
                    let skip_replacement = skip_replacement || location.path == "status";
                    self.attribute(before, by_name.get(&before.name).copied(), new.origin, &location, skip_replacement);
                }
            }
            (None, None) => {}
        }
    }

    fn attribute(
        &mut self,
        old: &Property,
        new: Option<&Property>,
        parent: Origin,
        location: &ChangeLocation,
        skip_replacement: bool,
    ) {
        let Some(from) = attribute_name(old).filter(|_| !self.reported.covers(location)) else { return };
        let origins = [old.origin, new.map_or(parent, |new| new.terraform.origin.or(new.origin))];
        let Some((new, to)) = new.and_then(|new| Some((new, attribute_name(new)?))) else {
            self.found.add(Rule::TerraformRemoved, location, origins, format!("the attribute `{from}` was removed"));
            return;
        };
        if from != to {
            self.found.add(Rule::TerraformRenamed, location, origins, format!("the attribute `{from}` is now `{to}`"));
        }
        let [was, is] =
            [old, new].map(|side| if side.terraform.json { "JSON string".to_owned() } else { attribute_type(side) });
        if was != is {
            let message = format!("the attribute `{to}` changed from {was} to {is}");
            self.found.add(Rule::TerraformRetyped, location, origins, message);
        } else if old.terraform.json {
            let whole = |property: &Property| Type { shape: Shape::AnyValue, ..property.ty.clone() };
            self.types(&whole(old), &whole(new), location, skip_replacement);
        } else {
            self.types(&old.ty, &new.ty, location, skip_replacement);
        }
    }
}
