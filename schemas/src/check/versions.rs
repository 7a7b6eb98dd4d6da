//! Checks a CRD's list of versions.

use std::collections::HashSet;

use super::naming;
use crate::finding_names::{
    DUPLICATE_VERSION, INVALID_DEPRECATION_WARNING, INVALID_SELECTABLE_FIELD, MISSING_SCHEMA, NO_SERVED_VERSION,
    STORAGE_VERSION,
};
use crate::release::{Server, changes};
use crate::{Crd, Finding, Version, go_text};

pub fn check(crd: &Crd, server: &Server) -> Vec<Finding> {
    let versions = &crd.spec.versions;
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for version in versions {
        let name = &version.name;
        findings.extend(naming::label("version name", name, version.origin));
        findings.extend(deprecation_warning(version));
        if !seen.insert(name) {
            findings.push(
                Finding::error(DUPLICATE_VERSION, version.origin, format!("there are two versions called `{name}`"))
                    .help("rename one"),
            );
        }
        if version.schema.is_none() {
            findings.push(
                Finding::error(MISSING_SCHEMA, version.origin, format!("the version `{name}` has no schema"))
                    .help("add `schema.openAPIV3Schema`"),
            );
        }
    }
    let stored: Vec<_> = versions.iter().filter(|version| version.storage).collect();
    if stored.len() != 1 {
        let origin = stored.last().map_or(crd.origin_of("versions"), |version| version.origin);
        let message = format!("exactly one version must be the storage version, not {}", stored.len());
        findings.push(Finding::error(STORAGE_VERSION, origin, message).help("set `storage` on one version only"));
    } else if !versions.iter().any(|version| version.served) {
        findings.push(
            Finding::warning(NO_SERVED_VERSION, stored[0].origin, "no version is served, so the kind cannot be used")
                .help("set `served` on one"),
        );
    }
    findings.extend(selectable_fields(versions).filter(|_| server.has(changes::SELECTABLE_FIELDS)));
    findings
}

/// The server stores a setting that all versions share only once, and needs the schema and the selectable fields to be
/// stored alike.
fn selectable_fields(versions: &[Version]) -> Option<Finding> {
    let field = versions.iter().find_map(|version| version.selectable_fields.first())?;
    let same_schema = share_schema(versions);
    let same_fields = versions.iter().all(|version| selectable_paths(version).eq(selectable_paths(&versions[0])));
    let (message, help) = match (same_schema, same_fields) {
        (true, false) => {
            ("versions with the same schema must have the same selectable fields", "give them to every version")
        }
        (false, true) => (
            "versions with different schemas cannot all have the same selectable fields",
            "leave one of them out of one version, or list them in another order there",
        ),
        _ => return None,
    };
    Some(Finding::error(INVALID_SELECTABLE_FIELD, field.origin, message).help(help))
}

fn selectable_paths(version: &Version) -> impl Iterator<Item = &str> {
    version.selectable_fields.iter().map(|field| field.json_path.as_str())
}

/// Returns whether all versions have the same schema, which the server then stores once.
pub fn share_schema(versions: &[Version]) -> bool {
    versions.windows(2).all(|pair| match (pair[0].root(), pair[1].root()) {
        (Some(left), Some(right)) => left.same_as(right),
        (left, right) => left.is_none() && right.is_none(),
    })
}

fn deprecation_warning(version: &Version) -> Option<Finding> {
    let text = version.deprecation_warning.as_ref()?;
    let (problem, help) = if !version.deprecated {
        ("is only for a deprecated version", "set `deprecated`, or remove the warning")
    } else if !(1..=256).contains(&text.len()) || !text.chars().all(go_text::is_printable) {
        ("must be 1 to 256 bytes of printable text", "write it as one short line")
    } else {
        return None;
    };
    Some(
        Finding::error(
            INVALID_DEPRECATION_WARNING,
            version.origin,
            format!("the deprecation warning of `{}` {problem}", version.name),
        )
        .help(help),
    )
}
