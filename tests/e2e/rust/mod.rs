//! The derive and the generated Rust, judged by rustc, clippy and the API server.

mod compiled;
mod derived_crds;
mod examples;
mod properties;
mod relations;
mod topologies;
mod webhook;

use serde::de::DeserializeOwned;
use serde_json::Value;

#[track_caller]
fn decode<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}
