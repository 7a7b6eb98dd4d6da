//! What a command works on: the settings, and the Cargo packages and CRD files to read.

mod locate;
mod read;

use std::path::PathBuf;

pub use self::locate::{is_project_dir, project_around};
pub use self::read::ProjectInput;
use super::cargo;
use crate::config::{Config, Output};

#[derive(Clone, Debug)]
pub struct Project {
    pub config: Config,
    /// The absolute folder of the outputs that `crdsmith.toml` does not move.
    pub out: PathBuf,
    /// `None` if no Rust is read.
    pub cargo: Option<cargo::Query>,
    pub crd_files: Vec<PathBuf>,
    /// The command line named CRD files and no project, so `crdsmith.toml` adds no input of its own.
    pub is_loose_files: bool,
    /// Whether a build says what someone who is about to ship its output should know.
    pub gives_advice: bool,
}

impl Project {
    /// Makes sure that an existing `Cargo.lock` stays as it is.
    #[must_use]
    pub fn keeping_lock_file(mut self) -> Self {
        if let Some(query) = &mut self.cargo {
            query.keep_lock_file = true;
        }
        self
    }

    /// Returns the absolute main folder of an output.
    pub fn dir_of(&self, output: Output) -> PathBuf {
        self.config.dir_of(output, &self.out)
    }

    /// Returns the outputs in `only`, or if that is empty those of `crdsmith.toml`. Generated Rust needs Rust source.
    pub(crate) fn outputs_to_write(&self, only: &[Output]) -> Vec<Output> {
        let wanted = if only.is_empty() { self.config.wanted_outputs() } else { only };
        wanted.iter().copied().filter(|output| *output != Output::Rust || self.cargo.is_some()).collect()
    }
}
