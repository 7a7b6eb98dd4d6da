//! The reader of Rust source, run in this process on small projects.

mod breakage;
mod cases;
mod compiled;
mod fuzz;
mod limits;
mod other_sources;
pub mod project;
