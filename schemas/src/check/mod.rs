//! Would the server accept this CRD, and would it then work?

use crate::{Crd, Finding, Release};

pub fn check(_crd: &Crd, _release: Release) -> Vec<Finding> {
    Vec::new() // SKELETON
}
