//! What the Kubernetes API server does with a CRD and its objects, without a server.

pub mod cel;
pub mod check;
pub mod core_types;
mod crd;
pub mod decode;
mod finding;
pub mod go_regex;
pub mod manifest;
mod object_meta;
mod origin;
mod release;
mod schema;
pub mod suggest;

pub use crd::*;
pub use finding::{Finding, Severity};
pub use origin::{KeywordOrigins, Origin};
pub use release::Release;
pub use schema::*;
