//! A Terraform provider in Go.

mod names;

pub use names::{attribute_name, attribute_type, forces_replacement, provider_name, resource_name};

use super::Input;
use crate::diagnostics::Diagnostics;
use crate::files::Folder;

pub fn emit(_input: &Input<'_>, _diagnostics: &Diagnostics) -> Vec<Folder> {
    Vec::new() // SKELETON
}

/// Lays the `[[terraform.options]]` of `crdsmith.toml` on the model, so that every output sees them as markers.
pub fn apply_options(_api: &mut crate::model::Api, _config: &crate::config::Config, _diagnostics: &Diagnostics) {
    // SKELETON
}
