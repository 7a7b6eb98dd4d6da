//! CRD manifests, and the JSON Schemas made from them.

use super::Input;
use crate::diagnostics::Diagnostics;
use crate::files::Folder;

pub fn emit(_input: &Input<'_>, _diagnostics: &Diagnostics) -> Vec<Folder> {
    Vec::new() // SKELETON
}

/// Applies what `[crds]` adds to and takes from lowered CRDs, and reports those that are too large.
pub fn finish(_crds: &mut [crdsmith_schemas::Crd], _config: &crate::config::Config, _diagnostics: &Diagnostics) {} // SKELETON
