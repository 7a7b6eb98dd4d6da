//! The old side of a comparison: a path, a commit, or a path in a commit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crdsmith_schemas::Origin;

use super::snapshot::Snapshot;
use crate::config::{self, Config};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level, Sources};
use crate::input::cargo::Flags;
use crate::input::git::{Commit, Export};
use crate::input::project::{Project, is_project_dir};
use crate::paths::absolute;

pub struct Baseline {
    /// Empty if nothing of the project was there.
    paths: Vec<PathBuf>,
    /// The commit's name as it was given, and its files.
    export: Option<(String, Export)>,
    sources: Sources,
    /// For each of its sources that has been shown, the number among those of the run.
    shown: HashMap<u32, u32>,
}

impl Baseline {
    pub fn find(against: &str, project: &Project) -> Result<Self, Diagnostic> {
        let (name, inside) = against.split_once(':').map_or((against, None), |(name, path)| (name, Some(path)));
        let inputs = inputs_of(project);
        let dir = inputs.first().and_then(|path| path.ancestors().find(|dir| dir.is_dir()));
        let (paths, export) = match (Path::new(against).exists(), Commit::find(dir.unwrap_or(".".as_ref()), name)) {
            (true, Err(_)) => (vec![against.into()], None),
            (false, Ok(commit)) => {
                let export = commit.export()?;
                (paths_in(&export, name, inside, &inputs, project)?, Some((name.to_owned(), export)))
            }
            (true, Ok(_)) => {
                return Err(Diagnostic::of(Code::Usage, format!("`{against}` is both a path and a git ref"))
                    .help(format!("write `./{against}` for the path, or `{against}^0` for the commit")));
            }
            (false, Err(cause)) => {
                return Err(Diagnostic::of(Code::Usage, format!("there is no path `{against}`, and {cause}"))
                    .help("a shallow clone lacks other branches and tags: fetch the one that you compare with"));
            }
        };
        Ok(Self { paths, export, sources: Sources::default(), shown: HashMap::new() })
    }

    /// Returns whether the old side is the folder `dir`, or its copy in a commit.
    pub(super) fn is_folder(&self, dir: &Path) -> bool {
        let dir = match &self.export {
            Some((_, export)) => export.counterpart(dir),
            None => Some(dir.to_owned()),
        };
        matches!(&self.paths[..], [path] if dir == Some(absolute(path)))
    }

    /// Builds the old side. Its warnings are dropped, since they are about the past.
    pub fn read(
        &mut self,
        new: &Project,
        flags: &Flags,
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) -> Result<Snapshot, Failed> {
        let own = Diagnostics::default();
        let snapshot = self.snapshot(new, flags, &own);
        for error in own.take().iter().filter(|diagnostic| diagnostic.level == Level::Error && snapshot.is_err()) {
            let message = format!("in the old API: {}", self.named(&error.message));
            let shown = Diagnostic::with_name(Level::Error, error.name, message).at(self.show(error.origin, sources));
            let way_out = self.export.as_ref().map(|(name, _)| {
                format!("to compare with the CRDs that were committed, use `--against {name}:path/to/crds`")
            });
            diagnostics.push(way_out.into_iter().chain(error.help.clone()).fold(shown, Diagnostic::help));
        }
        snapshot
    }

    /// Translates an origin among the old sources to one among `sources`, in a file that is named as git would name it.
    pub fn show(&mut self, origin: Origin, sources: &Sources) -> Origin {
        let Some(source) = self.sources.get(origin) else { return Origin::default() };
        let name = self.named(&source.path.display().to_string());
        let number = self.shown.entry(origin.source).or_insert_with(|| sources.add(name, source.text.clone()).number);
        Origin { source: *number, ..origin }
    }

    fn named(&self, text: &str) -> String {
        match &self.export {
            Some((name, export)) => text.replace(&format!("{}/", export.root.display()), &format!("{name}:")),
            None => text.to_owned(),
        }
    }

