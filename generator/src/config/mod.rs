//! `crdsmith.toml`.

pub(crate) mod allow;
pub(crate) mod checks;
pub mod crds;
pub mod diff;
pub mod docs;
mod file;
pub(crate) mod helm;
mod output;
mod parse_errors;
pub mod rust;
pub(crate) mod schemas;
pub mod spec_schemas;
pub mod terraform;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crdsmith_schemas::{Origin, Release, Releases};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use self::allow::Allowance;
pub use self::output::Output;
#[doc(hidden)]
pub use crate::compat::config::*;
pub use crate::model::DEFAULT_SET;
use crate::model::KindSelector;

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
    /// The versions of crdsmith that may run here, as a Cargo requirement such as `"=0.1.0"`. Any other version stops
    /// with an error instead of reporting drift. The default is any version.
    #[schemars(with = "Option<String>")]
    pub required_version: Option<semver::VersionReq>,
    /// The oldest Kubernetes release to support. CRDs are checked against it and every later one. The default is
    /// `"1.34"`.
    #[serde(deserialize_with = "file::release")]
    #[schemars(with = "String")]
    pub kubernetes: Release,
    /// The one release that the command line asks about.
    #[serde(skip)]
    pub(crate) only_release: Option<Release>,
    /// The folder for the outputs. `--out` overrides it. The default is `"generated"`.
    pub out: Option<PathBuf>,
    /// The outputs to write. `--only` overrides it. The default is all four.
    pub outputs: Option<Vec<Output>>,
    /// The Cargo packages to search for kinds. With an empty list, no Rust is read. The default is every workspace
    /// member.
    pub packages: Option<Vec<String>>,
    /// Cargo features to turn on.
    pub features: Vec<String>,
    /// Turn on every Cargo feature.
    pub all_features: bool,
    /// Leave Cargo's default features off.
    pub no_default_features: bool,
    /// CRD files, OpenAPI v3 documents and folders of them to take kinds from, beside Rust source or in place of it.
    pub crd_files: Vec<PathBuf>,
    /// Kinds that have no CRD, each with a JSON Schema of its `spec`.
    pub spec_schemas: Vec<spec_schemas::SpecSchema>,
    /// A program and its arguments, run in the project's folder, that prints CRDs. For a kind that is also in the Rust
    /// source, the source wins.
    pub crd_command: Vec<String>,
    /// Use only the kinds of these API groups. An empty list means all.
    pub groups: Vec<String>,
    /// Use only these kinds, each `Redis` or `Redis.apps.example.com`. An empty list means all.
    pub kinds: Vec<String>,
    /// Leave out these kinds. They are not read, so they cause no errors.
    pub exclude_kinds: Vec<String>,
    /// Macros whose kinds are not wanted. A kind that any other macro declares is generated, or is an error if the macro
    /// cannot be expanded.
    pub ignore_macros: Vec<String>,
    /// The stored version of a kind whose source does not say: `Redis = "v2"`.
    pub storage_versions: BTreeMap<String, String>,
    /// Schemas of types and fields, by their Rust paths: `"bytesize::ByteSize"`, `"LampSpec::colour"`. A field's entry
    /// can also have just `default`, or `no-default = true`.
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

impl Config {
    /// Returns the settings of a project that has no `crdsmith.toml`.
    pub fn default_in(root: &Path) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    /// Returns the releases whose verdicts are wanted.
    pub(crate) fn releases(&self) -> Releases {
        self.only_release.map_or(Releases::since(self.kubernetes), Releases::only)
    }

    /// Returns whether `groups`, `kinds` and `exclude-kinds` let a kind through.
    pub fn selects(&self, group: &str, kind: &str) -> bool {
        self.setting_that_hides(group, kind).is_none()
    }

    /// Returns the first of `groups`, `kinds` and `exclude-kinds` that leaves a kind out.
    fn setting_that_hides(&self, group: &str, kind: &str) -> Option<&'static str> {
        if !self.groups.is_empty() && !self.groups.iter().any(|selected| selected == group) {
            Some("groups")
        } else if !KindSelector::list_includes(&self.kinds, group, kind) {
            Some("kinds")
        } else if self.exclude_kinds.iter().any(|text| KindSelector::parse(text).matches(group, kind)) {
            Some("exclude-kinds")
        } else {
            None
        }
    }

    /// Returns the gates that are on in the default feature set.
    pub fn default_gates(&self) -> BTreeSet<String> {
        self.gates_of(DEFAULT_SET)
    }

    /// Returns the gates that a feature set turns on.
    pub(crate) fn gates_of(&self, set: &str) -> BTreeSet<String> {
        self.feature_sets.get(set).cloned().unwrap_or_default()
    }

    /// Returns where a key or an array's element stands, such as `["diff", "accept", "0", "path"]`. For one that is
    /// not in the file, it returns the nearest that encloses it.
    pub fn origin(&self, keys: &[&str]) -> Origin {
        let keys: Vec<String> = keys.iter().map(|&key| key.to_owned()).collect();
        (1..=keys.len()).rev().find_map(|depth| self.origins.get(&keys[..depth])).copied().unwrap_or_default()
    }

    /// Returns where a key of an entry of `[[crds.destinations]]` stands. The implicit destination has no origin.
    pub(crate) fn destination_origin(&self, entry: Option<usize>, keys: &[&str]) -> Origin {
        entry.map_or_else(Origin::default, |index| {
            self.origin(&[&["crds", "destinations", &index.to_string()], keys].concat())
        })
    }
}
