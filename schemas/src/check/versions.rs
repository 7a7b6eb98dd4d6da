//! The list of versions.

use std::collections::HashSet;

use serde::Serialize;

use super::naming;
use crate::{Crd, Finding, Version, go_text};

pub fn check(crd: &Crd) -> Vec<Finding> {
    let versions = &crd.spec.versions;
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for version in versions {
        let name = &version.name;
        findings.extend(naming::label("version name", name, version.origin));
        findings.extend(deprecation_warning(version));
        if !seen.insert(name) {
            findings.push(
                Finding::error("duplicate-version", version.origin, format!("there are two versions called `{name}`"))
                    .help("rename one"),
            );
        }
        if version.schema.is_none() {
            findings.push(
                Finding::error("missing-schema", version.origin, format!("the version `{name}` has no schema"))
                    .help("add `schema.openAPIV3Schema`"),
            );
        }
    }
    let stored: Vec<_> = versions.iter().filter(|version| version.storage).collect();
    if stored.len() != 1 {
        let origin = stored.last().map_or(crd.origin_of("versions"), |version| version.origin);
        let message = format!("exactly one version must be the storage version, not {}", stored.len());
        findings.push(Finding::error("storage-version", origin, message).help("set `storage` on one version only"));
    } else if !versions.iter().any(|version| version.served) {
        findings.push(
            Finding::warning("no-served-version", stored[0].origin, "no version is served, so the kind cannot be used")
                .help("set `served` on one"),
        );
    }
    findings.extend(selectable_fields(versions));
    findings
}

/// The server keeps what all versions share in one place, and then finds no schema beside the selectable fields.
fn selectable_fields(versions: &[Version]) -> Option<Finding> {
    let field = versions.iter().find_map(|version| version.selectable_fields.first())?;
    let share_schema = all_equal(versions.iter().map(Version::root));
    let share_fields = all_equal(versions.iter().map(|version| &version.selectable_fields));
    let (message, help) = match (share_schema, share_fields) {
        (true, false) => {
            ("versions with the same schema must have the same selectable fields", "give them to every version")
        }
        (false, true) => (
            "versions with different schemas cannot all have the same selectable fields",
            "leave one of them out of one version, or list them in another order there",
        ),
        _ => return None,
    };
    Some(Finding::error("invalid-selectable-field", field.origin, message).help(help))
}

/// Whether all are the same as JSON.
pub fn all_equal(parts: impl Iterator<Item = impl Serialize>) -> bool {
    let mut parts = parts.map(|part| serde_json::to_value(part).ok());
    parts.next().is_none_or(|first| parts.all(|part| part == first))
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
            "invalid-deprecation-warning",
            version.origin,
            format!("the deprecation warning of `{}` {problem}", version.name),
        )
        .help(help),
    )
}
