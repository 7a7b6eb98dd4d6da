//! Cargo takes longer to answer than all else in a run, so its answer is kept for as long as its inputs are the same.
//!
//! An entry that cannot be read, written or trusted is the same as none.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::resolve::Resolved;
use super::target::TRIPLE;
use super::{CargoConfig, Query, Workspace};

/// What cargo and rustup read in a project's folder and in each one above it, beside cargo's configuration.
const SETTINGS: [&str; 4] = ["Cargo.toml", "Cargo.lock", "rust-toolchain.toml", "rust-toolchain"];

/// The files whose presence makes a target.
const TARGETS: [&str; 4] = ["src/lib.rs", "src/main.rs", "src/bin/*.rs", "src/bin/*/main.rs"];

pub(super) struct CacheEntry {
    target_dir: PathBuf,
    /// The hash of the query and of the environment.
    key: u64,
    dir: PathBuf,
}

#[derive(Deserialize, Serialize)]
struct CachedAnswer {
    workspace: Workspace,
    /// Files whose contents, or absence, cargo's answer depends on.
    read: Vec<PathBuf>,
    /// Glob patterns whose matches it depends on.
    listed: Vec<String>,
}

impl CacheEntry {
    /// Returns `None` until the project has a lock file, which is what shows where its `target` is.
    pub fn of(query: &Query) -> Option<Self> {
        let root = query.dir().ancestors().find(|dir| dir.join("Cargo.lock").is_file())?;
        let target_dir = query.dir().join(std::env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), Into::into));
        let affects_cargo = |name: &str| name.starts_with("CARGO") || name.starts_with("RUST");
        let mut environment: Vec<_> =
            std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(affects_cargo)).collect();
        environment.sort();
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), TRIPLE, &query.dirs, &query.flags, environment).hash(&mut hasher);
        Some(Self { target_dir, key: hasher.finish(), dir: query.dir().to_owned() })
    }

    pub fn load(&self) -> Option<Workspace> {
        let stored = std::fs::read_to_string(self.file()).ok()?;
        let (fingerprint, json) = stored.split_once('\n')?;
        let answer: CachedAnswer = serde_json::from_str(json).ok()?;
        (fingerprint == self.fingerprint(&answer, json)).then_some(answer.workspace)
    }

    /// Keeps an answer that cargo began to work out at `started`.
    pub fn store(&self, resolved: &Resolved, started: SystemTime) -> Option<()> {
        let answer = CachedAnswer {
            workspace: resolved.workspace.clone(),
            read: self.read(resolved)?,
            listed: listed(resolved),
        };
        let json = serde_json::to_string(&answer).ok()?;
        let fingerprint = self.fingerprint(&answer, &json);
        let changed_meanwhile = |path: &Path| {
            path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|modified| modified >= started)
        };
        let mut inputs = answer.read.iter().cloned().chain(matches(&answer.listed));
        if resolved.target_dir != self.target_dir || inputs.any(|path| changed_meanwhile(&path)) {
            return None;
        }
        let file = self.file();
        std::fs::create_dir_all(file.parent()?).ok()?;
        std::fs::write(file, format!("{fingerprint}\n{json}")).ok()
    }

    fn file(&self) -> PathBuf {
        self.target_dir.join(format!("crdsmith/cargo-{:016x}", self.key))
    }

    /// Covers the entry's own text too, so a damaged or half-written one never matches.
    fn fingerprint(&self, answer: &CachedAnswer, json: &str) -> String {
        let mut hasher = DefaultHasher::new();
        (self.key, json).hash(&mut hasher);
        for file in &answer.read {
            std::fs::read(file).ok().hash(&mut hasher);
        }
        for path in matches(&answer.listed) {
            path.hash(&mut hasher);
        }
        for package in &answer.workspace.packages {
            package.dir.is_dir().hash(&mut hasher);
        }
        format!("{:016x}", hasher.finish())
    }

    fn read(&self, resolved: &Resolved) -> Option<Vec<PathBuf>> {
        let settings = self.dir.ancestors().flat_map(|dir| SETTINGS.map(|name| dir.join(name)));
        // A path dependency can inherit from a workspace of its own.
        let manifests = resolved.local_dirs.iter().flat_map(|dir| dir.ancestors()).map(|dir| dir.join("Cargo.toml"));
        let configuration = CargoConfig::load(&self.dir).ok()?.files;
        let root = SETTINGS.map(|name| resolved.workspace.root.join(name));
        let mut files: Vec<PathBuf> = settings.chain(manifests).chain(configuration).chain(root).collect();
        files.sort();
        files.dedup();
        Some(files)
    }
}

fn listed(resolved: &Resolved) -> Vec<String> {
    let below = |dir: &Path, pattern: &str| format!("{}/{pattern}", glob::Pattern::escape(&dir.to_string_lossy()));
    let targets = resolved.local_dirs.iter().flat_map(|dir| TARGETS.map(|pattern| below(dir, pattern)));
    let root = &resolved.workspace.root;
    let members = member_patterns(root).unwrap_or_default();
    targets.chain(members.iter().map(|member| below(root, &format!("{member}/Cargo.toml")))).collect()
}

fn member_patterns(root: &Path) -> Option<Vec<String>> {
    let manifest: toml::Table = std::fs::read_to_string(root.join("Cargo.toml")).ok()?.parse().ok()?;
    manifest.get("workspace")?.get("members")?.clone().try_into().ok()
}

fn matches(patterns: &[String]) -> impl Iterator<Item = PathBuf> {
    patterns.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten()
}
