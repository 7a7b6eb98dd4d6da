//! Everything that crdsmith reads: Cargo's metadata, Rust source, manifests and git.

pub mod cargo;
pub mod git;
pub mod manifests;
pub mod rust;
