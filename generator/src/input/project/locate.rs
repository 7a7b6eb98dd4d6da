//! From the paths on a command line to a project and its settings.

use std::path::{Path, PathBuf};

use super::Project;
use crate::config::{self, Config};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Sources};
use crate::input::cargo::{self, Flags};
use crate::paths::{absolute, shown};

const MANIFEST: &str = "Cargo.toml";

impl Project {
    /// Returns the project of a folder that is in none, which has no kinds; `None` if there is one around it.
    pub(crate) fn outside_any() -> Option<Self> {
        let here = canonical(".".as_ref()).ok().filter(|here| project_around(here).is_none())?;
        let config = Config::default_in(&here);
        Some(Self { config, out: here, cargo: None, crd_files: Vec::new(), is_loose_files: true, gives_advice: false })
    }

    /// Each path is a package, a workspace, a folder with a `crdsmith.toml`, or CRD files.
    /// With none, it is the project around the current folder.
    pub fn open(
        paths: &[PathBuf],
        flags: &Flags,
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) -> Result<Self, Failed> {
        let location = Location::of(paths).map_err(|error| diagnostics.fail(error))?;
        let config = if has_config(&location.root) {
            Config::load(&location.root, sources, diagnostics)?
        } else {
            Config::default_in(&location.root)
        };
        let has_cargo_flags =
            !flags.packages.is_empty() || !flags.features.is_empty() || flags.all_features || flags.no_default_features;
        let is_whole_project = location.dirs == [&*location.root] && location.crd_files.is_empty() && !has_cargo_flags;
        config::allow::install(&config, is_whole_project, diagnostics);

        let is_loose_files = location.dirs.is_empty();
        let mut crd_files = location.crd_files;
        if location.dirs.contains(&location.root) {
            crd_files.extend(config.crd_files.iter().map(|path| config.root.join(path)));
        }
        let out = absolute(&config.root.join(config.out.as_deref().unwrap_or("generated".as_ref())));
        Ok(Self {
            cargo: query(location.dirs, flags, &config),
            config,
            out,
            crd_files,
            is_loose_files,
            gives_advice: false,
        })
    }
}

/// What the paths on a command line name.
struct Location {
    /// Where `crdsmith.toml` is, or would be.
    root: PathBuf,
    /// The projects and packages that are asked for.
    dirs: Vec<PathBuf>,
    crd_files: Vec<PathBuf>,
}

impl Location {
    fn of(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let here = canonical(".".as_ref())?;
        if paths.is_empty() {
            let root = root_of(project_around(&here).ok_or_else(|| no_project(&here))?)?;
            return Ok(Self { dirs: vec![root.clone()], root, crd_files: Vec::new() });
        }
        let (mut dirs, mut crd_files) = (Vec::new(), Vec::new());
        for path in paths {
            match project_at(path)? {
                Some(dir) => dirs.push(dir),
                None => crd_files.push(path.clone()),
            }
        }
        let root = match &dirs[..] {
            [] => project_around(&here).filter(|dir| has_config(dir)).unwrap_or(&here).to_owned(),
            [dir] => root_of(dir)?,
            [first, ..] => cargo::workspace_root(first)?,
        };
        Ok(Self { root, dirs, crd_files })
    }
}

fn has_config(dir: &Path) -> bool {
    dir.join(config::FILE_NAME).exists()
}

fn has_manifest(dir: &Path) -> bool {
    dir.join(MANIFEST).is_file()
}

/// Returns whether `dir` has a `crdsmith.toml` or a `Cargo.toml`.
pub fn is_project_dir(dir: &Path) -> bool {
    has_config(dir) || has_manifest(dir)
}

fn canonical(path: &Path) -> Result<PathBuf, Diagnostic> {
    path.canonicalize().map_err(|error| Diagnostic::io("read", path, &error))
}

/// Finds the nearest folder with a `crdsmith.toml` or a `Cargo.toml`, from `dir` upwards.
pub fn project_around(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| is_project_dir(dir))
}

/// Returns the project that `path` names by its folder or by its TOML file.
fn project_at(path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    if path.ends_with(MANIFEST) || path.ends_with(config::FILE_NAME) {
        return Ok(canonical(path)?.parent().map(Path::to_owned));
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        return Err(Diagnostic::of(Code::Usage, format!("{} is one file of a crate", shown(path)))
            .help("name the folder of its Cargo.toml; `kinds` in crdsmith.toml picks kinds"));
    }
    is_project_dir(path).then(|| canonical(path)).transpose()
}

/// A package with no `crdsmith.toml` of its own goes by its workspace's, if there is one.
fn root_of(dir: &Path) -> Result<PathBuf, Diagnostic> {
    if !has_config(dir) && dir.ancestors().any(has_config) {
        let workspace = cargo::workspace_root(dir)?;
        if has_config(&workspace) {
            return Ok(workspace);
        }
    }
    Ok(dir.to_owned())
}

fn no_project(here: &Path) -> Diagnostic {
    Diagnostic::of(Code::NoProject, format!("no Cargo.toml or crdsmith.toml in {} or above it", here.display()))
        .help("name a Cargo package or workspace, or CRD files")
}

/// The command line's choice of packages replaces that of `crdsmith.toml`; features add up.
fn query(mut dirs: Vec<PathBuf>, flags: &Flags, config: &Config) -> Option<cargo::Query> {
    dirs.retain(|dir| has_manifest(dir));
    let mut flags = flags.clone();
    if let Some(packages) = config.packages.as_ref().filter(|_| flags.packages.is_empty() && dirs == [&*config.root]) {
        if packages.is_empty() {
            return None;
        }
        flags.packages.clone_from(packages);
    }
    flags.features.extend_from_slice(&config.features);
    flags.all_features |= config.all_features;
    flags.no_default_features |= config.no_default_features;
    (!dirs.is_empty()).then_some(cargo::Query { dirs, flags, keep_lock_file: false })
}
