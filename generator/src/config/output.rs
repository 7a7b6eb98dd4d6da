//! The four outputs, and the folders that they go to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use super::crds::Crds;
use crate::paths::absolute;

#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Crds,
    Docs,
    Rust,
    Terraform,
}

impl Output {
    pub const ALL: [Self; 4] = [Self::Crds, Self::Docs, Self::Rust, Self::Terraform];

    /// What a project without `outputs` gets. A new output is not added here, or an upgrade would fail `check`.
    const DEFAULT: [Self; 4] = [Self::Crds, Self::Docs, Self::Rust, Self::Terraform];

    /// Returns the name of the output, which is also that of its default folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crds => "crds",
            Self::Docs => "docs",
            Self::Rust => "rust",
            Self::Terraform => "terraform",
        }
    }

    /// Returns the extensions of the files that the output usually writes, and how many folders deep they lie.
    pub(crate) fn usual_files(self) -> (&'static [&'static str], usize) {
        match self {
            Self::Crds => (&["yaml", "yml", "json"], 1),
            Self::Docs => (&["md"], 1),
            Self::Rust => (&["rs"], 1),
            Self::Terraform => (&["go", "md", "tf", "sh", "yaml"], usize::MAX),
        }
    }
}

impl Config {
    /// Returns the outputs that the `outputs` setting asks for.
    pub(crate) fn wanted_outputs(&self) -> &[Output] {
        self.outputs.as_deref().unwrap_or(&Output::DEFAULT)
    }

    /// Returns the absolute main folder of an output: the configured one, or else its own inside `out`.
    pub fn dir_of(&self, output: Output, out: &Path) -> PathBuf {
        let configured = match output {
            Output::Crds => &self.crds.dir,
            Output::Docs => &self.docs.dir,
            Output::Rust => &self.rust.dir,
            Output::Terraform => &self.terraform.dir,
        };
        absolute(&configured.as_ref().map_or_else(|| out.join(output.name()), |dir| self.root.join(dir)))
    }

    /// Returns every folder that an output writes to, and those of feature sets that have been removed.
    pub(crate) fn all_dirs_of(&self, output: Output, out: &Path) -> BTreeSet<PathBuf> {
        let mut dirs = BTreeSet::from([self.dir_of(output, out)]);
        if output == Output::Crds {
            dirs.extend(Crds::folders(self, out).iter().map(|dir| absolute(dir)));
            let siblings = out.read_dir().into_iter().flatten().flatten();
            let of_sets = siblings.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"crds-"));
            dirs.extend(of_sets.map(|entry| entry.path()));
        }
        dirs
    }
}

impl Crds {
    /// Lists every folder that may hold CRDs, whether or not this run writes to it.
    pub fn folders(config: &Config, out: &Path) -> Vec<PathBuf> {
        let others = config.crds.destinations.iter().filter_map(|destination| destination.dir.as_ref());
        let main = config.dir_of(Output::Crds, out);
        let mut folders = Vec::new();
        for dir in std::iter::once(main).chain(others.map(|dir| config.root.join(dir))) {
            folders.extend(config.feature_sets.keys().map(|set| Self::feature_set_folder(&dir, set)));
            folders.push(dir);
        }
        folders
    }

    /// Returns a feature set's folder: `crds-TechPreview`, beside `crds`.
    pub fn feature_set_folder(dir: &Path, set: &str) -> PathBuf {
        let mut name = dir.file_name().unwrap_or("crds".as_ref()).to_owned();
        name.push(format!("-{set}"));
        dir.with_file_name(name)
    }
}
