//! Everything that crdsmith reads: Cargo's metadata, Rust source, manifests, test suites and git.

pub mod cargo;
pub mod git;
pub mod manifests;
pub mod openapi;
pub mod project;
pub mod rust;
pub mod suites;
