//! `metadata`, which the server reads as its own Go type whatever the schema says.

mod decode;
mod validate;

pub use decode::{decode, field_names, object_meta_schema};
pub use validate::{
    MAX_ANNOTATION_BYTES, NameRule, labels_and_annotations, owners_and_finalizers, validate, version_of,
};

/// The fields that every resource has, whatever its schema says.
pub const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];
