//! CRDs, a Terraform provider, copy and compare code, and docs from Rust API types.
//!
//! `docs/architecture.md` in the repository describes the stages and their invariants.

pub mod cargo;
pub mod cli;
pub mod config;
pub mod controller_gen;
pub mod conventions;
pub mod declared;
pub mod diagnostics;
pub mod diff;
pub mod emit;
pub mod files;
pub mod idioms;
pub mod import;
pub mod lift;
pub mod lower;
pub mod manifests;
pub mod model;
pub mod paths;
pub mod progress;
pub mod project;
pub mod read;
pub mod relations;
pub mod sources;
pub mod suites;
pub mod wire;
mod words;
