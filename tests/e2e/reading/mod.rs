//! The reader of Rust source, run in this process on small projects.

mod cases;
mod compiled;
mod fuzz;
mod limits;
mod project;
