//! The four outputs. Each is a pure function from a [`Context`] to files.

pub mod crd;
pub mod docs;
pub mod example;
pub mod markdown;
pub mod rust;
pub mod terraform;
mod yaml;

use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use crate::compat::lead::emit::*;
use crate::config::{Config, Output};
use crate::model::Build;

/// What an emitter reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub build: &'a Build,
    pub config: &'a Config,
    /// The folder of the outputs that `crdsmith.toml` does not move.
    pub out: &'a Path,
}

impl Context<'_> {
    pub fn dir_of(&self, output: Output) -> PathBuf {
        self.config.dir_of(output, self.out)
    }
}
