//! Defaults: those that the server refuses, and those that it takes and then refuses in objects.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::place::{Meta, Place};
use crate::cel::syntax::{self, Expr, Kind, Selection};
use crate::path::Path;
use crate::validation::open_api::{OpenApi, Subject};
use crate::validation::{coerce, extensions};
use crate::{Finding, Origin, Release, Rule, cel, field_error, object_meta};

pub fn node(place: &Place, release: Release) -> Vec<Finding> {
    let mut findings = rules_broken_by_defaults(place, release);
    let Some(default) = place.schema.default.as_ref().filter(|default| !default.is_null()) else { return findings };
    let faults = if place.in_map { Vec::new() } else { as_declared(place, default, release) };
    findings.extend(faults.iter().map(|fault| {
        let predicate = format!("has an invalid default: {}", detail(fault));
        place.error("invalid-default", "default", predicate).help(way_out(place, fault))
    }));
    if faults.is_empty() {
        findings.extend(as_received(place, default, release).first().map(|fault| {
            let predicate = format!("has a default with which an object is refused: {}", detail(fault));
            place.warning("default-refused-later", "default", predicate).help("change the default, or the constraint")
        }));
    }
    findings
}

/// The server's own check, in which the defaults of children are not filled in.
fn as_declared(place: &Place, default: &Value, release: Release) -> Vec<Finding> {
    let mut value = default.clone();
    let mut faults = match &place.meta {
        Some(meta) => in_metadata(meta, default),
        None => decoded(place, &mut value),
    };
    if faults.is_empty() {
        faults = OpenApi::new(Subject::Default, place.budget, "").check(&value, None, place.schema);
    }
    if faults.is_empty() { failed_rules(place, &value, release) } else { faults }
}

/// What the default meets in an object.
fn as_received(place: &Place, default: &Value, release: Release) -> Vec<Finding> {
    let Place { schema, budget, .. } = *place;
    let mut value = default.clone();
    coerce::prune(&mut value, schema, place.is_resource() || place.meta.is_some(), budget);
    coerce::fill_defaults(&mut value, schema, budget);
    let mut faults = OpenApi::new(Subject::Object(release), budget, "").check(&value, None, schema);
    faults.extend(extensions::list_duplicates(&value, schema, budget));
    let passed_already = !place.in_map && value == *default;
    if faults.is_empty() && !passed_already { failed_rules(place, &value, release) } else { faults }
}

fn failed_rules(place: &Place, value: &Value, release: Release) -> Vec<Finding> {
    let faults = cel::check_default_within(place.schema, place.is_root, value, release, place.budget);
    faults.into_iter().map(field_error::with_path).collect()
}

/// The rules that read only defaulted fields, and refuse their defaults.
fn rules_broken_by_defaults(place: &Place, release: Release) -> Vec<Finding> {
    let schema = place.schema;
    if schema.rules.is_empty() || schema.properties.values().all(|field| field.default.is_none()) {
        return Vec::new();
    }
    let mut defaults = json!({});
    coerce::fill_defaults(&mut defaults, schema, place.budget);
    let suspects: HashSet<Origin> =
        schema.rules.iter().filter(|rule| judges_only(rule, &defaults)).map(|rule| rule.origin).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let warning = |fault: &Finding| {
        let predicate = format!("has a rule that the defaults of its fields break: {}", detail(fault));
        let warning = place.warning("default-refused-later", "", predicate).declared_at(fault.origin);
        warning.help("change the default, or the rule")
    };
    failed_rules(place, &defaults, release)
        .iter()
        .filter(|fault| suspects.contains(&fault.origin))
        .map(warning)
        .collect()
}

/// Whether `rule` reads nothing but fields that `defaults` has, and is meant to hold for them.
fn judges_only(rule: &Rule, defaults: &Value) -> bool {
    let Some(tree) = syntax::tree(&rule.rule).filter(|tree| !tree.uses_old_self()) else { return false };
    let paths = fields_read(&tree);
    let has_default =
        |path: &Vec<&str>| !path.is_empty() && path.iter().try_fold(defaults, |value, name| value.get(name)).is_some();
    // Such a rule asks for one of several fields to be set, and means to refuse the defaults.
    let offers_choice = tree.any(&|expr| matches!(expr.kind, Kind::Logic { decisive: true, .. }))
        && paths.iter().any(|path| *path != paths[0]);
    !paths.is_empty() && paths.iter().all(has_default) && !offers_choice
}

/// For each `self` in `expr`, the fields that are selected from it.
fn fields_read(expr: &Expr) -> Vec<Vec<&str>> {
    match path_from_self(expr) {
        Some(path) => vec![path],
        None => expr.children().into_iter().flat_map(fields_read).collect(),
    }
}

fn path_from_self(expr: &Expr) -> Option<Vec<&str>> {
    match &expr.kind {
        Kind::Select(owner, field, Selection::Value | Selection::Presence) => {
            let mut path = path_from_self(owner)?;
            path.push(field);
            Some(path)
        }
        _ => expr.is_variable("self").then(Vec::new),
    }
}

/// Unknown fields, and faults in embedded resources.
fn decoded(place: &Place, value: &mut Value) -> Vec<Finding> {
    let mut faults = coerce::prune(value, place.schema, place.is_root, place.budget);
    let mut in_metadata = Vec::new();
    coerce::decode_embedded(value, place.schema, &Path::Root, &mut in_metadata);
    faults.extend(in_metadata.into_iter().filter(|fault| fault.name != "unknown-field"));
    faults.extend(extensions::embedded_resources(value, place.schema, place.budget));
    if place.is_root && value.is_object() {
        faults.extend(extensions::resource(value, ""));
    }
    faults
}

/// The faults of a resource that has nothing but this default.
fn in_metadata(meta: &Meta, default: &Value) -> Vec<Finding> {
    let wrap = |value, step: &Option<&str>| step.map_or_else(|| json!([value]), |name| json!({name: value}));
    let mut resource = json!({"apiVersion": "example.com/v1", "kind": "Example"});
    resource[meta.steps[0].unwrap_or_default()] = meta.steps[1..].iter().rev().fold(default.clone(), wrap);
    let mut faults = object_meta::decode(&mut resource["metadata"], "metadata");
    faults.retain(|fault| fault.name != "unknown-field");
    faults.extend(extensions::resource(&resource, ""));
    faults
}

/// A fault's message, less the empty path of the default itself.
fn detail(fault: &Finding) -> String {
    fault.message.trim_start_matches("<nil>: ").replace(":  in body", ": it")
}

fn way_out(place: &Place, fault: &Finding) -> String {
    let has_defaulted_fields = place.schema.properties.values().any(|field| field.default.is_some());
    match (fault.name, &fault.help) {
        (_, Some(help)) => help.clone(),
        ("required-value" | "failed-rule" | "rule-error", _) if has_defaulted_fields => {
            "the server checks a default before it fills in the defaults of its fields, so write them out in it".into()
        }
        _ => "change the default, or the constraint".into(),
    }
}
