//! The transformations and checks between the input and a [`crate::model::Build`]. `pipeline.rs` gives their order.

pub mod builtin_names;
pub mod controller_gen;
pub mod conventions;
pub mod descriptions;
pub mod destinations;
pub mod edits;
pub mod idioms;
pub mod lift;
pub mod lower;
pub mod relations;
pub mod server_checks;
pub mod storage_versions;
pub mod terraform_options;
pub mod version_drift;
pub mod version_losses;
pub mod webhook_coverage;
pub mod wire;
