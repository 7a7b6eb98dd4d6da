//! `[[allow]]`: the warnings to silence.

use crdsmith_schemas::Origin;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use crate::diagnostics::{AllowFilter, Diagnostics};
use crate::model::{FieldPath, KindSelector};

/// A warning to silence.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    /// The warning's name, which its message gives in brackets.
    pub name: String,
    /// Silence it only in this kind: `Redis` or `Redis.apps.example.com`.
    pub kind: Option<String>,
    /// Silence it only at this field path and below, such as `spec.members`.
    pub path: Option<String>,
    /// Why the warning is acceptable. crdsmith does not use it.
    pub reason: Option<String>,
}

impl Allowance {
    pub(crate) fn to_filter(&self, origin: Origin) -> AllowFilter {
        let selector = self.kind.as_deref().map(KindSelector::parse);
        AllowFilter {
            name: self.name.clone(),
            group: selector.and_then(|selector| selector.group).map(str::to_owned),
            kind: selector.map(|selector| selector.kind.to_owned()),
            path: self.path.as_deref().map(FieldPath::parse),
            origin,
        }
    }
}

/// Gives the entries to the sink.
///
/// `is_whole_project` says that the command line neither narrows nor widens the input that `config` describes.
pub(crate) fn install(config: &Config, is_whole_project: bool, diagnostics: &Diagnostics) {
    diagnostics.set_covers_whole_project(is_whole_project);
    for (index, allowance) in config.allow.iter().enumerate() {
        diagnostics.add_filter(allowance.to_filter(origin_of(config, index, "name")));
    }
}

/// Returns where a key of the entry at `index` is written. The origin of `name` identifies the entry to the sink.
pub(super) fn origin_of(config: &Config, index: usize, key: &str) -> Origin {
    config.origin(&["allow", &index.to_string(), key])
}
