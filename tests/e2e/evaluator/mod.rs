//! The evaluator of Rust expressions, with rustc as the judge.

mod compiled;
mod differential;
mod programs;
mod refusals;
