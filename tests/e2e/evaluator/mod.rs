//! The evaluator of Rust expressions, with rustc as the judge.
