//! The result of the pipeline, which every command and emitter reads and none changes.

use crdsmith_schemas::Crd;

use super::Api;
use super::declared::{Declarations, Relations};

/// The feature set whose files have the plain names.
pub const DEFAULT_SET: &str = "Default";

/// An API in all its forms.
#[derive(Debug, Default)]
pub struct Build {
    /// The project's name: the first crate that declares kinds, else the first label of the API group.
    pub name: String,
    /// The Rust types, with conventions applied whether or not the CRDs get them.
    pub declarations: Declarations,
    /// The resolved `mirrors` and `converts_from` markers of `declarations`.
    #[doc(hidden)]
    pub relations: Relations,
    /// The API with every feature gate on.
    pub api: Api,
    /// The CRDs of the default feature set.
    pub crds: Vec<Crd>,
    /// The CRDs of the other feature sets, by name.
    pub feature_sets: Vec<(String, Vec<Crd>)>,
}

impl Build {
    /// Lists every feature set's name and CRDs, starting with the default set.
    pub(crate) fn sets(&self) -> impl DoubleEndedIterator<Item = (&str, &[Crd])> + Clone {
        let others = self.feature_sets.iter().map(|(name, crds)| (name.as_str(), crds.as_slice()));
        std::iter::once((DEFAULT_SET, self.crds.as_slice())).chain(others)
    }
}
