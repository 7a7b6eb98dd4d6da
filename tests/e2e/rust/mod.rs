//! The derive and the generated Rust, judged by rustc, clippy and the API server.

mod derived_crds;
mod reference;
