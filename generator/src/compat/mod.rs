//! The paths and signatures of 0.1.0's public items that have moved or changed since.
//!
//! Nothing in the crate uses them. `root` is re-exported at the crate's root, and each other module at its own path.

pub mod cel_logic;
pub mod emitters;
pub mod findings;
pub mod lead;
pub mod models;
pub mod wiring;

pub mod root {
    pub use super::cel_logic::{diff, idioms};
    pub use super::emitters::import;
    pub use super::findings::sources;
    pub use super::lead::{cargo, files, manifests, project, read, suites};
    pub use super::models::{controller_gen, lift, lower};
    pub use super::wiring::{conventions, declared, relations, wire};
}
