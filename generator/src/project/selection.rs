//! The kinds and versions that `crdsmith.toml` picks, and whether they are what its author meant.

use std::collections::BTreeSet;

use crate::config::{Config, names_kind};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Api;
use crate::model::declared::Declarations;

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
pub(super) fn warn_of_several_groups(config: &Config, declarations: &Declarations) -> Option<Diagnostic> {
    let builtin: Vec<&str> =
        declarations.kinds.iter().filter(|kind| kind.resource.builtin).map(|kind| &*kind.resource.group).collect();
    let groups: BTreeSet<&str> = declarations.seen.iter().map(|(group, _)| &**group).collect();
    let shipped = groups.iter().filter(|group| !builtin.contains(group)).count();
    let has_selection = !(config.groups.is_empty() && config.kinds.is_empty() && config.exclude_kinds.is_empty());
    (shipped > 1 && !has_selection).then(|| {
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

/// For kinds whose versions the program merges itself, so that the source does not say which is stored.
pub(super) fn choose_storage_versions(api: &mut Api, config: &Config, diagnostics: &Diagnostics) {
    for (name, version) in &config.storage_versions {
        let resources = api.kinds.iter_mut().map(|kind| &mut kind.resource);
        let mut versions: Vec<_> = resources.filter(|it| names_kind(name, &it.group, &it.names.kind)).collect();
        if !versions.iter().any(|resource| resource.version == *version) {
            let error = Diagnostic::error("unknown-selection", format!("no kind `{name}` has a version `{version}`"));
            let error = error.at(config.origin(&["storage-versions", name]));
            diagnostics.push(error.suggest(version, versions.iter().map(|resource| &*resource.version)));
        }
        versions.iter_mut().for_each(|resource| resource.storage = Some(resource.version == *version));
    }
}

/// Gives a refusal of cargo's the place of the package or the feature in `crdsmith.toml` that it is about.
pub(super) fn at_its_setting(error: Diagnostic, config: &Config) -> Diagnostic {
    let (key, names) = match error.name {
        "unknown-package" => ("packages", config.packages.as_deref().unwrap_or_default()),
        "cargo" if error.message.contains("feature") => ("features", config.features.as_slice()),
        _ => return error,
    };
    let words: Vec<&str> = error.message.split([' ', '`', '\n', ',']).collect();
    match names.iter().position(|name| words.contains(&name.as_str())) {
        Some(index) => error.at(config.origin(&[key, &index.to_string()])),
        None => error,
    }
}
