//! Would the server accept this CRD, and would it then work?

use crate::{Crd, Finding, Release};

pub fn check(_crd: &Crd, _release: Release) -> Vec<Finding> {
    Vec::new() // SKELETON
}

/// The names of the warnings for what the server accepts and then breaks on.
pub const BREAKAGES: &[&str] = &[]; // SKELETON

/// What is wrong between CRDs that are installed together, each with the index of the CRD that loses.
pub fn conflicts<'a>(_crds: impl IntoIterator<Item = &'a Crd>) -> Vec<(usize, Finding)> {
    Vec::new() // SKELETON
}
