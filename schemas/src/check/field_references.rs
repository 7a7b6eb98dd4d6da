//! Checks the settings that refer to fields: printer columns, selectable fields and the scale subresource.

use std::collections::HashSet;

use super::json_path::{self, JsonPathStep, PathLookup};
use crate::JsonType::{self, Boolean, Integer, Number};
use crate::budget::Budget;
use crate::finding_names::{
    COLUMN_PATH, COLUMN_TYPE, DROPPED_BY_RELEASE, INVALID_COLUMN, INVALID_SCALE, INVALID_SELECTABLE_FIELD, SCALE_PATH,
    UNKNOWN_FIELD,
};
use crate::release::{Server, changes};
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

pub fn check(version: &Version, root: &Schema, server: &Server, budget: &Budget) -> Vec<Finding> {
    let mut findings: Vec<_> = version.columns.iter().filter_map(|each| column(each, root, budget)).collect();
    match version.selectable_fields.first() {
        Some(field) if !server.has(changes::SELECTABLE_FIELDS) => findings.push(not_selectable(field, server)),
        _ => findings.extend(selectable_fields(&version.selectable_fields, root, budget)),
    }
    findings.extend(version.subresources.scale.iter().flat_map(|each| scale(each, root, budget)));
    findings
}

fn not_selectable(field: &SelectableField, server: &Server) -> Finding {
    let finding = match server.has(changes::SELECTABLE_FIELDS_DECODED) {
        true => Finding::warning(DROPPED_BY_RELEASE, field.origin, "the server drops `selectableFields` in silence"),
        false => Finding::error(UNKNOWN_FIELD, field.origin, "the server does not know `selectableFields`"),
    };
    finding
        .help(format!("remove it, or raise the oldest Kubernetes that you support to {}", changes::SELECTABLE_FIELDS))
}

fn column(column: &Column, root: &Schema, budget: &Budget) -> Option<Finding> {
    let message = |problem: &str| format!("the column `{}` {problem}", column.name);
    if let Some((problem, help)) = column_error(column) {
        return Some(Finding::error(INVALID_COLUMN, column.origin, message(&problem)).help(help));
    }
    let (name, problem, help) = column_warning(column, root, budget)?;
    let path = column.json_path.trim_start_matches('.');
    Some(Finding::warning(name, column.origin, message(&problem)).at(path).help(help))
}

/// Returns the types of field that a column shows, if the server knows its type.
fn shown_types(column: &Column) -> Option<&'static [JsonType]> {
    COLUMN_TYPES.into_iter().find_map(|(known, shown)| (known == column.ty).then_some(shown))
}

/// Returns why the server refuses a column, and a help text.
fn column_error(column: &Column) -> Option<(String, String)> {
    Some(if shown_types(column).is_none() {
        let known = COLUMN_TYPES.map(|(known, _)| known).join(", ");
        (format!("cannot have the type `{}`", column.ty), format!("use one of {known}"))
    } else if let Some(format) = column.format.as_deref().filter(|format| !COLUMN_FORMATS.contains(format)) {
        (format!("cannot have the format `{format}`"), format!("use one of {}", COLUMN_FORMATS.join(", ")))
    } else if column.name.is_empty() {
        ("has no name".into(), "set `name` to the heading of the column".into())
    } else if !column.json_path.starts_with('.') {
        ("needs a path that starts with a dot".into(), "write it like `.spec.replicas`".into())
    } else {
        return None;
    })
}

/// Returns why a column that the server accepts stays empty: the warning's name, the problem and a help text.
fn column_warning(column: &Column, root: &Schema, budget: &Budget) -> Option<(&'static str, String, String)> {
    let Column { ty, json_path: path, .. } = column;
    let Some(steps) = json_path::parse(path) else {
        let help = "write it like `.status.conditions[?(@.type=='Ready')].status`";
        return Some((
            COLUMN_PATH,
            "has a path that does not parse, so kubectl shows neither it nor any later column".into(),
            help.into(),
        ));
    };
    match json_path::resolve(root, &steps, budget) {
        PathLookup::Missing(help) => {
            Some((COLUMN_PATH, format!("is always empty, because `{path}` is not in the schema"), help))
        }
        PathLookup::Field(Schema { ty: Some(actual), .. }) if !shown_types(column)?.contains(actual) => {
            let problem =
                format!("is always empty, because it has the type {ty} and `{path}` has the type {}", actual.name());
            Some((COLUMN_TYPE, problem, "give the column the field's type, or `string`".into()))
        }
        _ => None,
    }
}

fn selectable_fields(fields: &[SelectableField], root: &Schema, budget: &Budget) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for field in fields {
        let problem = match selectable(field, root, budget) {
            Err(problem) => problem,
            Ok(()) if !seen.insert(&field.json_path) => "it is listed twice".into(),
            Ok(()) if seen.len() > MAX_SELECTABLE_FIELDS => {
                format!("a version has at most {MAX_SELECTABLE_FIELDS} selectable fields")
            }
            Ok(()) => continue,
        };
        let message = format!("`{}` cannot be a selectable field", field.json_path);
        findings.push(
            Finding::error(INVALID_SELECTABLE_FIELD, field.origin, message)
                .at(field.json_path.trim_start_matches('.'))
                .help(problem),
        );
    }
    findings
}

/// Checks that objects can be selected by `field`. The error is a help text.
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
    // `path` must start with one of `parts`, and lead to a field of the type `ty`.
    let check = |what: &str, path: &str, parts: &[&str], ty: JsonType| {
        let message = |problem: &str| format!("the scale subresource's {what} path `{path}` {problem}");
        if !parts.iter().any(|part| path.starts_with(part)) {
            let finding = Finding::error(INVALID_SCALE, scale.origin, message("is in the wrong part of the object"));
            return Some(finding.help(format!("start it with `{}`", parts.join("` or `"))));
        }
        let steps: Vec<_> = path.split('.').skip(1).map(|name| JsonPathStep::Field(name.into())).collect();
        let (problem, help) = match json_path::resolve(root, &steps, budget) {
            PathLookup::Missing(help) => ("is not in the schema", help),
            PathLookup::Field(field) if field.ty.is_some_and(|actual| actual != ty) => {
                ("has the wrong type", format!("point it at a field of type {}", ty.name()))
            }
            _ => return None,
        };
        Some(Finding::warning(SCALE_PATH, scale.origin, message(problem)).at(&path[1..]).help(help))
    };
    let selector = scale.label_selector_path.as_deref();
    let findings = [
        check("spec replicas", &scale.spec_replicas_path, &[".spec."], Integer),
        check("status replicas", &scale.status_replicas_path, &[".status."], Integer),
        selector.and_then(|path| check("label selector", path, &[".spec.", ".status."], JsonType::String)),
    ];
    findings.into_iter().flatten().collect()
}
