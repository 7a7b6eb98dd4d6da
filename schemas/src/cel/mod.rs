//! CEL rules as the server compiles, prices and runs them.

use serde_json::Value;

use crate::{Finding, Release, Schema};

/// What the server says of the rules in one version's schema: their fields, types and estimated cost.
pub fn check(_root: &Schema, _release: Release) -> Vec<Finding> {
    Vec::new() // SKELETON
}

/// The compiled rules of one version's schema.
pub struct Rules {}

impl Rules {
    /// Compiles every rule below `root`. A rule that does not compile fails when it is run.
    pub fn compile(_root: &Schema, _release: Release) -> Self {
        Self {} // SKELETON
    }

    /// Runs the rules on an object that is already defaulted and pruned. A ratcheted failure is a warning.
    pub fn validate(&self, _object: &Value, _old: Option<&Value>) -> Vec<Finding> {
        Vec::new() // SKELETON
    }
}
