//! Packages, features and dependencies, as cargo resolves them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Workspace {
    pub root: PathBuf,
    /// The members and all that they depend on.
    pub packages: Vec<Package>,
    /// The packages in which to look for kinds.
    pub selected: Vec<PackageId>,
}

/// An index into [`Workspace::packages`].
pub type PackageId = usize;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// The folder of its `Cargo.toml`.
    pub dir: PathBuf,
    pub is_member: bool,
    pub library: Option<Target>,
    pub binaries: Vec<Target>,
    /// The features that are on.
    pub features: BTreeSet<String>,
    /// Its normal dependencies, by the names that its code uses for them.
    pub dependencies: BTreeMap<String, PackageId>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Target {
    /// As in a path: `example_api`.
    pub name: String,
    pub root_file: PathBuf,
    pub edition: u16,
    pub is_proc_macro: bool,
}
