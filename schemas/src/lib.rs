//! What the Kubernetes API server does with a CRD and its objects, without a server.

mod budget;
pub mod cel;
pub mod check;
pub mod core_types;
mod crd;
pub mod decode;
mod field_error;
mod finding;
mod finding_names;
mod formats;
pub mod go_regex;
mod go_text;
mod go_time;
mod go_url;
mod keyword;
pub mod manifest;
mod names;
mod number;
mod object_meta;
mod origin;
mod path;
mod ratchet;
mod release;
mod scan;
mod schema;
mod size;
pub mod suggest;
mod validation;
mod validator;
mod work_counter;

pub use crd::*;
pub use finding::{Finding, Severity};
pub use finding_names::TOO_MUCH_WORK;
pub use formats::Format;
#[doc(hidden)]
pub use keyword::Keyword;
#[doc(hidden)]
pub use number::whole_as_integer;
#[doc(hidden)]
pub use object_meta::{RESOURCE_FIELDS, object_meta_schema};
pub use origin::{KeywordOrigins, Origin};
pub use release::Release;
pub use schema::*;
pub use size::{MAX_REQUEST_BYTES, json_size};
pub use validator::{Refusal, Stored, Validator};
#[doc(hidden)]
pub use work_counter::WorkCounter;
