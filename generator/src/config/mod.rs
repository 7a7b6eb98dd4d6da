//! `crdsmith.toml`.

pub(crate) mod allow;
pub mod crds;
pub mod diff;
pub mod docs;
mod file;
mod mistakes;
pub mod rust;
pub mod terraform;
pub(crate) mod terraform_checks;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crdsmith_schemas::{Origin, Release};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use self::allow::Allowance;
pub use crate::model::DEFAULT_SET;
use crate::model::KindSelector;
use crate::paths::absolute;

pub const FILE_NAME: &str = "crdsmith.toml";

/// The settings of a crdsmith project. Paths are relative to this file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The folder of `crdsmith.toml`, or of the project if it has none.
    #[serde(skip)]
    pub root: PathBuf,
    #[serde(skip)]
    origins: BTreeMap<Vec<String>, Origin>,
    /// The versions of crdsmith that may run here, as in Cargo.toml: "0.1", or "=0.1.0".
    #[schemars(with = "Option<String>")]
    pub required_version: Option<semver::VersionReq>,
    /// The oldest Kubernetes to support, such as "1.34".
    #[serde(deserialize_with = "file::release")]
    #[schemars(with = "String")]
    pub kubernetes: Release,
    /// The folder of the outputs. It defaults to "generated".
    pub out: Option<PathBuf>,
    /// The outputs to write. It defaults to all four.
    pub outputs: Option<Vec<Output>>,
    /// The Cargo packages in which to look for kinds. It defaults to all; an empty list reads no Rust.
    pub packages: Option<Vec<String>>,
    /// Cargo features to turn on.
    pub features: Vec<String>,
    /// Turn on every Cargo feature.
    pub all_features: bool,
    /// Leave Cargo's default features off.
    pub no_default_features: bool,
    /// CRD files and folders to take kinds from, beside Rust source or in place of it.
    pub crd_files: Vec<PathBuf>,
    /// A program and its arguments, which print CRDs. Kinds that are also in the Rust source are taken from there.
    pub crd_command: Vec<String>,
    /// Generate only for these API groups.
    pub groups: Vec<String>,
    /// Generate only for these kinds: `Redis`, or `Redis.apps.example.com`.
    pub kinds: Vec<String>,
    /// Leave out these kinds.
    pub exclude_kinds: Vec<String>,
    /// Leave unexpanded macros of these names alone: their kinds are not wanted, or come from `crd-files`.
    pub ignore_macros: Vec<String>,
    /// The stored version of a kind whose source does not say: `Redis = "v2"`.
    pub storage_versions: BTreeMap<String, String>,
    /// Schemas of types that crdsmith cannot read, by their Rust paths.
    pub schemas: BTreeMap<String, Value>,
    /// The gates that each feature set turns on. The set `Default` is the one whose files have the plain names.
    pub feature_sets: BTreeMap<String, BTreeSet<String>>,
    /// Manifests, folders and Markdown files whose objects `check` validates.
    pub examples: Vec<PathBuf>,
    /// Warnings to silence.
    pub allow: Vec<Allowance>,
    pub crds: crds::Crds,
    pub docs: docs::Docs,
    pub rust: rust::Rust,
    pub terraform: terraform::Terraform,
    pub diff: diff::Diff,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Crds,
    Docs,
    Rust,
    Terraform,
}

impl Output {
    pub const ALL: [Self; 4] = [Self::Crds, Self::Docs, Self::Rust, Self::Terraform];

    /// Also the name of its default folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crds => "crds",
            Self::Docs => "docs",
            Self::Rust => "rust",
            Self::Terraform => "terraform",
        }
    }
}

impl Config {
    /// The settings of a project that has no `crdsmith.toml`.
    pub fn default_in(root: &Path) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    /// Whether `groups`, `kinds` and `exclude-kinds` let a kind through.
    pub fn selects(&self, group: &str, kind: &str) -> bool {
        let names_it = |name: &String| names_kind(name, group, kind);
        (self.groups.is_empty() || self.groups.iter().any(|selected| selected == group))
            && (self.kinds.is_empty() || self.kinds.iter().any(names_it))
            && !self.exclude_kinds.iter().any(names_it)
    }

    /// The gates that are on in the default feature set.
    pub fn default_gates(&self) -> BTreeSet<String> {
        self.gates_of(DEFAULT_SET)
    }

    /// Returns the gates that a feature set turns on.
    pub(crate) fn gates_of(&self, set: &str) -> BTreeSet<String> {
        self.feature_sets.get(set).cloned().unwrap_or_default()
    }

    /// Where a key or an array's element stands in `crdsmith.toml`, such as `["diff", "accept", "0", "path"]`.
    /// For one that is not there, it is the nearest that encloses it.
    pub fn origin(&self, keys: &[&str]) -> Origin {
        let keys: Vec<String> = keys.iter().map(|&key| key.to_owned()).collect();
        (1..=keys.len()).rev().find_map(|depth| self.origins.get(&keys[..depth])).copied().unwrap_or_default()
    }

    /// The main folder of an output: the one that is configured, or else its own inside `out`. Absolute.
    pub fn dir_of(&self, output: Output, out: &Path) -> PathBuf {
        let configured = match output {
            Output::Crds => &self.crds.dir,
            Output::Docs => &self.docs.dir,
            Output::Rust => &self.rust.dir,
            Output::Terraform => &self.terraform.dir,
        };
        absolute(&configured.as_ref().map_or_else(|| out.join(output.name()), |dir| self.root.join(dir)))
    }
}

/// Whether `name` is this kind, written `Redis` or `Redis.apps.example.com`.
pub fn names_kind(name: &str, group: &str, kind: &str) -> bool {
    KindSelector::parse(name).matches(group, kind)
}
