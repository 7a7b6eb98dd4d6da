//! The CRD files that belong to a comparison with a commit, although the command line does not name them.
//!
//! A shell expands `crds/*.yaml` in the work tree, so it names no file that was renamed or deleted since the commit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crdsmith_schemas::{Crd, decode};

use crate::diagnostics::{Diagnostics, Sources};
use crate::input::git::Export;
use crate::input::manifests::{self, EXTENSIONS};
use crate::model::GroupKind;

/// Further files for each side.
#[derive(Default)]
pub struct Moves {
    pub old_files: Vec<PathBuf>,
    pub new_files: Vec<PathBuf>,
    /// The kinds to compare. The further files may hold others too.
    pub kinds: BTreeSet<GroupKind>,
}

impl Moves {
    /// `named` are the paths of the new side, and `old_paths` those of them that are in the export.
    pub fn find(export: &Export, named: &[PathBuf], old_paths: &[PathBuf]) -> Self {
        let glob = Glob::new(export, named);
        let mut departed = manifest_files(&export.root);
        departed.retain(|file| {
            let now = export.original(file);
            let is_changed = || std::fs::read(file).ok() != std::fs::read(&now).ok();
            !old_paths.iter().any(|path| file.starts_with(path)) && (!now.exists() || (glob.fits(file) && is_changed()))
        });
        if departed.is_empty() && !named.iter().any(|path| path.is_file()) {
            return Self::default();
        }
        // A copy of a CRD in some other folder is the last choice.
        departed.sort_by_key(|file| !glob.fits(file));

        let (new_kinds, mut old_kinds) = (kinds_at(named), kinds_at(old_paths));
        let mut moves = Self::default();
        let in_work_tree = std::cell::LazyCell::new(|| kinds_at(&[export.original(&export.root)]));
        for file in departed {
            let is_deleted = !export.original(&file).exists();
            let was_matched = is_deleted && glob.fits(&file);
            let has_left_api = |kind: &GroupKind| {
                (is_deleted && glob.may_fit(&file))
                    && new_kinds.iter().any(|(group, _)| *group == kind.0)
                    && !in_work_tree.contains(kind)
            };
            let Some(mut kinds) = kinds_in(&file) else {
                // Reading it as part of the old side reports why it is unreadable.
                moves.old_files.extend(was_matched.then_some(file));
                continue;
            };
            kinds.retain(|kind| {
                !old_kinds.contains(kind) && (was_matched || new_kinds.contains(kind) || has_left_api(kind))
            });
            if !kinds.is_empty() {
                old_kinds.extend(kinds);
                moves.old_files.push(file);
            }
        }
        moves.new_files = new_homes(&old_kinds - &new_kinds, named);
        moves.kinds = &old_kinds | &new_kinds;
        moves
    }

    pub fn is_empty(&self) -> bool {
        self.old_files.is_empty() && self.new_files.is_empty()
    }
}

/// Finds the files beside the named ones to which the `missing` kinds have moved.
fn new_homes(mut missing: BTreeSet<GroupKind>, named: &[PathBuf]) -> Vec<PathBuf> {
    let dirs: BTreeSet<&Path> = named.iter().filter(|path| path.is_file()).filter_map(|file| file.parent()).collect();
    let beside = |dir| manifest_files(dir).into_iter().filter(move |file| file.parent() == Some(dir));
    let mut homes = Vec::new();
    for file in dirs.into_iter().flat_map(beside) {
        if missing.is_empty() {
            break;
        }
        let kinds = kinds_in(&file).unwrap_or_default();
        if !kinds.is_disjoint(&missing) {
            missing = &missing - &kinds;
            homes.push(file);
        }
    }
    homes
}

/// The paths that a shell glob may have expanded to, as they would be in the export.
struct Glob<'a> {
    export: &'a Export,
    /// The components of each path below the export's root, and whether it is a folder.
    matches: Vec<(Vec<String>, bool)>,
}

impl<'a> Glob<'a> {
    fn new(export: &'a Export, named: &[PathBuf]) -> Self {
        let exported = |path: &PathBuf| Some((components(export, &export.counterpart(path)?), path.is_dir()));
        Self { export, matches: named.iter().filter_map(exported).collect() }
    }

    /// Returns whether `file` differs from a match only in a file's name, and where the matches differ themselves.
    fn fits(&self, file: &Path) -> bool {
        let file = components(self.export, file);
        self.of_depth(&file).any(|(path, is_dir)| {
            let varies =
                |at: usize| self.matches.iter().any(|(other, _)| other.len() == path.len() && other[at] != path[at]);
            let dirs = path.len() - usize::from(!is_dir);
            (0..dirs).all(|at| file[at] == path[at] || varies(at)) && (!is_dir || self.is_deleted(&file[..dirs]))
        })
    }

    /// Returns whether `file` is in a deleted folder that a glob with a single match left may have covered.
    fn may_fit(&self, file: &Path) -> bool {
        let file = components(self.export, file);
        self.of_depth(&file).any(|(path, is_dir)| {
            let dirs = path.len() - usize::from(!is_dir);
            (0..dirs).any(|at| file[at] == path[at]) && self.is_deleted(&file[..dirs])
        })
    }

    fn of_depth(&self, file: &[String]) -> impl Iterator<Item = &(Vec<String>, bool)> {
        let depth = file.len();
        self.matches.iter().filter(move |(path, is_dir)| if *is_dir { path.len() < depth } else { path.len() == depth })
    }

    fn is_deleted(&self, dir: &[String]) -> bool {
        !self.export.original(&self.export.root.join(PathBuf::from_iter(dir))).exists()
    }
}

fn components(export: &Export, path: &Path) -> Vec<String> {
    path.strip_prefix(&export.root).unwrap_or(path).iter().map(|part| part.to_string_lossy().into_owned()).collect()
}

fn manifest_files(path: &Path) -> Vec<PathBuf> {
    manifests::files(path, EXTENSIONS, &Diagnostics::default())
}

fn kinds_at(paths: &[PathBuf]) -> BTreeSet<GroupKind> {
    paths.iter().flat_map(|path| manifest_files(path)).filter_map(|file| kinds_in(&file)).flatten().collect()
}

/// Returns the kinds of the CRDs in a file; `None` if it may hold some, but cannot be read.
fn kinds_in(file: &Path) -> Option<BTreeSet<GroupKind>> {
    let source = Sources::default().read(file).ok()?;
    if !source.text.contains(Crd::KIND) && !manifests::is_lfs_pointer(&source) {
        return Some(BTreeSet::new());
    }
    let diagnostics = Diagnostics::default();
    let objects = manifests::objects_in(&source, &Default::default(), &diagnostics);
    let kinds = objects.iter().filter(|object| decode::is_crd(object)).filter_map(|crd| {
        let text = |path| crd.find(path).0.as_str().map(str::to_owned);
        text("spec.group").zip(text("spec.names.kind"))
    });
    (!diagnostics.has_errors()).then(|| kinds.collect())
}