    fn snapshot(&self, new: &Project, flags: &Flags, diagnostics: &Diagnostics) -> Result<Snapshot, Failed> {
        let Some(flags) = self.flags(flags).filter(|_| !self.paths.is_empty()) else { return Ok(Snapshot::default()) };
        let mut old = Project::open(&self.paths, &flags, &self.sources, diagnostics)?;
        if self.export.is_none() {
            old = old.keeping_lock_file();
        }
        if old.is_loose_files {
            old.config = new.config.clone();
        }
        if old.is_loose_files || old.config.root.join(config::FILE_NAME).exists() {
            return Snapshot::of_past(&old, &self.sources, diagnostics);
        }

        // It is from before crdsmith.toml, so it has other people's kinds too, and may lack some that are selected now.
        old.config = borrowed_settings(&new.config, &old.config.root);
        let mut selecting = old.clone();
        let Config { groups, kinds, exclude_kinds, .. } = new.config.clone();
        (selecting.config.groups, selecting.config.kinds, selecting.config.exclude_kinds) =
            (groups, kinds, exclude_kinds);
        let trial = Snapshot::of_past(&selecting, &self.sources, &Diagnostics::default());
        let mut snapshot = trial.or_else(|_| Snapshot::of_past(&old, &self.sources, diagnostics))?;
        snapshot.select(&new.config);
        Ok(snapshot)
    }

    /// Adapts the flags to the old side. Returns `None` if none of the packages that were asked for existed.
    fn flags(&self, given: &Flags) -> Option<Flags> {
        let Some((_, export)) = &self.export else { return Some(given.clone()) };
        let packages: Vec<String> =
            given.packages.iter().filter(|name| export.packages.contains(*name)).cloned().collect();
        // The export's lock file is ours to bring up to date.
        let flags =
            Flags { locked: false, frozen: false, offline: given.offline || given.frozen, packages, ..given.clone() };
        (given.packages.is_empty() || !flags.packages.is_empty()).then_some(flags)
    }
}

/// Copies the settings that are needed to read the source at all, and none that changes its CRDs.
fn borrowed_settings(new: &Config, root: &Path) -> Config {
    let mut config = Config::default_in(root);
    config.schemas.clone_from(&new.schemas);
    config.ignore_macros.clone_from(&new.ignore_macros);
    config.kubernetes = new.kubernetes;
    config.outputs = Some(Vec::new());
    config
}

/// Returns the paths that name a project on a command line.
fn inputs_of(project: &Project) -> Vec<PathBuf> {
    match &project.cargo {
        _ if project.is_loose_files => project.crd_files.iter().map(|path| absolute(path)).collect(),
        Some(query) => query.dirs.clone(),
        None => vec![project.config.root.clone()],
    }
}

/// As in git, the path of `REF:path` starts at the repository's root, or with `./` at the current folder.
fn paths_in(
    export: &Export,
    name: &str,
    inside: Option<&str>,
    inputs: &[PathBuf],
    project: &Project,
) -> Result<Vec<PathBuf>, Diagnostic> {
    if let Some(inside) = inside {
        let is_from_here = inside.starts_with("./") || inside.starts_with("../");
        let path = if is_from_here {
            export.counterpart(inside.as_ref())
        } else {
            Some(export.root.join(inside.trim_start_matches('/')))
        };
        let missing = || Diagnostic::of(Code::Usage, format!("the commit `{name}` has no `{inside}`"));
        return path.filter(|path| path.exists()).map(|path| vec![path]).ok_or_else(missing);
    }
    let outside = || {
        Diagnostic::of(Code::Usage, "the paths are not all in one git repository").help("compare them one at a time")
    };
    let paths: Vec<PathBuf> =
        inputs.iter().map(|path| export.counterpart(path)).collect::<Option<_>>().ok_or_else(outside)?;
    let existed = |path: &PathBuf| if project.is_loose_files { path.exists() } else { is_project_dir(path) };
    Ok(paths.into_iter().filter(existed).collect())
}
