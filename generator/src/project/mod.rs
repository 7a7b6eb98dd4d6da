//! What a command works on, and the passes that turn it into an API.

mod build;
mod builtin;
mod crd_input;
mod locate;
mod outputs;
mod selection;
mod server_checks;

use std::path::PathBuf;

pub use crate::model::Build;
pub use locate::project_around;
pub use outputs::Outputs;

use crate::config::{Config, Output};
use crate::input::cargo;

#[derive(Clone, Debug)]
pub struct Project {
    pub config: Config,
    /// The folder of the outputs that `crdsmith.toml` does not move. Absolute.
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

    /// The main folder of an output. Absolute.
    pub fn dir_of(&self, output: Output) -> PathBuf {
        self.config.dir_of(output, &self.out)
    }
}
