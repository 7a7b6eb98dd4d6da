//! The tables that lead to every kind, one for each group.

use std::collections::BTreeMap;

use serde::Serialize;

use super::versions::Versions;
use crate::emit::markdown::{self, code};
use crate::model::Resource;

#[derive(Serialize)]
pub struct Group {
    name: String,
    kinds: Vec<IndexRow>,
}

#[derive(Serialize)]
struct IndexRow {
    link: String,
    versions: String,
    scope: &'static str,
    summary: String,
}

/// Takes each kind with the target of a link to it.
pub fn groups<'a>(kinds: impl Iterator<Item = (&'a Versions<'a>, String)>) -> Vec<Group> {
    let mut groups = BTreeMap::<&str, Vec<IndexRow>>::new();
    for (kind, target) in kinds {
        let resource = kind.resource();
        let versions: Vec<_> = kind.all().iter().map(|version| version_label(&version.resource)).collect();
        groups.entry(kind.group_name()).or_default().push(IndexRow {
            link: format!("[{}]({target})", markdown::text(&resource.names.kind)),
            versions: versions.join(", "),
            scope: if resource.is_namespaced() { "Namespaced" } else { "Cluster" },
            summary: markdown::summary(kind.docs()),
        });
    }
    groups.into_iter().map(|(name, kinds)| Group { name: markdown::text(name), kinds }).collect()
}

fn version_label(resource: &Resource) -> String {
    let state = if !resource.served {
        " (not served)"
    } else if resource.deprecated {
        " (deprecated)"
    } else {
        ""
    };
    format!("{}{state}", code(&resource.version))
}
