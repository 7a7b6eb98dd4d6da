//! `[[allow]]` entries that can never match. The sink finds those that merely did not.

use crdsmith_schemas::RESOURCE_FIELDS;

use super::crds::has_field;
use crate::config::Config;
use crate::config::allow::{Allowance, origin_of};
use crate::diagnostics::{Area, Code, Diagnostic, Diagnostics};
use crate::model::{Api, Build, FieldPath, KindSelector, Type};

/// Warns of names that do not exist or are always errors.
pub(super) fn check_names(config: &Config, diagnostics: &Diagnostics) {
    for (index, allowance) in config.allow.iter().enumerate() {
        if let Err(warning) = code_of(allowance) {
            diagnostics.push(warning.at(origin_of(config, index, "name")));
        }
    }
}

/// Finds the entries whose kind or path is nowhere in the API, so that no command can match them.
pub(super) fn check_targets(config: &Config, build: &Build, diagnostics: &Diagnostics) {
    for (index, allowance) in config.allow.iter().enumerate() {
        let Ok(code) = code_of(allowance) else { continue };
        if let Some((key, warning)) = missing_target(allowance, code, build) {
            let warning = warning.at(origin_of(config, index, key));
            diagnostics.record_missing_target(origin_of(config, index, "name"), warning);
        }
    }
}

fn code_of(Allowance { name, .. }: &Allowance) -> Result<Code, Diagnostic> {
    match Code::named(name) {
        Some(code) if code.row().can_be_allowed() => Ok(code),
        Some(_) => {
            Err(Diagnostic::of(Code::InvalidAllow, format!("`{name}` is always an error, so it cannot be allowed"))
                .help(format!("remove the entry; `crdsmith explain {name}` says how to fix the error")))
        }
        None => Err(Diagnostic::of(Code::InvalidAllow, format!("there is no finding `{name}` to allow"))
            .suggest(name, Code::all_names())
            .help("`crdsmith explain` lists the names")),
    }
}

/// Returns the key of an entry that names what the API lacks, with the warning for it.
fn missing_target(allowance: &Allowance, code: Code, build: &Build) -> Option<(&'static str, Diagnostic)> {
    // These are about kinds and fields that have been removed or never existed.
    if code.area() == Area::Changes || code == Code::UnknownKind {
        return None;
    }
    let selector = allowance.kind.as_deref().map(KindSelector::parse);
    let is_selected = |group: &str, kind: &str| selector.is_none_or(|selector| selector.matches(group, kind));
    // Only the model has built-in kinds and every gated field, and only the CRDs have what patches add.
    let mut kinds = build.api.kinds.iter().filter(|kind| is_selected(&kind.resource.group, &kind.resource.names.kind));
    let crds = build.sets().flat_map(|(_, crds)| crds).filter(|crd| is_selected(&crd.spec.group, &crd.spec.names.kind));
    let unused = |what: String| {
        Diagnostic::of(Code::UnusedAllow, format!("this `[[allow]]` entry matches nothing, because {what}"))
    };

    if let Some(name) = &allowance.kind
        && kinds.clone().next().is_none()
        && crds.clone().next().is_none()
    {
        let resources = build.api.kinds.iter().map(|kind| &kind.resource);
        let known: Vec<String> = resources
            .flat_map(|resource| [resource.names.kind.clone(), format!("{}.{}", resource.names.kind, resource.group)])
            .collect();
        let warning = unused(format!("the API has no kind `{name}`")).suggest(name, known.iter().map(String::as_str));
        return Some(("kind", warning.help("correct the kind, or remove the entry")));
    }

    let path = FieldPath::parse(allowance.path.as_deref()?);
    let is_about_missing_field =
        matches!(code, Code::ColumnPath | Code::ScalePath | Code::StatusOnCreate | Code::DroppedKeyword);
    let in_schema = without_subscripts(&path);
    let exists = is_about_missing_field
        || RESOURCE_FIELDS.contains(&path.first_word())
        || kinds.any(|kind| type_has(&build.api, &kind.root, &in_schema))
        || crds
            .flat_map(|crd| &crd.spec.versions)
            .filter_map(|version| version.root())
            .any(|root| has_field(root, &in_schema));
    if exists {
        return None;
    }
    let warning = unused(match &allowance.kind {
        Some(kind) => format!("`{kind}` has no field `{path}`"),
        None => format!("no kind has the field `{path}`"),
    });
    Some(("path", warning.help("write the path that the finding shows, or remove the entry")))
}

/// Replaces each index and map key by `[*]`. The findings on objects have those in their paths.
fn without_subscripts(path: &FieldPath) -> FieldPath {
    let parts = path.as_str().split_inclusive(']');
    let parts = parts.map(|part| part.split_once('[').map_or(part.to_owned(), |(field, _)| format!("{field}[*]")));
    FieldPath::parse(&parts.collect::<String>())
}

fn type_has(api: &Api, ty: &Type, path: &FieldPath) -> bool {
    let properties = ty.object().into_iter().flat_map(|id| &api[id].properties);
    let mut below = properties.filter_map(|property| Some((&property.ty, path.strip_field(&property.name)?)));
    !path.has_field() || below.any(|(ty, rest)| type_has(api, ty, &rest))
}
