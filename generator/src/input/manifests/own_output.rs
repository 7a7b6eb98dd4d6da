//! Tells a project's own output from its input, where an input folder holds an output folder.

use std::path::{Path, PathBuf};

use crate::config::{Config, Output};
use crate::diagnostics::Source;
use crate::model::is_generated;
use crate::paths::real;

/// The output folders that are read only because they lie inside an input folder.
pub struct OwnOutput {
    dirs: Vec<PathBuf>,
}

impl OwnOutput {
    pub fn new(inputs: &[PathBuf], config: &Config, out: &Path) -> Self {
        let inputs: Vec<PathBuf> = inputs.iter().map(|input| real(input)).collect();
        let is_only_enclosed = |dir: &PathBuf| {
            inputs.iter().any(|input| dir.starts_with(input)) && !inputs.iter().any(|input| input.starts_with(dir))
        };
        let dirs = Output::ALL.into_iter().flat_map(|output| config.all_dirs_of(output, out));
        Self { dirs: dirs.map(|dir| real(&dir)).filter(is_only_enclosed).collect() }
    }

    pub fn holds(&self, source: &Source) -> bool {
        is_generated(&source.text) && self.dirs.iter().any(|dir| real(&source.path).starts_with(dir))
    }
}
