//! What points into the schema: printer columns, selectable fields and the scale subresource.

use std::collections::HashSet;

use super::json_path::{self, Step, Target};
use crate::JsonType::{self, Boolean, Integer, Number};
use crate::budget::Budget;
use crate::{Column, Finding, Scale, Schema, SelectableField, Version};

/// Each type of column, with the types of field that it shows.
const COLUMN_TYPES: [(&str, &[JsonType]); 5] = [
    ("integer", &[Integer, Number]),
    ("number", &[Integer, Number]),
    ("string", &JsonType::ALL),
    ("boolean", &[Boolean]),
    ("date", &[JsonType::String]),
];
const COLUMN_FORMATS: [&str; 8] = ["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];
const MAX_SELECTABLE_FIELDS: usize = 8;

pub fn check(version: &Version, root: &Schema, budget: &Budget) -> Vec<Finding> {
    let mut findings: Vec<_> = version.columns.iter().filter_map(|each| column(each, root, budget)).collect();
    let mut seen = HashSet::new();
    for field in &version.selectable_fields {
        let problem = match selectable(field, root, budget) {
            Err(problem) => problem,
            Ok(()) if !seen.insert(&field.json_path) => "it is named twice".into(),
            Ok(()) if seen.len() > MAX_SELECTABLE_FIELDS => {
                format!("a version has at most {MAX_SELECTABLE_FIELDS} selectable fields")
            }
            Ok(()) => continue,
        };
        let message = format!("`{}` cannot be a selectable field", field.json_path);
        findings.push(
            Finding::error("invalid-selectable-field", field.origin, message)
                .at(field.json_path.trim_start_matches('.'))
                .help(problem),
        );
    }
    findings.extend(version.subresources.scale.iter().flat_map(|each| scale(each, root, budget)));
    findings
}

fn column(column: &Column, root: &Schema, budget: &Budget) -> Option<Finding> {
    let Column { name, ty, json_path: path, origin, .. } = column;
    let refuse = |problem: String, help: String| {
        Some(Finding::error("invalid-column", *origin, format!("the column `{name}` {problem}")).help(help))
    };
    let warn = |finding, problem: String, help: String| {
        Some(
            Finding::warning(finding, *origin, format!("the column `{name}` {problem}"))
                .at(path.trim_start_matches('.'))
                .help(help),
        )
    };
    let Some((_, shown)) = COLUMN_TYPES.iter().find(|(known, _)| known == ty) else {
        return refuse(
            format!("cannot have the type `{ty}`"),
            format!("use one of {}", COLUMN_TYPES.map(|(known, _)| known).join(", ")),
        );
    };
    if let Some(format) = column.format.as_deref().filter(|format| !COLUMN_FORMATS.contains(format)) {
        return refuse(
            format!("cannot have the format `{format}`"),
            format!("use one of {}", COLUMN_FORMATS.join(", ")),
        );
    }
    if name.is_empty() {
        return refuse("has no name".into(), "give it its heading as a name".into());
    }
    if !path.starts_with('.') {
        return refuse("needs a path that starts with a dot".into(), "write it like `.spec.replicas`".into());
    }
    let Some(steps) = json_path::parse(path) else {
        let help = "write it like `.status.conditions[?(@.type=='Ready')].status`";
        return warn(
            "column-path",
            "has a path that does not parse, so it and all later columns vanish".into(),
            help.into(),
        );
    };
    match json_path::resolve(root, &steps, budget) {
        Target::Missing(help) => {
            warn("column-path", format!("is always empty, because `{path}` is not in the schema"), help)
        }
        Target::Field(Schema { ty: Some(actual), .. }) if !shown.contains(actual) => {
            let problem =
                format!("is always empty, because it has the type {ty} and `{path}` has the type {}", actual.name());
            warn("column-type", problem, "give the column the field's type, or `string`".into())
        }
        _ => None,
    }
}

/// Why a field cannot be selected by.
fn selectable(field: &SelectableField, root: &Schema, budget: &Budget) -> Result<(), String> {
    let names = field.json_path.strip_prefix('.').filter(|names| !names.contains(['[', ']']) && !names.ends_with('.'));
    let names = names.ok_or("write it with dots only, like `.spec.color`")?;
    if names.split('.').next() == Some("metadata") {
        return Err("it is in `metadata`".into());
    }
    let schema = names.split('.').try_fold(root, |schema, name| {
        let field = if schema.properties.is_empty() { schema.map_values() } else { schema.properties.get(name) };
        field.ok_or_else(|| {
            budget.did_you_mean(name, schema.properties.keys()).unwrap_or(format!("there is no field `{name}`"))
        })
    })?;
    if matches!(schema.ty, Some(JsonType::String | Integer | Boolean)) {
        Ok(())
    } else {
        Err("it must be a string, an integer or a boolean".into())
    }
}

fn scale(scale: &Scale, root: &Schema, budget: &Budget) -> Vec<Finding> {
    let paths: [(_, _, &[&str], _); 3] = [
        ("spec replicas", Some(&scale.spec_replicas_path), &[".spec."], Integer),
        ("status replicas", Some(&scale.status_replicas_path), &[".status."], Integer),
        ("label selector", scale.label_selector_path.as_ref(), &[".spec.", ".status."], JsonType::String),
    ];
    let check = |(what, path, starts, ty): (&str, Option<&String>, &[&str], JsonType)| {
        let path = path?;
        let message = |problem: &str| format!("the scale subresource's {what} path `{path}` {problem}");
        if !starts.iter().any(|start| path.starts_with(start)) {
            let finding = Finding::error("invalid-scale", scale.origin, message("is in the wrong part of the object"));
            return Some(finding.help(format!("start it with `{}`", starts.join("` or `"))));
        }
        let steps: Vec<_> = path.split('.').skip(1).map(|name| Step::Field(name.into())).collect();
        let (problem, help) = match json_path::resolve(root, &steps, budget) {
            Target::Missing(help) => ("is not in the schema", help),
            Target::Field(field) if field.ty.is_some_and(|actual| actual != ty) => {
                ("has the wrong type", format!("point it at a field of type {}", ty.name()))
            }
            _ => return None,
        };
        Some(Finding::warning("scale-path", scale.origin, message(problem)).at(&path[1..]).help(help))
    };
    paths.into_iter().filter_map(check).collect()
}
