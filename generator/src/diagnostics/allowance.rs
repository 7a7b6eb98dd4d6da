use schemars::JsonSchema;
use serde::Deserialize;

use super::Diagnostic;

/// A warning that is not to be shown.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    /// The warning's name, which its message gives in brackets.
    pub name: String,
    /// Only in this kind.
    pub kind: Option<String>,
    /// Only at this path and below it, such as `spec.members`.
    pub path: Option<String>,
    /// Why it is fine, for the next reader.
    pub reason: Option<String>,
}

impl Allowance {
    pub fn covers(&self, diagnostic: &Diagnostic) -> bool {
        let holds_path = |allowed: &str| {
            let below = diagnostic.path.as_deref().and_then(|path| path.strip_prefix(allowed.trim_start_matches('.')));
            below.is_some_and(|below| below.is_empty() || below.starts_with(['.', '[']))
        };
        self.name == diagnostic.name
            && (self.kind.is_none() || self.kind == diagnostic.kind)
            && self.path.as_deref().is_none_or(holds_path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_covers_what_is_below_it_and_no_longer_name() {
        let allowance = Allowance { name: "w".into(), kind: None, path: Some("spec.tag".into()), reason: None };
        let covers = |name, path| allowance.covers(&Diagnostic::warning(name, "").on_path(path));
        assert!(covers("w", "spec.tag") && covers("w", "spec.tag.name") && covers("w", "spec.tag[*]"));
        assert!(!covers("w", "spec.tags") && !covers("w", "spec") && !covers("w", "") && !covers("v", "spec.tag"));
    }
}
