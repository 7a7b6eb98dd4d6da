//! The old side of a comparison: a path, a commit, or a path in a commit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crdsmith_schemas::Origin;
use walkdir::{DirEntry, WalkDir};

use super::moves::Moves;
use super::snapshot::Snapshot;
use crate::config::{self, Config};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level, Sources};
use crate::input::cargo::Flags;
use crate::input::git::{Commit, Export};
use crate::input::manifests::{self, EXTENSIONS, STANDARD_INPUT};
use crate::input::project::{Project, is_project_dir};
use crate::paths::{absolute, is_broken_link, real, shown};

pub struct Baseline {
    /// Empty if nothing of the project was there.
    paths: Vec<PathBuf>,
    /// The commit's name as it was given, and its files.
    export: Option<(String, Export)>,
    moves: Moves,
    sources: Sources,
    /// For each of its sources that has been shown, the number among those of the run.
    shown: HashMap<u32, u32>,
}

impl Baseline {
    pub fn find(against: &str, project: &Project) -> Result<Self, Diagnostic> {
        let (name, inside) = against.split_once(':').map_or((against, None), |(name, path)| (name, Some(path)));
        let inputs = inputs_of(project);
        let dir = inputs.first().and_then(|path| path.ancestors().find(|dir| dir.is_dir()));
        let (mut paths, export) = match (Path::new(against).exists(), Commit::find(dir.unwrap_or(".".as_ref()), name)) {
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
        let mut moves = Moves::default();
        if let Some((_, export)) = export.as_ref().filter(|_| inside.is_none() && project.is_loose_files) {
            moves = Moves::find(export, &inputs, &paths);
            paths.extend_from_slice(&moves.old_files);
        }
        Ok(Self { paths, export, moves, sources: Sources::default(), shown: HashMap::new() })
    }

    /// Builds the new side, with the files to which kinds of the old side have moved.
    pub(super) fn read_new(
        &self,
        project: &Project,
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) -> Result<Snapshot, Failed> {
        let mut project = project.clone();
        project.crd_files.extend(self.moves.new_files.iter().map(|file| PathBuf::from(shown(file))));
        Snapshot::of(&project, sources, diagnostics).map(|snapshot| self.compared_part(snapshot))
    }

    fn compared_part(&self, mut snapshot: Snapshot) -> Snapshot {
        if !self.moves.is_empty() {
            snapshot.retain(|group, kind| self.moves.kinds.contains(&(group.to_owned(), kind.to_owned())));
        }
        snapshot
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
    pub(crate) fn read_old(
        &mut self,
        new: &Project,
        flags: &Flags,
        sources: &Sources,
        diagnostics: &Diagnostics,
    ) -> Result<Snapshot, Failed> {
        let own = Diagnostics::default();
        let snapshot = self.snapshot(new, flags, &own).map(|snapshot| self.compared_part(snapshot));
        if let Some(error) = self.missing_submodule(new, snapshot.is_err() || own.has_unread_input(), sources) {
            diagnostics.push(error);
        }
        // What is unread on both sides, such as the output of a build script, is reported on the new one.
        let is_partial = own.has_unread_input() && !diagnostics.has_unread_input();
        let findings = own.take();
        for error in findings.iter().filter(|diagnostic| diagnostic.level == Level::Error && snapshot.is_err()) {
            let message = format!("in the old API: {}", self.named(&error.message));
            let shown = Diagnostic::with_name(Level::Error, error.name, message).at(self.show(error.origin, sources));
            diagnostics.push(self.way_out().into_iter().chain(error.help.clone()).fold(shown, Diagnostic::help));
        }
        if is_partial && !diagnostics.has_errors() {
            let mut error = Diagnostic::of(Code::PartialBaseline, "a part of the old API could not be read");
            for warning in findings.iter().filter(|diagnostic| diagnostic.level == Level::Warning) {
                error = error.help(format!("in the old API: {}", self.named(&warning.message)));
            }
            diagnostics.push(self.way_out().into_iter().fold(error, Diagnostic::help));
        }
        diagnostics.stop_on_error().and(snapshot)
    }

    fn way_out(&self) -> Option<String> {
        let (name, _) = self.export.as_ref()?;
        Some(format!("to compare with the CRDs that were committed, use `--against {name}:path/to/crds`"))
    }

    /// Reports a submodule that the export lacks, if the new side is read from it or it may be why the old `has_gaps`.
    fn missing_submodule(&self, new: &Project, has_gaps: bool, sources: &Sources) -> Option<Diagnostic> {
        let (name, export) = self.export.as_ref()?;
        let is_needed = |dir: &&PathBuf| {
            let original = export.original(dir);
            let is_in_project = has_gaps && self.paths.iter().any(|path| dir.starts_with(path));
            let is_read = || sources.all().iter().any(|source| real(&source.path).starts_with(&original));
            (is_in_project && !original.join(".git").exists()) || overlaps(&original, &new.crd_files) || is_read()
        };
        export.missing_submodules.iter().find(is_needed).map(|dir| lacks_submodule(name, export, dir))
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
        diagnostics.extend(self.unexported_crds(&old));
        diagnostics.stop_on_error()?;
        if old.is_loose_files || old.config.root.join(config::FILE_NAME).exists() {
            return Snapshot::of_past(&old, &self.sources, diagnostics);
        }

        // It is from before crdsmith.toml, so it has other people's kinds too, and may lack some that are selected now.
        old.config = borrowed_settings(&new.config, &old.config.root);
        let mut selecting = old.clone();
        let Config { groups, kinds, exclude_kinds, .. } = new.config.clone();
        (selecting.config.groups, selecting.config.kinds, selecting.config.exclude_kinds) =
            (groups, kinds, exclude_kinds);
        let of_trial = Diagnostics::default();
        let trial = Snapshot::of_past(&selecting, &self.sources, &of_trial);
        if trial.is_ok() && of_trial.has_unread_input() {
            diagnostics.record_unread_input();
            diagnostics.extend(of_trial.take());
        }
        let mut snapshot = trial.or_else(|_| Snapshot::of_past(&old, &self.sources, diagnostics))?;
        snapshot.select(&new.config);
        Ok(snapshot)
    }

    /// Reports CRD files of the old side that the commit does not hold: in a missing submodule, or behind a link.
    fn unexported_crds(&self, old: &Project) -> Option<Diagnostic> {
        let (name, export) = self.export.as_ref()?;
        if let Some(dir) = export.missing_submodules.iter().find(|dir| overlaps(dir, &old.crd_files)) {
            return Some(lacks_submodule(name, export, dir));
        }
        let mut files =
            old.crd_files.iter().flat_map(|path| manifests::files(path, EXTENSIONS, &Diagnostics::default()));
        let outside = files.find(|file| !real(file).starts_with(&export.root))?;
        let message = format!("{} is outside the commit, so its past is unknown", outside.display());
        Some(Diagnostic::of(Code::PartialBaseline, message).help("pass a folder with the old CRDs to `--against`"))
    }

    /// Adapts the flags to the old side. Returns `None` if none of the packages that were asked for existed.
    fn flags(&self, given: &Flags) -> Option<Flags> {
        let Some((_, export)) = &self.export else { return Some(given.clone()) };
        let mut packages = given.packages.clone();
        packages.retain(|name| export.packages.values().any(|old| old == name));
        if packages.len() < given.packages.len() {
            // A package that did not exist may have had another name.
            packages.extend(export.departed_packages().map(|(_, name)| name.clone()));
        }
        // The export's lock file is ours to bring up to date.
        let flags =
            Flags { locked: false, frozen: false, offline: given.offline || given.frozen, packages, ..given.clone() };
        (given.packages.is_empty() || !flags.packages.is_empty()).then_some(flags)
    }
}

/// Returns whether `dir` holds one of `paths`, or lies in one or behind a link in one.
fn overlaps(dir: &Path, paths: &[PathBuf]) -> bool {
    let entries = paths.iter().flat_map(|path| WalkDir::new(path).follow_links(true)).flatten();
    let linked = entries.filter(DirEntry::path_is_symlink).map(DirEntry::into_path);
    linked
        .chain(paths.iter().cloned())
        .map(|path| real(&path))
        .any(|path| path.starts_with(dir) || dir.starts_with(path))
}

fn lacks_submodule(name: &str, export: &Export, dir: &Path) -> Diagnostic {
    let path = shown(&export.original(dir));
    Diagnostic::of(Code::PartialBaseline, format!("git lacks the commit that the submodule {path} had in `{name}`"))
        .help(format!(
            "run `git submodule update --init --recursive`, and if it is shallow, `git -C {path} fetch --unshallow`"
        ))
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
    if project.crd_files.iter().any(|path| path == STANDARD_INPUT) {
        return Err(Diagnostic::of(Code::Usage, format!("standard input has no counterpart in `{name}`"))
            .help(format!("name the old CRDs: `--against {name}:path/to/crds`")));
    }
    let outside = || {
        Diagnostic::of(Code::Usage, "the paths are not all in one git repository").help("compare them one at a time")
    };
    let paths: Vec<PathBuf> =
        inputs.iter().map(|path| export.counterpart(path)).collect::<Option<_>>().ok_or_else(outside)?;
    if project.is_loose_files {
        // A broken link stays, to be reported.
        return Ok(paths.into_iter().filter(|path| path.exists() || path.ancestors().any(is_broken_link)).collect());
    }
    let mut existing: Vec<PathBuf> = paths.iter().filter(|path| is_project_dir(path)).cloned().collect();
    if paths.len() > 1 || existing.is_empty() {
        // A glob such as `crates/*` names no package that has since been renamed or deleted.
        let is_beside = |dir: &&PathBuf| paths.iter().any(|path| path.parent() == dir.parent() && path != *dir);
        let departed = export.departed_packages().map(|(dir, _)| dir).filter(|dir| !export.original(dir).exists());
        existing.extend(departed.filter(is_beside).cloned());
    }
    Ok(existing)
}
