//! The model in, a Rust crate that declares the same API out.
