//! The four outputs. Each is a pure function from a `Context` to files.
//!
//! No output uses another output's folder. What they share is in `text` and `example`.

pub mod crd;
pub mod docs;
pub mod example;
pub mod rust;
pub mod terraform;
pub(crate) mod text;

use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use crate::compat::emit::*;
use crate::config::{Config, Output};
use crate::model::Build;

/// The input of an emitter.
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
