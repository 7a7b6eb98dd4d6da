//! CRDs, a Terraform provider, copy and compare code, and docs from Rust API types.
//!
//! This is the library behind the `crdsmith` binary. Start reading at `pipeline.rs`, which lists every pass in order;
//! `docs/contributing/architecture.md` in the repository describes the layers and their invariants.

pub mod cli;
mod commands;
mod compat;
pub mod config;
pub mod diagnostics;
pub mod emit;
mod input;
pub mod model;
mod output;
mod passes;
pub mod paths;
mod pipeline;
pub mod progress;

#[doc(hidden)]
pub use compat::root::*;
