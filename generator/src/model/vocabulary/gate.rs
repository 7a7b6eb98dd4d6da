//! Feature gates.

use crdsmith_schemas::Origin;

/// A feature gate. A kind, field, value or rule behind it exists only in the feature sets that turn it on.
#[derive(Clone, Debug)]
pub struct Gate {
    pub name: String,
    pub origin: Origin,
}
