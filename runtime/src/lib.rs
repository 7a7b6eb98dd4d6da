//! Markers, deep copy, semantic equality and overlays for Kubernetes API types.
//!
//! An API crate depends on this crate for two things, and can use either without the other:
//!
//! - `#[derive(Api)]`, behind the default feature `derive`, checks `#[crd]` markers and implements `JsonSchema`.
//! - The Rust that `crdsmith generate` writes implements [`ApiType`], [`Mirror`], [`ConvertsFrom`] and [`ExactCrd`].
//!
//! The feature `webhook` adds `Webhook`, which serves the generated [`Converter`] over HTTPS.
//!
//! The crate depends on neither kube nor k8s-openapi, so it works with any version of them.
//!
//! ```
//! use crdsmith::Api;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Api, Deserialize, Serialize)]
//! enum Mode {
//!     HighlyAvailable,
//!     External,
//! }
//!
//! #[derive(Api, Deserialize, Serialize)]
//! struct Status {
//!     #[crd(except(External))]
//!     routers: Mode,
//! }
//!
//! let schema = schemars::schema_for!(Status);
//! assert_eq!(schema.pointer("/properties/routers/enum").unwrap(), &serde_json::json!(["HighlyAvailable"]));
//! ```

#![warn(missing_docs)]

pub mod conversion;
mod crd;
mod quantity;
#[cfg(feature = "derive")]
#[doc(hidden)]
mod schema;
#[doc(hidden)]
pub mod shape;
mod traits;
#[cfg(feature = "webhook")]
mod webhook;

pub use conversion::{Converted, Converter, ConvertsFrom};
pub use crd::{Crd, ExactCrd};
#[cfg(feature = "derive")]
pub use crdsmith_derive::Api;
pub use quantity::{Amount, InvalidQuantity};
pub use traits::{ApiType, Mirror};
#[cfg(feature = "webhook")]
pub use webhook::Webhook;

/// The traits that generated code implements.
pub mod prelude {
    pub use crate::{ApiType, ConvertsFrom, ExactCrd, Mirror};
}

/// Support for the code that `#[derive(Api)]` expands to. It can change in any release.
#[cfg(feature = "derive")]
#[doc(hidden)]
pub mod __private {
    pub use crdsmith_derive::erase;
    pub use crdsmith_markers::{AppliesTo, ValueType};
    pub use serde_json::{Value, json};
    pub use {schemars, serde};

    pub use crate::schema::*;
}
