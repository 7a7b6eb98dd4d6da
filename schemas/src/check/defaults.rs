//! Defaults: those that the server refuses, and those that it takes and then refuses in objects.

use serde_json::{Value, json};

use super::place::{Meta, Place};
use crate::validation::open_api::{OpenApi, Subject};
use crate::validation::path::Path;
use crate::validation::patterns::Patterns;
use crate::validation::{coerce, extensions};
use crate::{Finding, Release, Rule, cel, field_error, object_meta};

pub struct Defaults {
    release: Release,
    patterns: Patterns,
}

impl Defaults {
    pub fn new(release: Release) -> Self {
        Self { release, patterns: Patterns::default() }
    }

    pub fn node(&self, place: &Place, findings: &mut Vec<Finding>) {
        findings.extend(place.schema.rules.iter().filter_map(|rule| self.broken_by_defaults(place, rule)));
        let Some(default) = place.schema.default.as_ref().filter(|default| !default.is_null()) else { return };
        let faults = if place.in_map { Vec::new() } else { self.as_declared(place, default) };
        if !faults.is_empty() {
            return findings.extend(faults.iter().map(|fault| {
                let finding = place.error(
                    "invalid-default",
                    "default",
                    format_args!("has an invalid default: {}", detail(fault)),
                );
                finding.help(way_out(place, fault))
            }));
        }
        findings.extend(self.as_received(place, default).first().map(|fault| {
            let predicate = format!("has a default with which an object is refused: {}", detail(fault));
            place.warning("default-refused-later", "default", predicate).help("change the default, or the constraint")
        }));
    }

    /// The server's own check, in which the defaults of children are not filled in.
    fn as_declared(&self, place: &Place, default: &Value) -> Vec<Finding> {
        let mut value = default.clone();
        let mut faults = match &place.meta {
            Some(meta) => in_metadata(meta, default),
            None => decoded(place, &mut value),
        };
        if faults.is_empty() {
            faults = OpenApi::new(Subject::Default, &self.patterns, "").check(&value, None, place.schema);
        }
        if faults.is_empty() { self.failed_rules(place, &value) } else { faults }
    }

    /// What the default meets in an object.
    fn as_received(&self, place: &Place, default: &Value) -> Vec<Finding> {
        let mut value = default.clone();
        coerce::prune(&mut value, place.schema, place.is_resource() || place.meta.is_some(), &mut Vec::new());
        coerce::fill_defaults(&mut value, place.schema);
        let mut faults =
            OpenApi::new(Subject::Object(self.release), &self.patterns, "").check(&value, None, place.schema);
        faults.extend(extensions::list_duplicates(&value, place.schema));
        let passed_already = !place.in_map && value == *default;
        if faults.is_empty() && !passed_already { self.failed_rules(place, &value) } else { faults }
    }

    fn failed_rules(&self, place: &Place, value: &Value) -> Vec<Finding> {
        let faults = cel::check_default(place.schema, place.is_root, value, self.release);
        faults.into_iter().map(field_error::with_path).collect()
    }

    /// A rule that reads only defaulted fields, and refuses their defaults.
    fn broken_by_defaults(&self, place: &Place, rule: &Rule) -> Option<Finding> {
        let read = fields_read(&rule.rule)?;
        // Such a rule asks for one of several fields to be set, and means to refuse the defaults.
        let offers_choice = rule.rule.contains("||") && read.iter().any(|path| *path != read[0]);
        let has_default =
            |path: &Vec<&str>| place.schema.properties.get(path[0]).is_some_and(|field| field.default.is_some());
        if offers_choice || !read.iter().all(has_default) {
            return None;
        }
        let mut value = json!({});
        coerce::fill_defaults(&mut value, place.schema);
        read.iter().try_for_each(|path| path.iter().try_fold(&value, |value, name| value.get(name)).map(drop))?;
        let fault = self.failed_rules(place, &value).into_iter().find(|fault| fault.origin == rule.origin)?;
        let predicate = format!("has a rule that the defaults of its fields break: {}", detail(&fault));
        Some(
            place
                .warning("default-refused-later", "", predicate)
                .declared_at(rule.origin)
                .help("change the default, or the rule"),
        )
    }
}

/// The fields that a rule selects from `self`, unless it reads anything else.
fn fields_read(rule: &str) -> Option<Vec<Vec<&str>>> {
    let paths = rule.split("self").skip(1).map(|after| {
        let end = after.find(|next: char| !next.is_alphanumeric() && !"._".contains(next)).unwrap_or(after.len());
        let mut names: Vec<_> = after[..end].strip_prefix('.')?.split('.').collect();
        names.pop_if(|_method| after[end..].starts_with('('));
        Some(names).filter(|names| !names.is_empty())
    });
    paths.collect::<Option<Vec<_>>>().filter(|paths| !paths.is_empty() && !rule.contains("oldSelf"))
}

/// Unknown fields, and faults in embedded resources.
fn decoded(place: &Place, value: &mut Value) -> Vec<Finding> {
    let mut faults = Vec::new();
    coerce::prune(value, place.schema, place.is_root, &mut faults);
    let mut in_metadata = Vec::new();
    coerce::decode_embedded(value, place.schema, &Path::Root, &mut in_metadata);
    faults.extend(in_metadata.into_iter().filter(|fault| fault.name != "unknown-field"));
    faults.extend(extensions::embedded_resources(value, place.schema));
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
