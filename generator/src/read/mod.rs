//! Rust source in, [`Declarations`] out. Nothing is compiled or run.

use std::path::PathBuf;

use crate::cargo::Workspace;
use crate::config::Config;
use crate::declared::Declarations;
use crate::diagnostics::Diagnostics;
use crate::sources::Sources;

pub struct Request<'a> {
    pub workspace: &'a Workspace,
    /// For the selection of kinds, the schemas of foreign types and the chosen types of models-only mode.
    pub config: &'a Config,
    /// Where generated Rust goes. Files there are not read, and need not exist.
    pub rust_output: PathBuf,
}

pub fn read(_request: &Request<'_>, _sources: &Sources, _diagnostics: &Diagnostics) -> Declarations {
    Declarations::default() // SKELETON
}
