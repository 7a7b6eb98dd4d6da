//! The forms that an API takes between input and output, and the types that they share.
//!
//! - `declared` is the first form: Rust types as they are written.
//! - `api` is the second: the types as they are on the wire. The third is `crdsmith_schemas::Crd`.
//! - `vocabulary` holds what both forms say in the same way, such as constraints and gates. It uses neither form.
//! - `build` holds all three forms, as the result of the pipeline.

mod api;
mod build;
pub mod cel;
pub(crate) mod change_rule;
pub(crate) mod declared;
mod description;
mod destination;
mod files;
mod kind_selector;
pub(crate) mod logic;
mod name_scope;
mod narrow;
pub(crate) mod plain_text;
pub(crate) mod terraform_names;
pub(crate) mod union_words;
mod version_name;
mod vocabulary;
pub(crate) mod words;

pub use api::*;
pub use build::*;
pub(crate) use crdsmith_markers::FieldPath;
pub(crate) use description::{tidy_description, with_deprecation};
pub(crate) use destination::{AllCrds, DestinationCrd, DestinationSet};
pub use destination::{DEFAULT_SET, Destination};
pub use files::*;
pub(crate) use kind_selector::{GroupKind, KindSelector};
pub(crate) use name_scope::NameScope;
pub(crate) use version_name::{VersionName, version_priority};
pub use vocabulary::*;

#[doc(hidden)]
pub use crate::compat::model::{Demand, ENVELOPE, is_blank};
