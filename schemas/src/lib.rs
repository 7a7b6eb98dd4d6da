//! Validates Kubernetes custom resources and their CRDs as the API server does, without a server.
//!
//! A [`Validator`] prunes an object, fills in its defaults, checks it against its schema and runs its CEL rules. An
//! operator's unit tests can so find out what the server would store, or what it would refuse and in which words.
//!
//! ```
//! use crdsmith_schemas::Validator;
//! use serde_json::json;
//!
//! let server = Validator::from_yaml("
//! apiVersion: apiextensions.k8s.io/v1
//! kind: CustomResourceDefinition
//! metadata: {name: caches.example.com}
//! spec:
//!   group: example.com
//!   names: {kind: Cache, plural: caches}
//!   scope: Cluster
//!   versions:
//!   - name: v1
//!     served: true
//!     storage: true
//!     schema:
//!       openAPIV3Schema:
//!         type: object
//!         properties:
//!           replicas:
//!             type: integer
//!             minimum: 1
//!             default: 2
//!             x-kubernetes-validations:
//!             - {rule: self >= oldSelf, message: cannot shrink}
//! ")?;
//!
//! // The server fills in the default.
//! let mut cache = json!({"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {"name": "a"}});
//! let stored = server.create(&cache)?.object;
//! assert_eq!(stored["replicas"], 2);
//!
//! // A refusal displays as the server's message.
//! cache["replicas"] = json!(0);
//! let refusal = server.create(&cache).unwrap_err();
//! assert!(refusal.to_string().contains("replicas in body should be greater than or equal to 1"));
//!
//! // An update also runs the transition rules.
//! cache["replicas"] = json!(1);
//! let refusal = server.update(&cache, &stored).unwrap_err();
//! assert_eq!((refusal.findings[0].name, refusal.findings[0].path.as_str()), ("failed-rule", "replicas"));
//! # Ok::<(), crdsmith_schemas::Refusal>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Try a create or an update | [`Validator`], which returns [`Stored`] or a [`Refusal`] |
//! | Find out whether a CRD would install, and then work | [`check::check`] and [`check::conflicts`] |
//! | Read or build a CRD | [`Crd`] and [`Schema`] |
//! | Inspect an error or a warning | [`Finding`] |
//! | Choose the release of Kubernetes | [`Release`], and [`Releases`] for several at once |
//!
//! The work on one CRD or object is limited: beyond the limit, the result is an error named [`TOO_MUCH_WORK`]. A CEL
//! rule that uses something that this crate does not model is not run, and gets the warning `cel-not-modelled`.

#![warn(missing_docs)]

mod budget;
pub mod check;
mod compat;
mod crd;
mod field_error;
mod finding;
mod finding_names;
mod formats;
mod go_text;
mod go_time;
mod go_url;
mod keyword;
mod names;
mod number;
mod object_meta;
mod origin;
mod path;
mod published;
mod ratchet;
mod release;
mod scan;
mod schema;
mod size;
mod validation;
mod validator;
mod work_counter;

#[doc(hidden)]
pub use compat::suggest;
pub use crd::{
    ClientConfig, Column, Conversion, Crd, CrdMetadata, CrdSpec, Names, Scale, Scope, SelectableField, Service,
    StatusSubresource, Subresources, Validation, Version, Webhook,
};
pub use finding::{Finding, Severity};
pub use finding_names::{NOT_CONVERTED, TOO_MUCH_WORK};
pub use formats::Format;
pub use origin::{KeywordOrigins, Origin};
pub use release::{Release, Releases};
pub use schema::{AdditionalProperties, ExternalDocs, JsonType, ListType, MapType, Rule, Schema};
pub use size::{MAX_REQUEST_BYTES, json_size};
pub use validator::{Refusal, Stored, Validator};

// The items below are public for crdsmith's generator.
#[doc(hidden)]
pub mod cel;
#[doc(hidden)]
pub mod core_types;
#[doc(hidden)]
pub mod decode;
#[doc(hidden)]
pub mod go_regex;
#[doc(hidden)]
pub mod manifest;

#[doc(hidden)]
pub use self::{
    keyword::Keyword,
    number::whole_as_integer,
    object_meta::{RESOURCE_FIELDS, api_version, object_meta_schema, split_api_version},
    published::Published,
    release::changes,
    schema::SchemaStep,
    validation::numbers::truncate,
    validator::builtin,
    work_counter::WorkCounter,
};
