//! Markers, deep copy, semantic equality and overlays for Kubernetes API types.

#[cfg(feature = "derive")]
mod schema;

#[cfg(feature = "derive")]
pub use crdsmith_derive::Api;

/// What the code that `#[derive(Api)]` writes calls. It changes without notice.
#[cfg(feature = "derive")]
#[doc(hidden)]
pub mod __private {
    pub use crdsmith_derive::erase;
    pub use schemars;
    pub use serde_json::{Value, json};

    pub use crate::schema::*;
}
