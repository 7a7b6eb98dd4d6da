//! `metadata`, which the server reads as its own Go type whatever the schema says.

mod decode;
mod owners;
mod validate;

pub use decode::{decode, field_names, object_meta_schema};
pub use owners::version_of;
pub use validate::{MAX_ANNOTATION_BYTES, NameRule, labels_and_annotations, owners_and_finalizers, validate};

/// The fields that every resource has, whatever its schema says.
pub const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Returns the group and the version of an `apiVersion`. Without a slash it is a version of the core group if it looks
/// like one, and else a group that lacks its version.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    let is_version =
        api_version.strip_prefix('v').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    let is_core = is_version && !api_version.contains('.');
    api_version.split_once('/').unwrap_or(if is_core { ("", api_version) } else { (api_version, "") })
}

/// Returns the `apiVersion` of a group's version.
pub fn api_version(group: &str, version: &str) -> String {
    if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") }
}
