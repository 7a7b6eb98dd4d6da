//! Checks the names of `builtin` and published kinds. Those have no CRD for the server's checks to see, yet they name files and Go
//! packages.

use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, Resource};

pub fn check(api: &Api, diagnostics: &Diagnostics) {
    let builtin = api
        .kinds
        .iter()
        .map(|kind| &kind.resource)
        .filter(|resource| resource.builtin || resource.published().is_some());
    diagnostics.extend(builtin.filter_map(invalid_name));
}

fn invalid_name(resource: &Resource) -> Option<Diagnostic> {
    let Resource { group, version, names, .. } = resource;
    let (key, name, _) = [
        ("group", group, group.is_empty() || group.split('.').all(is_label)),
        ("version", version, is_label(version)),
        ("kind", &names.kind, is_label(&names.kind.to_ascii_lowercase())),
        ("plural", &names.plural, is_label(&names.plural)),
    ]
    .into_iter()
    .find(|(.., is_valid)| !is_valid)?;
    let error = Diagnostic::of(Code::InvalidName, format!("no server has a kind with the {key} {name:?}"));
    let origin = resource.keyword_origins.get(key).copied().unwrap_or(resource.origin);
    Some(error.at(origin).help("write it as `kubectl api-resources` does"))
}

fn is_label(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|char| matches!(char, 'a'..='z' | '0'..='9' | '-'))
}
