//! Lists what `cargo run` can run in a workspace.

use std::path::{Path, PathBuf};

use cargo_metadata::MetadataCommand;

use super::command::{cargo, output};

/// A binary or an example of a member.
pub(crate) struct Executable {
    pub package: String,
    /// As cargo takes it: `lamp-operator`.
    pub name: String,
    pub root_file: PathBuf,
    pub is_example: bool,
    pub required_features: Vec<String>,
}

impl Executable {
    /// Returns those of the workspace at `root`, or none if cargo cannot tell.
    pub fn all(root: &Path) -> Vec<Self> {
        let json = output(cargo(root).args(["metadata", "--format-version", "1", "--no-deps", "--offline"]));
        let Some(metadata) = json.ok().and_then(|json| MetadataCommand::parse(json).ok()) else { return Vec::new() };
        let mut all = Vec::new();
        for package in metadata.packages {
            let targets = package.targets.into_iter().filter(|target| target.is_bin() || target.is_example());
            all.extend(targets.map(|target| Self {
                package: package.name.to_string(),
                is_example: target.is_example(),
                name: target.name,
                root_file: target.src_path.into(),
                required_features: target.required_features,
            }));
        }
        all
    }

    /// Returns the command line that builds and runs it.
    pub fn command(&self, arguments: &[String]) -> Vec<String> {
        let target = if self.is_example { "--example" } else { "--bin" };
        let mut words =
            ["cargo", "run", "--quiet", "--package", &self.package, target, &self.name].map(str::to_owned).to_vec();
        if !self.required_features.is_empty() {
            words.extend(["--features".to_owned(), self.required_features.join(",")]);
        }
        if !arguments.is_empty() {
            words.push("--".to_owned());
            words.extend_from_slice(arguments);
        }
        words
    }
}
