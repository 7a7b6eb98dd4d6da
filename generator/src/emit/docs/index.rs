//! The index: a table of kinds for each API group.

use std::collections::BTreeMap;

use serde::Serialize;

use super::versions::Versions;
use crate::emit::text::markdown::{self, code};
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

/// Builds the index from each kind and the URL of its section.
pub fn groups<'a>(kinds: impl Iterator<Item = (&'a Versions<'a>, String)>) -> Vec<Group> {
    let mut groups = BTreeMap::<&str, Vec<IndexRow>>::new();
    for (kind, url) in kinds {
        let resource = kind.resource();
        let versions: Vec<_> = kind.all().iter().map(|version| version_label(&version.resource)).collect();
        groups.entry(kind.group_name()).or_default().push(IndexRow {
            link: format!("[{}]({url})", markdown::text(&resource.names.kind)),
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
