//! Packages, features and dependencies, as cargo resolves them.

mod cache;
mod command;
mod config;
mod executables;
mod resolve;
mod target;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use command::workspace_root;
pub(crate) use config::CargoConfig;
pub(crate) use executables::Executable;

use crate::diagnostics::Diagnostic;
use crate::progress;

/// The flags that crdsmith shares with cargo.
#[derive(Clone, Debug, Default, clap::Args, Hash)]
#[command(next_help_heading = "Cargo")]
pub struct Flags {
    /// Look for kinds only in this package
    #[arg(short, long = "package", value_name = "NAME")]
    pub packages: Vec<String>,
    /// Features to turn on, separated by commas or spaces
    #[arg(short = 'F', long, value_name = "FEATURES")]
    pub features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    pub all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    pub no_default_features: bool,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    pub locked: bool,
    /// Stay off the network
    #[arg(long)]
    pub offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    pub frozen: bool,
}

/// What is asked of cargo.
#[derive(Clone, Debug)]
pub struct Query {
    /// The folders of packages or of a workspace's root, all in one workspace. Never empty.
    pub dirs: Vec<PathBuf>,
    pub flags: Flags,
    /// A `Cargo.lock` that exists must stay as it is.
    pub keep_lock_file: bool,
}

impl Query {
    pub fn workspace(&self) -> Result<Workspace, Diagnostic> {
        let entry = cache::CacheEntry::of(self);
        if let Some(workspace) = entry.as_ref().and_then(cache::CacheEntry::load) {
            return Ok(workspace);
        }
        let started = std::time::SystemTime::now();
        let resolved = progress::during("Waiting for cargo to resolve the project", || resolve::resolve(self))?;
        if let Some(entry) = entry.or_else(|| cache::CacheEntry::of(self)) {
            entry.store(&resolved, started);
        }
        Ok(resolved.workspace)
    }

    fn dir(&self) -> &Path {
        &self.dirs[0]
    }
}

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
