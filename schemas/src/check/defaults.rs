//! Checks defaults: the server refuses some in the CRD, and others only once they are filled into an object.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::node::{ResourceFieldPath, SchemaNode};
use crate::budget::Budget;
use crate::cel::syntax::{self, Expr, Kind, Selection};
use crate::finding_names::{
    DEFAULT_REFUSED_LATER, FAILED_RULE, INVALID_DEFAULT, REQUIRED_VALUE, RULE_ERROR, UNKNOWN_FIELD,
};
use crate::path::Path;
use crate::release::Server;
use crate::validation::open_api::{CheckedValue, OpenApi};
use crate::validation::{coerce, extensions};
use crate::{Finding, Keyword, Origin, Release, Rule, Schema, cel, field_error, object_meta};

pub fn check(node: &SchemaNode) -> Vec<Finding> {
    let mut findings = rules_broken_by_defaults(node);
    let Some(default) = node.schema.default.as_ref().filter(|default| !default.is_null()) else { return findings };
    let errors = if node.in_map { Vec::new() } else { errors_in_crd(node, default) };
    findings.extend(errors.iter().map(|error| {
        let predicate = format!("has an invalid default: {}", detail(error));
        node.error(INVALID_DEFAULT, Keyword::Default, predicate).help(help(node, error))
    }));
    if errors.is_empty() {
        findings.extend(errors_in_object(node, default).first().map(|error| {
            let predicate = format!("has a default that makes objects invalid: {}", detail(error));
            node.warning(DEFAULT_REFUSED_LATER, Keyword::Default, predicate)
                .help("change the default, or the constraint")
        }));
    }
    findings
}

/// Runs the server's own check of a default, which does not fill in the defaults of children.
fn errors_in_crd(node: &SchemaNode, default: &Value) -> Vec<Finding> {
    let mut value = default.clone();
    let mut errors = match &node.meta {
        Some(meta) => in_metadata(meta, default, node.server.release),
        None => decoded(node, &mut value),
    };
    if errors.is_empty() {
        errors = OpenApi::new(CheckedValue::Default, node.server, node.budget, "").check(&value, None, node.schema);
    }
    if errors.is_empty() { failed_rules(node, &value) } else { errors }
}

/// Returns the errors that an object gets when this default is filled in.
fn errors_in_object(node: &SchemaNode, default: &Value) -> Vec<Finding> {
    let SchemaNode { schema, server, budget, .. } = *node;
    let mut value = default.clone();
    coerce::prune(&mut value, schema, node.is_resource() || node.meta.is_some(), budget);
    coerce::fill_defaults(&mut value, schema, budget);
    let mut errors = OpenApi::new(CheckedValue::Object, server, budget, "").check(&value, None, schema);
    errors.extend(extensions::list_duplicates(&value, schema, server.release, budget));
    let passed_already = !node.in_map && value == *default;
    if errors.is_empty() && !passed_already { failed_rules(node, &value) } else { errors }
}

/// Returns why an object is refused once the default of `schema` is filled in, if it is.
#[doc(hidden)]
pub fn refusal_of_default(schema: &Schema, release: Release) -> Option<String> {
    let default = schema.default.as_ref().filter(|default| !default.is_null())?;
    let (server, budget) = (&Server::new(release), &Budget::default());
    let node = SchemaNode { schema, path: String::new(), is_root: false, in_map: true, meta: None, server, budget };
    errors_in_object(&node, default).first().map(detail)
}

fn failed_rules(node: &SchemaNode, value: &Value) -> Vec<Finding> {
    let errors = cel::check_default_within(node.schema, node.is_root, value, node.server, node.budget);
    errors.into_iter().map(field_error::with_path).collect()
}

/// Warns of the rules that read only defaulted fields, and refuse their defaults.
fn rules_broken_by_defaults(node: &SchemaNode) -> Vec<Finding> {
    let schema = node.schema;
    if schema.rules.is_empty() || schema.properties.values().all(|field| field.default.is_none()) {
        return Vec::new();
    }
    let mut defaults = json!({});
    coerce::fill_defaults(&mut defaults, schema, node.budget);
    let rule_origins: HashSet<Origin> =
        schema.rules.iter().filter(|rule| reads_only_defaults(rule, &defaults)).map(|rule| rule.origin).collect();
    if rule_origins.is_empty() {
        return Vec::new();
    }
    let warning = |error: &Finding| {
        let predicate = format!("has a rule that the defaults of its fields break: {}", detail(error));
        let warning = node.warning(DEFAULT_REFUSED_LATER, None, predicate).declared_at(error.origin);
        warning.help("change the default, or the rule")
    };
    failed_rules(node, &defaults).iter().filter(|error| rule_origins.contains(&error.origin)).map(warning).collect()
}

/// Returns whether `rule` reads nothing but fields that `defaults` has, and is meant to hold for them.
fn reads_only_defaults(rule: &Rule, defaults: &Value) -> bool {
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

/// Decodes a default, and returns its unknown fields and the errors in its embedded resources.
fn decoded(node: &SchemaNode, value: &mut Value) -> Vec<Finding> {
    let mut errors = coerce::prune(value, node.schema, node.is_root, node.budget);
    let mut in_metadata = Vec::new();
    coerce::decode_embedded(value, node.schema, &Path::Root, &mut in_metadata);
    errors.extend(in_metadata.into_iter().filter(|error| error.name != UNKNOWN_FIELD));
    errors.extend(extensions::embedded_resources(value, node.schema, node.server.release, node.budget));
    if node.is_root && value.is_object() {
        errors.extend(extensions::resource(value, "", node.server.release));
    }
    errors
}

/// Returns the errors of a resource that has nothing but this default.
fn in_metadata(meta: &ResourceFieldPath, default: &Value, release: Release) -> Vec<Finding> {
    let wrap = |value, step: &Option<&str>| step.map_or_else(|| json!([value]), |name| json!({name: value}));
    let mut resource = json!({"apiVersion": "example.com/v1", "kind": "Example"});
    resource[meta.steps[0].unwrap_or_default()] = meta.steps[1..].iter().rev().fold(default.clone(), wrap);
    let mut errors = object_meta::decode(&mut resource["metadata"], "metadata");
    errors.retain(|error| error.name != UNKNOWN_FIELD);
    errors.extend(extensions::resource(&resource, "", release));
    errors
}

/// Returns an error's message without the empty path of the default itself.
fn detail(error: &Finding) -> String {
    error.message.trim_start_matches("<nil>: ").replace(":  in body", ": it")
}

fn help(node: &SchemaNode, error: &Finding) -> String {
    let has_defaulted_fields = node.schema.properties.values().any(|field| field.default.is_some());
    match (error.name, &error.help) {
        (_, Some(help)) => help.clone(),
        (REQUIRED_VALUE | FAILED_RULE | RULE_ERROR, _) if has_defaulted_fields => {
            "the server checks a default before it fills in the defaults of its fields, so set those in it too".into()
        }
        _ => "change the default, or the constraint".into(),
    }
}
