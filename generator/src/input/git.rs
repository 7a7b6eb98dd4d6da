//! The files of a commit in a temporary folder. Nothing in the repository changes, not even its index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::diagnostics::{Code, Diagnostic};
use crate::paths::{absolute, is_broken_link, real};

/// Git sets these for a hook's own repository, so they would misdirect a call in a submodule.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// An export must hold every file, and leave no trace.
const SETTINGS: [&str; 5] = [
    "core.sparseCheckout=false",
    "core.symlinks=true",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
];

pub struct Commit {
    /// The root of the work tree.
    top: PathBuf,
    /// The repository, if it cannot be found from `top`: that of a submodule that is no longer checked out.
    git_dir: Option<PathBuf>,
    id: String,
}

pub struct Export {
    top: PathBuf,
    /// The copy of `top`.
    pub root: PathBuf,
    /// The names of the Cargo packages in it, by their folders.
    pub packages: BTreeMap<PathBuf, String>,
    /// The folders that are empty because git lacks the commit of their submodule.
    pub missing_submodules: Vec<PathBuf>,
    scratch: TempDir,
}

impl Commit {
    /// Finds the commit `name` in the repository around `dir`. The error is git's reason why there is none.
    pub fn find(dir: &Path, name: &str) -> Result<Self, String> {
        let top = output(git(dir).args(["rev-parse", "--show-toplevel"]))?;
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")];
        let id = output(git(dir).args(verify)).map_err(|_| format!("git has no commit `{name}`"))?;
        let top = Path::new(top.trim_end_matches('\n')).canonicalize().map_err(|error| error.to_string())?;
        Ok(Self { top, git_dir: None, id: id.trim_end().to_owned() })
    }

    /// Finds the commit `id` of the submodule at `path`, in its checkout or in what git keeps of a removed one.
    fn of_submodule(&self, path: &str, id: &str) -> Option<Self> {
        let top = self.top.join(path);
        Self::find(&top, id).ok().filter(|found| found.top == top).or_else(|| {
            let git_dir = output(self.git().args(["rev-parse", "--absolute-git-dir"])).ok()?;
            let git_dir = Path::new(git_dir.trim_end_matches('\n')).join("modules").join(path);
            let kept = Self { top, git_dir: Some(git_dir), id: id.to_owned() };
            output(kept.git().args(["cat-file", "-e", id])).is_ok().then_some(kept)
        })
    }

    /// Returns a git command for the commit's repository.
    fn git(&self) -> Command {
        let Some(git_dir) = &self.git_dir else { return git(&self.top) };
        // Git wants a work tree that exists, although an export writes nothing there.
        let mut git = git(git_dir);
        git.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", git_dir);
        git
    }

    pub fn export(&self) -> Result<Export, Diagnostic> {
        let failed = |cause: String| {
            Diagnostic::of(Code::Git, format!("cannot export the commit {}: {cause}", self.id))
                .help("fetch all of that commit, or check it out elsewhere and pass its folder to `--against`")
        };
        let scratch =
            tempfile::Builder::new().prefix("crdsmith-diff-").tempdir().map_err(|error| failed(error.to_string()))?;
        let root = scratch.path().canonicalize().map_err(|error| failed(error.to_string()))?.join("tree");
        let (packages, missing_submodules) = Default::default();
        let mut export = Export { top: self.top.clone(), root: root.clone(), packages, missing_submodules, scratch };
        export.write(self, &root).map_err(failed)?;
        Ok(export)
    }
}

impl Export {
    /// Returns the copy of a path of the work tree; `None` if the path is outside the repository.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let exported = |path: &Path| Some(self.root.join(path.strip_prefix(&self.top).ok()?));
        // A link inside the repository may have led elsewhere in the commit, so it is followed there if it existed.
        let path = absolute(path);
        let top = path.ancestors().filter(|dir| real(dir) == self.top).last();
        let as_named = top.and_then(|top| path.strip_prefix(top).ok()).map(|inside| self.root.join(inside));
        let existed = |copy: &PathBuf| copy.exists() || copy.ancestors().any(is_broken_link);
        as_named.filter(existed).or_else(|| exported(&real(&path)))
    }

    /// Returns the path in the work tree of which `copy` is the counterpart.
    pub fn original(&self, copy: &Path) -> PathBuf {
        self.top.join(copy.strip_prefix(&self.root).unwrap_or(copy))
    }

    /// Lists the folders and names of the packages that have since been removed, moved or renamed.
    pub fn departed_packages(&self) -> impl Iterator<Item = (&PathBuf, &String)> {
        self.packages.iter().filter(|(dir, name)| {
            let manifest = std::fs::read_to_string(self.original(dir).join("Cargo.toml")).unwrap_or_default();
            manifest.parse().ok().as_ref().and_then(package_name).as_ref() != Some(name)
        })
    }

    /// `git archive` would leave out what is marked `export-ignore`, and a worktree would be recorded in `.git`.
    fn write(&mut self, commit: &Commit, to: &Path) -> Result<(), String> {
        let index = self.scratch.path().join("index");
        let run = |arguments: &[&str]| {
            output(commit.git().env("GIT_INDEX_FILE", &index).env("GIT_LFS_SKIP_SMUDGE", "1").args(arguments))
        };
        run(&["read-tree", &commit.id])?;
        run(&["checkout-index", "--all", &format!("--prefix={}/", to.display())])?;
        for entry in run(&["ls-files", "--stage", "-z"])?.split('\0') {
            let Some((stage, path)) = entry.split_once('\t') else { continue };
            if let Some((id, _)) = stage.strip_prefix("160000 ").and_then(|rest| rest.split_once(' ')) {
                match commit.of_submodule(path, id) {
                    Some(submodule) => self.write(&submodule, &to.join(path))?,
                    None => self.missing_submodules.push(to.join(path)),
                }
            } else if stage.starts_with("120000 ") {
                self.adapt_link(&to.join(path)).map_err(|error| format!("{path}: {error}"))?;
            } else if Path::new(path).ends_with("Cargo.toml") && stage.starts_with("100") {
                self.adapt_manifest(&to.join(path), &commit.top.join(path)).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }

    /// Makes an absolute link into the work tree lead to the export, and not to today's files.
    fn adapt_link(&self, link: &Path) -> std::io::Result<()> {
        let target = link.read_link()?;
        if let Some(copy) = target.is_absolute().then(|| self.counterpart(&target)).flatten() {
            std::fs::remove_file(link)?;
            #[cfg(unix)]
            std::os::unix::fs::symlink(copy, link)?;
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
        self.packages.extend(exported.parent().map(Path::to_owned).zip(package_name(&manifest)));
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

fn package_name(manifest: &toml::Table) -> Option<String> {
    manifest.get("package")?.get("name")?.as_str().map(str::to_owned)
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
