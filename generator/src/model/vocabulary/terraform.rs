//! How a kind or a field appears in the Terraform provider.

use crdsmith_schemas::Origin;

/// The options of the `terraform(..)` marker.
#[derive(Clone, Debug, Default)]
pub struct TerraformOptions {
    pub name: Option<String>,
    pub sensitive: bool,
    pub computed: bool,
    pub json: bool,
    pub skip: bool,
    pub origin: Origin,
}

impl TerraformOptions {
    /// Returns whether any option is given.
    pub fn is_set(&self) -> bool {
        self.name.is_some() || self.sensitive || self.computed || self.json || self.skip
    }
}
