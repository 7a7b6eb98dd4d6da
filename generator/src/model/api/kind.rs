//! Kinds: the resources that an API serves.

use crdsmith_schemas::Schema;

use super::Type;
use crate::model::Resource;

/// One version of a kind.
#[derive(Clone, Debug)]
pub struct Kind {
    pub resource: Resource,
    /// An object with the properties beside `apiVersion`, `kind` and `metadata`, and the rules on the whole.
    pub root: Type,
    /// The schema of `metadata`, if it constrains `name` or `generateName`.
    pub metadata: Option<Schema>,
}
