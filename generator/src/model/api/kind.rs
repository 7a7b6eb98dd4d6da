//! Kinds: the resources that an API serves.

use crdsmith_schemas::Schema;

use super::Type;
use crate::model::Resource;

/// The fields that name an object's type, each with the description that it gets unless the root has raw keywords for it.
pub(crate) const TYPE_META: [(&str, &str); 2] =
    [("apiVersion", "The group and version of this object's API."), ("kind", "The kind of this object.")];

/// One version of a kind.
#[derive(Clone, Debug)]
pub struct Kind {
    pub resource: Resource,
    /// An object with the properties beside `apiVersion`, `kind` and `metadata`, and the rules on the whole.
    pub root: Type,
    /// The schema of `metadata`, if it says more than `type: object`, as of `name` or `generateName`.
    pub metadata: Option<Schema>,
}
