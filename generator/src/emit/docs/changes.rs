//! The table of what a conversion changes between two versions of a kind.

use serde::Serialize;

use crate::emit::text::markdown::{self, code};
use crate::model::declared::{Change, Difference};
use crate::model::{Build, FieldPath, Resource};

#[derive(Serialize)]
pub struct ChangeTable {
    old_version: String,
    new_version: String,
    rows: Vec<ChangeRow>,
}

#[derive(Serialize)]
struct ChangeRow {
    old: String,
    new: String,
    change: String,
}

/// Returns a table for each version that `resource` converts from and differs from.
pub fn tables(build: &Build, resource: &Resource) -> Vec<ChangeTable> {
    let identity = |resource: &Resource| (resource.api_version(), resource.names.kind.clone());
    let plans = build.relations.plans.iter().filter(|plan| !plan.differences.is_empty());
    let tables = plans.filter_map(|plan| {
        let [old, new] = plan.versions.map(|index| &build.declarations.kinds[index].resource);
        (identity(new) == identity(resource)).then(|| ChangeTable {
            old_version: markdown::text(&old.version),
            new_version: markdown::text(&new.version),
            rows: plan.differences.iter().map(row).collect(),
        })
    });
    tables.collect()
}

fn row(difference: &Difference) -> ChangeRow {
    let cell = |path: &Option<FieldPath>| path.as_ref().map(|path| code(path.as_str())).unwrap_or_default();
    let change = match &difference.change {
        Change::Moved => "Moved".into(),
        Change::Added => "Added".into(),
        Change::Dropped { .. } => "Removed".into(),
        Change::Computed => "Converted by the operator's code".into(),
        Change::Reencoded => "Written in another form".into(),
        Change::Variant([Some(old), Some(new)]) => format!("{} is now {}", code(old), code(new)),
        Change::Variant([Some(old), None]) => format!("{} is removed", code(old)),
        Change::Variant([None, new]) => format!("{} is added", code(new.as_deref().unwrap_or_default())),
        Change::AsAt(path) => format!("Changed as {} is", code(path.as_str())),
    };
    ChangeRow { old: cell(&difference.old), new: cell(&difference.new), change }
}
