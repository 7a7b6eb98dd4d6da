//! The CRDs of every feature set, as each destination gets them.

use std::path::PathBuf;
use std::sync::Arc;

use crdsmith_schemas::Crd;

/// The feature set whose files have the plain names.
pub const DEFAULT_SET: &str = "Default";

/// A folder that gets CRDs: an entry of `[[crds.destinations]]`, or the main folder if no entry sets its layout.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The index of its entry in `[[crds.destinations]]`.
    pub(crate) entry: Option<usize>,
    /// The absolute path of the folder.
    pub(crate) dir: PathBuf,
    /// The path of the folder from the project's; `None` for the main folder of the CRDs.
    pub(crate) name: Option<String>,
    /// Whether it gets manifests, which are installed, rather than JSON Schemas.
    pub(crate) has_manifests: bool,
    /// The feature sets that it writes. The first goes to `dir` itself, and the others to folders beside it.
    pub(crate) sets: Vec<DestinationSet>,
}

/// What one destination gets of one feature set.
#[derive(Clone, Debug)]
pub(crate) struct DestinationSet {
    pub name: String,
    pub crds: Vec<DestinationCrd>,
}

/// One CRD of a destination. Most are not edited, and those are not copied.
#[derive(Clone, Debug)]
pub(crate) struct DestinationCrd {
    /// The index of the CRD among those of its feature set.
    pub index: usize,
    /// The CRD with the destination's labels, annotations and patches, if it has any.
    pub edited: Option<Arc<Crd>>,
    /// Helm renders a part of the CRD that the server's checks depend on, so they cannot be run.
    pub depends_on_helm: bool,
}

/// A view of the CRDs of every feature set and destination.
#[derive(Clone, Copy)]
pub(crate) struct AllCrds<'a> {
    pub default_set: &'a [Crd],
    pub other_sets: &'a [(String, Vec<Crd>)],
    pub destinations: &'a [Destination],
}

impl<'a> AllCrds<'a> {
    /// Lists every feature set with its CRDs before any destination's edits, starting with the default set.
    pub fn sets(self) -> impl DoubleEndedIterator<Item = (&'a str, &'a [Crd])> + Clone {
        let others = self.other_sets.iter().map(|(name, crds)| (name.as_str(), crds.as_slice()));
        std::iter::once((DEFAULT_SET, self.default_set)).chain(others)
    }

    /// Returns the feature set that the main folder holds.
    pub fn main_set(self) -> &'a str {
        let own_set = self.manifest_destinations().find_map(|destination| destination.sets.first());
        own_set.map_or(DEFAULT_SET, |set| &set.name)
    }

    /// Returns the CRDs that a destination writes for one feature set.
    pub fn written(self, set: &'a DestinationSet) -> Vec<&'a Crd> {
        let unedited = self.unedited(&set.name);
        set.crds.iter().map(|crd| crd.edited.as_deref().unwrap_or(&unedited[crd.index])).collect()
    }

    /// Returns the CRDs that a cluster with this feature set runs. Each is as the main folder has it, or else the
    /// first other destination that has it.
    pub fn installed(self, set: &str) -> Vec<&'a Crd> {
        let unedited = self.unedited(set);
        let mut installed: Vec<&Crd> = unedited.iter().collect();
        let sets = self.manifest_destinations().rev().flat_map(|destination| &destination.sets);
        for crd in sets.filter(|written| written.name == set).flat_map(|written| &written.crds) {
            installed[crd.index] = crd.edited.as_deref().unwrap_or(&unedited[crd.index]);
        }
        installed
    }

    /// Lists the destinations that get manifests, starting with those of the main folder.
    pub fn manifest_destinations(self) -> impl DoubleEndedIterator<Item = &'a Destination> {
        let all = self.destinations.iter().filter(|destination| destination.has_manifests);
        all.clone().filter(|destination| destination.name.is_none()).chain(all.filter(|other| other.name.is_some()))
    }

    fn unedited(self, set: &str) -> &'a [Crd] {
        self.sets().find(|(name, _)| *name == set).map_or(&[], |(_, crds)| crds)
    }
}
