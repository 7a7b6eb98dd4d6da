//! Checks CRDs that are installed together for clashing names.

use std::collections::HashMap;

use crate::finding_names::NAME_CONFLICT;
use crate::{Crd, Finding};

/// Finds the names that clash between CRDs that are installed together.
///
/// Each warning comes with the index of the later CRD of its pair. [`check`](super::check) sees one CRD at a time, so
/// it does not report these.
pub fn conflicts<'a>(crds: impl IntoIterator<Item = &'a Crd>) -> Vec<(usize, Finding)> {
    let mut owners = HashMap::<_, &Crd>::new();
    let mut findings = Vec::new();
    for (index, crd) in crds.into_iter().enumerate() {
        // Kinds and list kinds must differ from each other, and so must all the other names.
        let key = |keyword: &str, name: &String| {
            (crd.spec.group.as_str(), matches!(keyword, "kind" | "listKind"), name.clone())
        };
        let reserved_names = reserved_names(crd);
        match reserved_names.iter().find_map(|(keyword, name)| Some((keyword, name, owners.get(&key(keyword, name))?)))
        {
            Some((keyword, name, owner)) => findings.push((index, conflict(crd, keyword, name, owner))),
            None => owners.extend(reserved_names.iter().map(|(keyword, name)| (key(keyword, name), crd))),
        }
    }
    findings
}

/// Returns the names that a CRD reserves in its group.
fn reserved_names(crd: &Crd) -> Vec<(&'static str, String)> {
    let names = &crd.spec.names;
    let singular = names.singular.clone().unwrap_or_else(|| names.kind.to_lowercase());
    let fixed = [
        ("kind", names.kind.clone()),
        ("plural", names.plural.clone()),
        ("listKind", names.list_kind()),
        ("singular", singular),
    ];
    fixed.into_iter().chain(names.short_names.iter().map(|name| ("shortNames", name.clone()))).collect()
}

fn conflict(crd: &Crd, keyword: &str, name: &str, owner: &Crd) -> Finding {
    let (later, earlier) = (&crd.metadata.name, &owner.metadata.name);
    let (message, help) = if later == earlier {
        (
            format!("`{later}` is defined twice, and the later one replaces the earlier"),
            "keep one, or give each a plural of its own",
        )
    } else {
        (
            format!("`{earlier}` has the name `{name}` already, so `{later}` is never established"),
            "names must be unique in a group: rename one",
        )
    };
    Finding::warning(NAME_CONFLICT, crd.origin_of(keyword), message).help(help)
}
