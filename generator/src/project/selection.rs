//! Whether `groups`, `kinds` and `exclude-kinds` pick what their author meant.

use std::collections::BTreeSet;

use crate::config::{Config, names_kind};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Api;

/// Every entry must name something in `seen`, which holds groups and kinds.
pub(super) fn check_names(config: &Config, seen: &[(String, String)], diagnostics: &Diagnostics) {
    let unknown = |key: &str, index: usize, what: &str, name: &str| {
        Diagnostic::error("unknown-selection", format!("the project has no {what} `{name}`"))
            .at(config.origin(&[key, &index.to_string()]))
    };
    for (index, name) in config.groups.iter().enumerate() {
        if !seen.iter().any(|(group, _)| group == name) {
            diagnostics.push(unknown("groups", index, "group", name).suggest(name, seen.iter().map(|it| &*it.0)));
        }
    }
    for (key, names) in [("kinds", &config.kinds), ("exclude-kinds", &config.exclude_kinds)] {
        for (index, name) in names.iter().enumerate() {
            if !seen.iter().any(|(group, kind)| names_kind(name, group, kind)) {
                diagnostics.push(unknown(key, index, "kind", name).suggest(name, seen.iter().map(|it| &*it.1)));
            }
        }
    }
}

/// Operators often declare copies of other people's kinds, and shipping those would overwrite the real CRDs.
pub(super) fn warn_of_several_groups<'a>(config: &Config, groups: impl Iterator<Item = &'a str>) -> Option<Diagnostic> {
    let groups: BTreeSet<&str> = groups.collect();
    let has_selection = !(config.groups.is_empty() && config.kinds.is_empty() && config.exclude_kinds.is_empty());
    (groups.len() > 1 && !has_selection).then(|| {
        let line = format!("groups = {:?}", Vec::from_iter(&groups));
        Diagnostic::warning("several-groups", format!("the project declares kinds in {} API groups", groups.len()))
            .help("a copy of someone else's kind would overwrite the real CRD when it is installed")
            .help(format!("keep your own in this line, at the top of crdsmith.toml: {line}"))
    })
}

pub(super) fn require_kinds(api: &Api, config: &Config) -> Option<Diagnostic> {
    (api.kinds.is_empty() && config.terraform.types.is_empty()).then(|| {
        Diagnostic::error("no-kinds", "the project has no kind to work on")
            .help("a kind is a type with `#[derive(CustomResource)]`, or a CRD among `crd-files` in crdsmith.toml")
            .help("if yours are behind a Cargo feature or in another package, pass `--features` or `-p`")
    })
}
