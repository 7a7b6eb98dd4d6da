//! The four outputs. Each is a pure function from an [`Input`] to files.

pub mod crd;
pub mod docs;
pub mod example;
pub mod markdown;
pub mod rust;
pub mod terraform;
mod yaml;

use std::path::{Path, PathBuf};

use crdsmith_schemas::Crd;

use crate::config::{Config, Output};
use crate::declared::Declarations;
use crate::model::Api;

pub struct Input<'a> {
    /// The project's name: that of its first crate with kinds, or else the start of its first group.
    pub name: &'a str,
    pub config: &'a Config,
    /// The folder of outputs that `crdsmith.toml` does not move.
    pub out: &'a Path,
    /// With everything that is behind a gate.
    pub api: &'a Api,
    /// With conventions applied, whether or not the CRDs get them. Empty when all input is CRD files.
    pub declarations: &'a Declarations,
    /// The CRDs of the default feature set, exactly as they are written.
    pub crds: &'a [Crd],
    /// Those of the other feature sets, by name.
    pub feature_sets: &'a [(String, Vec<Crd>)],
}

impl Input<'_> {
    pub fn dir_of(&self, output: Output) -> PathBuf {
        self.config.dir_of(output, self.out)
    }
}
