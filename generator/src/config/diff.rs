use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::change_rule::Rule;

/// Settings for `crdsmith diff`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Diff {
    /// Let alpha versions, such as `v1alpha1`, change in any way.
    pub exempt_alpha: bool,
    /// Breaking changes that are intended.
    pub accept: Vec<Acceptance>,
}

/// A breaking change that is intended.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Acceptance {
    /// The rule that the change breaks, as the finding names it.
    pub rule: Rule,
    /// The field, such as `spec.members[*].name`, and all below it. Leave it out for a change to a whole kind.
    pub path: Option<String>,
    /// Only in this kind: `Redis`, or `Redis.apps.example.com`.
    pub kind: Option<String>,
    /// Only in this version.
    pub version: Option<String>,
    /// Why it is fine. The report shows it.
    pub reason: String,
}
