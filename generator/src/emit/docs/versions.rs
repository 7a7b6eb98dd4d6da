//! The versions of each kind, in the order in which a page shows them.

use std::collections::BTreeMap;

use crate::model::{Api, Kind, Resource, version_priority};

/// All versions of one kind, with the preferred version first.
pub struct Versions<'a>(Vec<&'a Kind>);

/// Groups the versions of each kind, and sorts the kinds by group and name.
pub fn by_name(api: &Api) -> Vec<Versions<'_>> {
    let mut kinds = BTreeMap::<_, Vec<&Kind>>::new();
    for kind in &api.kinds {
        kinds.entry((&kind.resource.group, &kind.resource.names.kind)).or_default().push(kind);
    }
    for versions in kinds.values_mut() {
        versions.sort_by_key(|Kind { resource, .. }| {
            (!resource.served, resource.deprecated, version_priority(&resource.version))
        });
    }
    kinds.into_values().map(Versions).collect()
}

impl<'a> Versions<'a> {
    pub fn all(&self) -> &[&'a Kind] {
        &self.0
    }

    /// Returns the resource of the preferred version.
    pub fn resource(&self) -> &Resource {
        &self.0[0].resource
    }

    pub fn docs(&self) -> &str {
        self.0.iter().map(|kind| kind.resource.docs.as_str()).find(|docs| !docs.is_empty()).unwrap_or_default()
    }

    pub fn group_name(&self) -> &str {
        if self.resource().group.is_empty() { "core" } else { &self.resource().group }
    }

    pub fn page_name(&self) -> String {
        format!("{}_{}.md", self.group_name(), self.resource().names.plural)
    }
}
