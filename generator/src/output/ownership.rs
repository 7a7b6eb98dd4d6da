//! Decides which orphans this project wrote.
//!
//! The header says only that some run of crdsmith wrote a file. The evidence that it was this project's is committed
//! with the output: the kinds that the file describes, the lists of kinds that the last run left, and the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::described::GeneratedText;
use super::sharing::Sharing;
use super::{OwnedDir, STAGED_SUFFIX};
use crate::config::crds::Crds;
use crate::config::{Config, Output};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Build, GroupKind};
use crate::paths::{absolute, shown};

/// How many of a folder's kept files a warning names.
const MAX_NAMED: usize = 5;

/// What is known of the files that a project has written.
pub(crate) struct Ownership<'a> {
    config: &'a Config,
    out: &'a Path,
    current: BTreeSet<GroupKind>,
    /// The kinds of the input that the settings leave out.
    unselected: &'a [GroupKind],
    /// The kinds and the feature sets that the project's last output lists.
    former: BTreeSet<GroupKind>,
    former_sets: BTreeSet<String>,
    /// The folders in which such a list stands.
    listed_dirs: BTreeSet<PathBuf>,
}

impl<'a> Ownership<'a> {
    pub fn new(config: &'a Config, out: &'a Path, build: &'a Build) -> Self {
        let resources = build.api.kinds.iter().map(|kind| &kind.resource);
        let current = resources.map(|resource| (resource.group.clone(), resource.names.kind.clone())).collect();
        let (former, former_sets, listed_dirs) = Default::default();
        let mut ownership =
            Self { config, out, current, unselected: &build.unselected, former, former_sets, listed_dirs };
        ownership.read_list(Output::Docs, config.docs.file.as_deref().unwrap_or("index.md"));
        ownership.read_list(Output::Terraform, "internal/provider/provider.go");
        for krate in &build.declarations.crates {
            ownership.read_list(Output::Rust, &format!("{}.rs", krate.name));
        }
        ownership
    }

    /// Takes in a file that lists every kind of the run that wrote it, if that was a run of this project.
    fn read_list(&mut self, output: Output, name: &str) {
        let dir = self.config.dir_of(output, self.out);
        let Some(list) = GeneratedText::read(&dir.join(name)) else { return };
        let kinds = list.kinds();
        // A project may have renamed all its kinds, or its group. A Rust file also has the name of its crate.
        let is_renamed = || {
            kinds.iter().any(|kind| self.resembles_own(kind))
                && (output == Output::Rust || Sharing::of(&dir, self.config, self.out) == Sharing::Private)
        };
        if !kinds.is_disjoint(&self.current) || is_renamed() {
            self.former.extend(kinds);
            self.former_sets.extend(list.feature_sets());
            self.listed_dirs.insert(dir);
        }
    }

    /// Returns those of `orphans` that this project wrote, and warns of the others.
    pub fn own(&self, orphans: Vec<PathBuf>, owned_dirs: &[OwnedDir], diagnostics: &Diagnostics) -> Vec<PathBuf> {
        let (mut own, files): (Vec<_>, Vec<_>) =
            orphans.into_iter().partition(|path| path.to_string_lossy().ends_with(STAGED_SUFFIX));
        let mut by_dir = BTreeMap::<&Path, Vec<Orphan>>::new();
        for path in files {
            let innermost =
                owned_dirs.iter().map(|owned| owned.dir.as_path()).filter(|dir| path.starts_with(dir)).max();
            let kinds = GeneratedText::read(&path).map(|text| text.kinds()).unwrap_or_default();
            by_dir.entry(innermost.unwrap_or(self.out)).or_default().push(Orphan { path, kinds });
        }
        for (dir, orphans) in by_dir {
            let (written, kept) = self.split(dir, orphans);
            own.extend(written);
            diagnostics.extend(kept_files(&kept, "nothing shows that this project wrote"));
        }
        own.sort();
        own
    }

    /// Splits the orphans of a folder into those that this project wrote, and those to warn of.
    fn split(&self, dir: &Path, orphans: Vec<Orphan>) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let paths = |orphans: Vec<Orphan>| orphans.into_iter().map(|orphan| orphan.path).collect();
        if !self.writes_or_wrote_to(dir) {
            // Another project's output may lie beside ours. Only a file with our kinds may be a leftover.
            let leftovers = orphans.into_iter().filter(|orphan| !orphan.kinds.is_disjoint(&self.current));
            return (Vec::new(), paths(leftovers.collect()));
        }
        let sharing = Sharing::of(dir, self.config, self.out);
        let is_own_kind = |kind: &GroupKind| match sharing {
            Sharing::Private => self.resembles_own(kind) || self.former.contains(kind),
            Sharing::Unknown => self.current.contains(kind) || self.former.contains(kind),
            Sharing::Shared => self.former.contains(kind) && !self.current.contains(kind),
        };
        let has_foreign_kind = !orphans.iter().flat_map(|orphan| &orphan.kinds).all(is_own_kind);
        let owns_rest = !has_foreign_kind
            && (sharing == Sharing::Private || (sharing == Sharing::Unknown && self.listed_dirs.contains(dir)));
        let (written, kept) = orphans.into_iter().partition(|orphan| match orphan.kinds.is_empty() {
            true => owns_rest,
            false => orphan.kinds.iter().all(is_own_kind),
        });
        (paths(written), paths(kept))
    }

    fn writes_or_wrote_to(&self, dir: &Path) -> bool {
        let main = self.config.dir_of(Output::Crds, self.out);
        let mut dirs = (Output::ALL.into_iter().map(|output| self.config.dir_of(output, self.out)))
            .chain(Crds::folders(self.config, self.out))
            .chain(self.former_sets.iter().map(|set| Crds::feature_set_folder(&main, set)));
        dirs.any(|own| absolute(&own) == dir)
    }

    /// Returns whether a kind is in the project's input, or has the group or the name of one that it generates.
    fn resembles_own(&self, kind: &GroupKind) -> bool {
        self.unselected.contains(kind) || self.current.iter().any(|(group, name)| *group == kind.0 || *name == kind.1)
    }
}

struct Orphan {
    path: PathBuf,
    kinds: BTreeSet<GroupKind>,
}

/// Warns of orphans that stay. `reason` is a clause that ends before "it" or "them".
pub(crate) fn kept_files(paths: &[PathBuf], reason: &str) -> Option<Diagnostic> {
    let first = paths.first()?;
    let mut names = paths.iter().take(MAX_NAMED).map(|path| shown(path)).collect::<Vec<_>>().join(", ");
    if paths.len() > MAX_NAMED {
        names += &format!(" and {} more", paths.len() - MAX_NAMED);
    }
    let them = if paths.len() == 1 { "it" } else { "them" };
    let message = format!("kept {names}: nothing generates {them}, but {reason} {them}");
    Some(Diagnostic::of(Code::KeptFile, message).in_file(first).help(format!("delete {them} if no longer wanted")))
}
