//! The files of a commit in a temporary folder. Nothing in the repository changes, not even its index.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::diagnostics::{Code, Diagnostic};
use crate::paths::absolute;

/// Git sets these for a hook's own repository, so they would misdirect a call in a submodule.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// An export must hold every file, and leave no trace.
const SETTINGS: [&str; 4] =
    ["core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null"];

pub struct Commit {
    /// The root of the work tree.
    top: PathBuf,
    id: String,
}

pub struct Export {
    top: PathBuf,
    /// The copy of `top`.
    pub root: PathBuf,
    /// The names of the Cargo packages in it.
    pub packages: BTreeSet<String>,
    scratch: TempDir,
}

impl Commit {
    /// Finds the commit `name` in the repository around `dir`. The error is git's reason why there is none.
    pub fn find(dir: &Path, name: &str) -> Result<Self, String> {
        let top = output(git(dir).args(["rev-parse", "--show-toplevel"]))?;
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")];
        let id = output(git(dir).args(verify)).map_err(|_| format!("git has no commit `{name}`"))?;
        let top = Path::new(top.trim_end_matches('\n')).canonicalize().map_err(|error| error.to_string())?;
        Ok(Self { top, id: id.trim_end().to_owned() })
    }

    pub fn export(&self) -> Result<Export, Diagnostic> {
        let failed = |cause: String| {
            Diagnostic::of(Code::Git, format!("cannot export the commit {}: {cause}", self.id))
                .help("fetch all of that commit, or check it out elsewhere and pass its folder to `--against`")
        };
        let scratch =
            tempfile::Builder::new().prefix("crdsmith-diff-").tempdir().map_err(|error| failed(error.to_string()))?;
        let root = scratch.path().canonicalize().map_err(|error| failed(error.to_string()))?.join("tree");
        let mut export = Export { top: self.top.clone(), root: root.clone(), packages: BTreeSet::new(), scratch };
        export.write(self, &root).map_err(failed)?;
        Ok(export)
    }
}

impl Export {
    /// Returns the copy of a path of the work tree; `None` if the path is outside the repository.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().unwrap_or_else(|_| absolute(path));
        Some(self.root.join(real.strip_prefix(&self.top).ok()?))
    }

    /// `git archive` would leave out what is marked `export-ignore`, and a worktree would be recorded in `.git`.
    fn write(&mut self, commit: &Commit, to: &Path) -> Result<(), String> {
        let index = self.scratch.path().join("index");
        let run = |arguments: &[&str]| {
            output(git(&commit.top).env("GIT_INDEX_FILE", &index).env("GIT_LFS_SKIP_SMUDGE", "1").args(arguments))
        };
        run(&["read-tree", &commit.id])?;
        run(&["checkout-index", "--all", &format!("--prefix={}/", to.display())])?;
        for entry in run(&["ls-files", "--stage", "-z"])?.split('\0') {
            let Some((stage, path)) = entry.split_once('\t') else { continue };
            if let Some((id, _)) = stage.strip_prefix("160000 ").and_then(|rest| rest.split_once(' ')) {
                // A submodule that is not checked out stays empty, as it is in the work tree.
                let dir = commit.top.join(path);
                if let Some(submodule) = Commit::find(&dir, id).ok().filter(|found| found.top == dir) {
                    self.write(&submodule, &to.join(path))?;
                }
            } else if Path::new(path).ends_with("Cargo.toml") && stage.starts_with("100") {
                self.adapt_manifest(&to.join(path), &commit.top.join(path)).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }

    /// Makes a manifest mean in the export what it means at its `original` path.
    fn adapt_manifest(&mut self, exported: &Path, original: &Path) -> std::io::Result<()> {
        // A lock file that git ignores still names the versions that are downloaded.
        let [lock, original_lock] = [exported, original].map(|manifest| manifest.with_file_name("Cargo.lock"));
        if lock.symlink_metadata().is_err() && original_lock.is_file() {
            std::fs::copy(original_lock, lock)?;
        }
        // If it is not TOML and it matters, cargo will say so.
        let Ok(manifest) = String::from_utf8_lossy(&std::fs::read(exported)?).parse::<toml::Table>() else {
            return Ok(());
        };
        let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        self.packages.extend(name.map(str::to_owned));
        let mut adapted = manifest.clone();
        self.redirect_paths(&mut adapted, original.parent().unwrap_or(&self.top));
        if adapted == manifest { Ok(()) } else { std::fs::write(exported, adapted.to_string()) }
    }

    /// A path that leaves the repository leads to the real folder, and an absolute one into it leads to the export.
    fn redirect_paths(&self, table: &mut toml::Table, dir: &Path) {
        for (key, value) in table {
            match value {
                toml::Value::Table(inner) => self.redirect_paths(inner, dir),
                toml::Value::String(path) if key == "path" => {
                    let target = absolute(&dir.join(&*path));
                    let exported = target.strip_prefix(&self.top).map(|inside| self.root.join(inside));
                    *path = exported.unwrap_or(target).display().to_string();
                }
                _ => {}
            }
        }
    }
}

fn git(dir: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(dir).stdin(Stdio::null()).args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    for variable in HOOK_VARIABLES {
        git.env_remove(variable);
    }
    git
}

fn output(git: &mut Command) -> Result<String, String> {
    let finished = git.output().map_err(|error| format!("cannot run `git`: {error}"))?;
    match finished.status.success() {
        true => Ok(String::from_utf8_lossy(&finished.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&finished.stderr).trim().trim_start_matches("fatal: ").to_owned()),
    }
}
