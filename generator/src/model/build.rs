//! The result of the pipeline, which every command and emitter reads and none changes.

use crdsmith_schemas::Crd;

use super::declared::{Declarations, Relations, Topologies};
use super::{AllCrds, Api, Destination, GroupKind};

/// An API in all its forms.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// The project's name: the first crate that declares kinds, else the first label of the API group.
    pub name: String,
    /// The Rust types, with conventions applied whether or not the CRDs get them.
    pub declarations: Declarations,
    /// The resolved `mirrors` and `converts_from` markers of `declarations`.
    pub relations: Relations,
    /// The list and map types of `declarations`. It is empty unless the build is for the Rust output.
    pub topologies: Topologies,
    /// The API with every feature gate on.
    pub api: Api,
    /// The CRDs of the default feature set, before any destination's edits.
    pub crds: Vec<Crd>,
    /// The CRDs of the other feature sets, by name.
    pub feature_sets: Vec<(String, Vec<Crd>)>,
    /// What each destination gets of those.
    pub destinations: Vec<Destination>,
    /// The kinds of the input that the settings leave out.
    pub unselected: Vec<GroupKind>,
}

impl Build {
    /// Derives [`Self::name`]. It never depends on a folder's name, which can differ between machines.
    pub(crate) fn name_for(declarations: &Declarations, api: &Api) -> String {
        let first_crate = declarations.crates.iter().map(|krate| krate.name.as_str()).min();
        let first_group = api.kinds.iter().filter_map(|kind| kind.resource.group.split('.').next()).min();
        first_crate.or(first_group).unwrap_or("api").to_owned()
    }

    pub(crate) fn all_crds(&self) -> AllCrds<'_> {
        AllCrds { default_set: &self.crds, other_sets: &self.feature_sets, destinations: &self.destinations }
    }

    /// Lists every feature set's name and CRDs, starting with the default set.
    pub(crate) fn sets(&self) -> impl DoubleEndedIterator<Item = (&str, &[Crd])> + Clone {
        self.all_crds().sets()
    }
}
