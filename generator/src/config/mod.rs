//! `crdsmith.toml`.

pub mod crds;
pub mod diff;
pub mod docs;
pub mod rust;
pub mod terraform;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crdsmith_schemas::{Origin, Release};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// The settings of a crdsmith project. Paths are relative to this file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The folder of `crdsmith.toml`, or of the project if it has none.
    #[serde(skip)]
    pub root: PathBuf,
    /// The oldest Kubernetes to support.
    #[serde(skip)]
    pub kubernetes: Release,
    /// Generate only for these API groups.
    pub groups: Vec<String>,
    /// Generate only for these kinds: `Redis`, or `Redis.apps.example.com`.
    pub kinds: Vec<String>,
    /// Leave out these kinds.
    pub exclude_kinds: Vec<String>,
    /// Leave unexpanded macros of these names alone: their kinds are not wanted, or come from `crd-files`.
    pub ignore_macros: Vec<String>,
    /// Schemas of types that crdsmith cannot read, by their Rust paths.
    pub schemas: BTreeMap<String, Value>,
    /// The gates that each feature set turns on. The set `Default` is the one whose files have the plain names.
    pub feature_sets: BTreeMap<String, BTreeSet<String>>,
    /// Manifests, folders and Markdown files whose objects `check` validates.
    pub examples: Vec<PathBuf>,
    pub crds: crds::Crds,
    pub docs: docs::Docs,
    pub rust: rust::Rust,
    pub terraform: terraform::Terraform,
    pub diff: diff::Diff,
}

impl Config {
    /// Whether `groups`, `kinds` and `exclude-kinds` let a kind through.
    pub fn selects(&self, group: &str, kind: &str) -> bool {
        let names_it = |name: &String| *name == kind || *name == format!("{kind}.{group}");
        (self.groups.is_empty() || self.groups.iter().any(|selected| selected == group))
            && (self.kinds.is_empty() || self.kinds.iter().any(names_it))
            && !self.exclude_kinds.iter().any(names_it)
    }

    /// The gates that are on in the default feature set.
    pub fn default_gates(&self) -> BTreeSet<String> {
        self.feature_sets.get("Default").cloned().unwrap_or_default()
    }

    /// Where a key or an array's element stands in `crdsmith.toml`, such as `["diff", "accept", "0", "path"]`.
    pub fn origin(&self, _keys: &[&str]) -> Origin {
        Origin::default() // SKELETON
    }

    /// Where an output goes: its configured folder, or else `default` inside `out`.
    pub fn output_dir(&self, out: &Path, configured: Option<&Path>, default: &str) -> PathBuf {
        configured.map_or_else(|| out.join(default), |dir| self.root.join(dir))
    }
}
