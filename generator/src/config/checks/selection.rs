//! The settings that pick packages, kinds and stored versions.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::Declarations;
use crate::model::words::listed;
use crate::model::{Api, Build, GroupKind, KindSelector};

/// How many kinds a message names.
const MAX_LISTED: usize = 5;

/// Every entry of `groups`, `kinds` and `exclude-kinds` must name something in `seen`, where an empty group stands for
/// an unknown one. `in_dependencies` is called only if an entry does not.
pub(super) fn check_names(
    config: &Config,
    seen: &[GroupKind],
    in_dependencies: impl FnOnce() -> Vec<(String, GroupKind)>,
    diagnostics: &Diagnostics,
) {
    if seen.is_empty() {
        return;
    }
    let in_dependencies = LazyCell::new(in_dependencies);
    let unknown = |key: &str, index: usize, what: &str, name: &str| {
        let message = format!("the project has no {what} `{name}`, which `{key}` in crdsmith.toml names");
        Diagnostic::of(Code::UnknownSelection, message).at(config.origin(&[key, &index.to_string()]))
    };
    for (index, name) in config.groups.iter().enumerate() {
        if !seen.iter().any(|(group, _)| group == name) {
            let known = seen.iter().map(|(group, _)| group.as_str());
            let error = unknown("groups", index, "group", name).suggest(name, known);
            diagnostics
                .push(point_to_dependencies(error, in_dependencies.iter().filter(|(_, (group, _))| group == name)));
        }
    }
    for (key, names) in [("kinds", &config.kinds), ("exclude-kinds", &config.exclude_kinds)] {
        for (index, name) in names.iter().enumerate() {
            let selector = KindSelector::parse(name);
            let is_named =
                |(group, kind): &GroupKind| selector.matches(group, kind) || group.is_empty() && kind == selector.kind;
            if !seen.iter().any(is_named) {
                let known = seen.iter().map(|(_, kind)| kind.as_str());
                let error = unknown(key, index, "kind", name).suggest(name, known);
                let wanted = in_dependencies.iter().filter(|(_, kind)| key == "kinds" && is_named(kind));
                diagnostics.push(point_to_dependencies(error, wanted));
            }
        }
    }
}

/// Adds to a message about missing kinds which dependency declares which of `kinds`.
fn point_to_dependencies<'k>(
    mut error: Diagnostic,
    kinds: impl IntoIterator<Item = &'k (String, GroupKind)>,
) -> Diagnostic {
    let mut by_package: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (package, (group, kind)) in kinds {
        by_package.entry(package).or_default().insert(format!("{kind}.{group}"));
    }
    for (package, kinds) in by_package {
        let kinds = listed(&Vec::from_iter(kinds), MAX_LISTED);
        error = error.help(format!(
            "the dependency `{package}` declares {kinds}; to look for kinds there, put `packages = [\"{package}\"]` in \
             crdsmith.toml, with any other package that has yours"
        ));
    }
    error
}

pub(super) fn check_storage_versions(config: &Config, api: &Api, diagnostics: &Diagnostics) {
    for (name, version) in &config.storage_versions {
        let versions = || KindSelector::parse(name).versions_in(api).map(|index| &*api.kinds[index].resource.version);
        if !versions().any(|known| known == version) {
            let error = Diagnostic::of(Code::UnknownSelection, format!("no kind `{name}` has a version `{version}`"));
            diagnostics.push(error.at(config.origin(&["storage-versions", name])).suggest(version, versions()));
        }
    }
}

/// Operators often declare copies of other people's kinds, and shipping those would overwrite the real CRDs.
/// `given` holds the kinds of `crd-files` and `crd-command`.
pub fn warn_of_several_groups(config: &Config, declarations: &Declarations, given: &[GroupKind]) -> Option<Diagnostic> {
    let builtin: Vec<&str> =
        declarations.kinds.iter().filter(|kind| kind.resource.builtin).map(|kind| &*kind.resource.group).collect();
    let groups: BTreeSet<&str> = declarations.seen.iter().chain(given).map(|(group, _)| &**group).collect();
    let ships_from_rust = declarations.seen.iter().any(|(group, _)| !builtin.contains(&&**group));
    let shipped = groups.iter().filter(|group| !builtin.contains(group)).count();
    let has_selection = !(config.groups.is_empty() && config.kinds.is_empty() && config.exclude_kinds.is_empty());
    (ships_from_rust && shipped > 1 && !has_selection).then(|| {
        let line = format!("groups = {:?}", Vec::from_iter(&groups));
        Diagnostic::of(Code::SeveralGroups, format!("the project declares kinds in {} API groups", groups.len()))
            .help("a copy of someone else's kind would overwrite the real CRD when it is installed")
            .help(format!("add this line to the top of crdsmith.toml, with only your own groups: {line}"))
    })
}

/// Refuses a build that has nothing to work on.
pub fn require_kinds(
    config: &Config,
    build: &Build,
    in_dependencies: impl FnOnce() -> Vec<(String, GroupKind)>,
) -> Result<(), Diagnostic> {
    if !build.api.kinds.is_empty() || !config.terraform.types.is_empty() {
        return Ok(());
    }
    let error = Diagnostic::of(Code::NoKinds, "the project has no kind to work on");
    Err(match build.unselected.is_empty() {
        false => explain_unselected(error, config, &build.unselected),
        true => point_to_dependencies(error, &in_dependencies())
            .help("a kind is a type with `#[derive(CustomResource)]`, or a CRD among `crd-files` in crdsmith.toml")
            .help("if yours are behind a Cargo feature or in another package, pass `--features` or `-p`"),
    })
}

/// Adds to a message about missing kinds which setting leaves out which of the `unselected` ones.
pub fn explain_unselected(mut diagnostic: Diagnostic, config: &Config, unselected: &[GroupKind]) -> Diagnostic {
    for key in ["groups", "kinds", "exclude-kinds"] {
        let hidden = unselected.iter().filter(|(group, kind)| config.setting_that_hides(group, kind) == Some(key));
        let hidden: BTreeSet<String> = hidden.map(|(group, kind)| format!("{kind}.{group}")).collect();
        if !hidden.is_empty() {
            let help = format!("`{key}` in crdsmith.toml leaves out {}", listed(&Vec::from_iter(hidden), MAX_LISTED));
            diagnostic = diagnostic.needed_at(config.origin(&[key]), "this setting").help(help);
        }
    }
    diagnostic
}

/// Points an error of cargo's at the package or the feature in `crdsmith.toml` that it names.
pub fn at_its_setting(error: Diagnostic, config: &Config) -> Diagnostic {
    let (key, names) = match error.name {
        "unknown-package" => ("packages", config.packages.as_deref().unwrap_or_default()),
        // Cargo has no structured errors, so its text is all that says what it refused.
        "cargo" if error.message.contains("feature") => ("features", config.features.as_slice()),
        _ => return error,
    };
    let words: Vec<&str> = error.message.split([' ', '`', '\n', ',']).collect();
    match names.iter().position(|name| words.contains(&name.as_str())) {
        Some(index) => error.at(config.origin(&[key, &index.to_string()])),
        None => error,
    }
}
