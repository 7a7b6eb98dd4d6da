//! Recognises the files of a repository that look like manifests, but are never sent to a server as they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crdsmith_schemas::Origin;
use crdsmith_schemas::manifest::{Data, Manifest, Node};

use super::kustomize::KUSTOMIZATIONS;
use crate::diagnostics::{Source, Sources};
use crate::paths::{absolute, real};

/// Why a file in a folder is not validated.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum SkipReason {
    HelmTemplate,
    KustomizePatch,
    Sops,
    Special,
    Unreadable,
}

impl SkipReason {
    /// Returns the key in a JSON report, and the noun for one file and for several.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::HelmTemplate => ["helm-template", "Helm template", "Helm templates"],
            Self::KustomizePatch => ["kustomize-patch", "kustomize patch", "kustomize patches"],
            Self::Sops => ["sops", "SOPS file", "SOPS files"],
            Self::Special => ["special", "special file", "special files"],
            Self::Unreadable => ["unreadable", "unreadable file", "unreadable files"],
        }
    }
}

/// A chart's template can be valid YAML, as in `name: "{{ .Release.Name }}"`.
pub fn is_chart_template(source: &Source) -> bool {
    let is_templates = |dir: &Path| dir.ends_with("templates") && dir.with_file_name("Chart.yaml").is_file();
    source.text.contains("{{") && absolute(&source.path).ancestors().any(is_templates)
}

pub fn is_encrypted(document: &Node) -> bool {
    document.get("sops").is_some_and(|sops| sops.get("mac").or(sops.get("version")).is_some())
}

/// What the kustomizations in and above a folder say of its files.
#[derive(Default)]
pub struct Kustomizations {
    folders: HashSet<PathBuf>,
    resources: HashSet<PathBuf>,
    patches: HashSet<PathBuf>,
}

impl Kustomizations {
    pub fn around<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Self {
        let parents: HashSet<&Path> = files.filter_map(|file| file.parent()).collect();
        let parents = Vec::from_iter(parents.into_iter().map(absolute));
        let dirs: HashSet<&Path> = parents.iter().flat_map(|dir| dir.ancestors()).collect();
        let mut all = Self::default();
        for dir in dirs {
            // One that cannot be read is reported with the other files.
            let files = KUSTOMIZATIONS.iter().map(|name| dir.join(name)).filter(|file| file.is_file());
            for source in files.filter_map(|file| Sources::default().read(&file).ok()) {
                for kustomization in Manifest::parse(&source.text, Origin::default()).documents {
                    all.add(dir, &kustomization);
                }
            }
        }
        all
    }

    fn add(&mut self, dir: &Path, kustomization: &Node) {
        let paths = |key: &str| {
            let items = match kustomization.get(key).map(|list| &list.data) {
                Some(Data::List(items)) => items.as_slice(),
                _ => &[],
            };
            items.iter().filter_map(|item| item.get("path").unwrap_or(item).as_str()).map(|path| real(&dir.join(path)))
        };
        self.folders.insert(real(dir));
        self.resources.extend(paths("resources"));
        self.patches.extend(["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter().flat_map(paths));
    }

    /// A patch that is not listed, as one whose line is commented out, is known by its name or by its folder's.
    pub fn is_patch(&self, file: &Path) -> bool {
        if self.folders.is_empty() {
            return false;
        }
        let file = real(file);
        let is_named_so = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.split(|next: char| !next.is_alphanumeric()).any(|word| matches!(word, "patch" | "patches"))
                && path.parent().is_some_and(|dir| self.folders.contains(dir))
        };
        let is_resource = file.ancestors().take(2).any(|path| self.resources.contains(path));
        self.patches.contains(&file) || (file.ancestors().take(2).any(is_named_so) && !is_resource)
    }
}
