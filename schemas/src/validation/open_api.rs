//! The OpenAPI keywords, checked in the server's order and with its quirks.

use std::borrow::Cow;
use std::fmt::Display;

use serde_json::{Map, Number, Value};

use super::numbers::{self, Fault};
use super::path::Path;
use super::patterns::Patterns;
use super::ratchet::{self, OldItems};
use crate::field_error::{self, child, invalid};
use crate::formats::Format;
use crate::{AdditionalProperties, Finding, JsonType, Release, Schema, go_text, suggest};

/// What is checked. The server treats the two a little differently.
#[derive(Clone, Copy)]
pub enum Subject {
    Object(Release),
    /// A `default` in a CRD: no format is disregarded, and int-or-string implies no type.
    Default,
}

pub struct OpenApi<'a> {
    subject: Subject,
    patterns: &'a Patterns,
    /// Where the checked value stands in its object. The server's details leave it out.
    prefix: &'a str,
    findings: Vec<Finding>,
    /// How many checks ran. Of the alternatives that all fail, the server shows the one that got furthest.
    progress: usize,
}

impl<'a> OpenApi<'a> {
    pub fn new(subject: Subject, patterns: &'a Patterns, prefix: &'a str) -> Self {
        Self { subject, patterns, prefix, findings: Vec::new(), progress: 0 }
    }

    /// Checks `value`, but not the parts that are as they were in `old`.
    pub fn check(mut self, value: &Value, old: Option<&Value>, schema: &Schema) -> Vec<Finding> {
        self.value(value, old, schema, &Path::Root);
        let mut seen = std::collections::HashSet::new();
        self.findings.retain(|finding| seen.insert(finding.message.clone()));
        self.findings
    }

    fn value(&mut self, value: &Value, old: Option<&Value>, schema: &Schema, path: &Path) {
        let before = self.findings.len();
        self.ty(value, schema, path);
        if !value.is_null() {
            self.progress += 4;
            self.junctors(value, schema, path);
        }
        match value {
            Value::String(text) => self.string(text, schema, path),
            Value::Number(number) => self.number(number, schema, path),
            Value::Array(items) => self.list(items, old, schema, path),
            _ => {}
        }
        self.enumeration(value, schema, path);
        if let Value::Object(map) = value {
            self.object(map, old, schema, path);
        }
        if self.findings.len() > before && old.is_some_and(|old| ratchet::is_unchanged(value, old, schema)) {
            self.findings.truncate(before);
        }
    }

    /// Records that a value fails `keyword`. `finding` gets the whole path.
    fn fail(&mut self, schema: &Schema, keyword: &str, path: &Path, finding: impl FnOnce(&str) -> Finding) {
        self.findings.push(finding(&child(self.prefix, &path.to_string())).declared_at(schema.origin_of(keyword)));
    }

    fn should(&mut self, schema: &Schema, keyword: &str, path: &Path, shown: impl Into<Value>, demand: impl Display) {
        self.fail(schema, keyword, path, |full| invalid(full, shown, format_args!("{path} in body should {demand}")));
    }

    fn wrong_type(&mut self, schema: &Schema, keyword: &str, path: &Path, expected: &str, found: &str) {
        let detail = format!("{path} in body must be of type {expected}: {}", go_text::quote(found));
        let help = (expected == "string" && matches!(found, "boolean" | "integer" | "number"))
            .then(|| "put it in quotes".to_owned());
        self.fail(schema, keyword, path, |full| Finding { name: "wrong-type", help, ..invalid(full, found, detail) });
    }

    fn format<'s>(&self, schema: &'s Schema) -> Option<&'s str> {
        schema.format.as_deref().filter(|name| match self.subject {
            Subject::Object(release) => Format::enforced(name, release).is_some(),
            Subject::Default => true,
        })
    }

    fn ty(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let types = match self.subject {
            Subject::Object(_) if schema.int_or_string => &[JsonType::Integer, JsonType::String],
            _ => schema.ty.as_slice(),
        };
        let expected = || types.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(",");
        let Some(found) = JsonType::of(value) else {
            if !types.is_empty() && !schema.nullable {
                return self.wrong_type(schema, "type", path, &expected(), "null");
            }
            return self.progress += 1;
        };
        let format = self.format(schema);
        let fits = types.contains(&found)
            || (found == JsonType::Integer && types.contains(&JsonType::Number))
            || (types.contains(&JsonType::Integer) && value.as_f64().is_some_and(numbers::is_whole));
        let is_numeric = types.contains(&JsonType::Integer) || types.contains(&JsonType::Number);
        let found_format = match found {
            JsonType::Integer => "int64",
            JsonType::Number => "float64",
            _ => "",
        };
        // With a format, any string or list passes for any type but a number.
        let is_sequence = matches!(found, JsonType::String | JsonType::Array);
        match format {
            None if types.is_empty() => return,
            _ if fits => self.progress += 1,
            Some(_) if is_sequence && !is_numeric => self.progress += 1,
            Some(format) if !is_sequence && format != found_format => {
                self.wrong_type(schema, "type", path, format, found_format)
            }
            _ => self.wrong_type(schema, "type", path, &expected(), found.name()),
        }
        self.progress += 1;
    }

    fn junctors(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let (subject, patterns, prefix) = (self.subject, self.patterns, self.prefix);
        let attempt = |alternative: &Schema| {
            let mut attempt = Self::new(subject, patterns, prefix);
            attempt.value(value, None, alternative, path);
            attempt
        };
        let attempts = |alternatives: &[Schema]| {
            alternatives.iter().map(attempt).partition::<Vec<_>, _>(|attempt| attempt.findings.is_empty())
        };
        let furthest = |failed: Vec<Self>| failed.into_iter().rev().max_by_key(|attempt| attempt.progress);

        if !schema.any_of.is_empty() {
            let (passed, failed) = attempts(&schema.any_of);
            if passed.is_empty() {
                self.junctor_fails(schema, "anyOf", path, "validate at least one schema (anyOf)");
            }
            self.absorb(passed.into_iter().next().or_else(|| furthest(failed)));
        }
        if !schema.one_of.is_empty() {
            let (passed, failed) = attempts(&schema.one_of);
            let demand = "validate one and only one schema (oneOf)";
            match passed.len() {
                0 => {
                    self.junctor_fails(schema, "oneOf", path, format_args!("{demand}. Found none valid"));
                    self.absorb(furthest(failed));
                }
                1 => self.absorb(passed),
                count => self.junctor_fails(
                    schema,
                    "oneOf",
                    path,
                    format_args!("{demand}. Found {count} valid alternatives"),
                ),
            }
        }
        let (passed, failed) = attempts(&schema.all_of);
        let failure = (!failed.is_empty()).then_some(if passed.is_empty() { ". None validated" } else { "" });
        self.absorb(passed.into_iter().chain(failed));
        if let Some(extent) = failure {
            self.junctor_fails(schema, "allOf", path, format_args!("validate all the schemas (allOf){extent}"));
        }
        if schema.not.as_deref().is_some_and(|not| attempt(not).findings.is_empty()) {
            self.junctor_fails(schema, "not", path, "not validate the schema (not)");
        }
    }

    fn absorb(&mut self, attempts: impl IntoIterator<Item = Self>) {
        for attempt in attempts {
            self.findings.extend(attempt.findings);
            self.progress += attempt.progress;
        }
    }

    fn junctor_fails(&mut self, schema: &Schema, keyword: &str, path: &Path, demand: impl Display) {
        let finding = invalid(self.prefix, "", format_args!("{} must {demand}", go_text::quote(&path.to_string())));
        self.fail(schema, keyword, path, |full| finding.at(full));
    }

    fn string(&mut self, text: &str, schema: &Schema, path: &Path) {
        self.progress += 1;
        let length = || text.chars().count() as i64;
        if let Some(limit) = schema.max_length.filter(|limit| length() > *limit) {
            self.fail(schema, "maxLength", path, |full| field_error::too_long(full, limit));
        } else if let Some(limit) = schema.min_length.filter(|limit| length() < *limit) {
            self.should(schema, "minLength", path, text, format_args!("be at least {limit} chars long"));
        } else if let Some(pattern) = &schema.pattern {
            match &*self.patterns.get(pattern) {
                Ok(regex) if regex.is_match(text) => {}
                Ok(_) => self.should(schema, "pattern", path, text, format_args!("match '{pattern}'")),
                Err(error) => self.should(
                    schema,
                    "pattern",
                    path,
                    text,
                    format_args!("match '{pattern}, but pattern is invalid: {error}'"),
                ),
            }
        }
        if let Some((name, format)) = self.format(schema).and_then(|name| Some((name, Format::named(name)?))) {
            self.progress += 1;
            if !format.accepts(text) {
                self.wrong_type(schema, "format", path, name, text);
            }
        }
    }

    fn number(&mut self, number: &Number, schema: &Schema, path: &Path) {
        self.progress += 2;
        for fault in numbers::faults(number, schema) {
            match fault {
                Fault::Misses(keyword, demand) => {
                    self.should(schema, keyword, path, number.clone(), format_args!("be {demand}"))
                }
                Fault::FactorNotPositive(factor) => {
                    let detail =
                        format!("factor MultipleOf declared for {path} must be positive: {}", go_text::value(&factor));
                    self.fail(schema, "multipleOf", path, |full| invalid(full, factor, detail));
                }
            }
        }
    }

    fn list(&mut self, items: &[Value], old: Option<&Value>, schema: &Schema, path: &Path) {
        self.progress += 2;
        if let Some(item_schema) = &schema.items {
            let old_items = OldItems::new(old, schema);
            for (index, item) in items.iter().enumerate() {
                self.value(item, old_items.get(item), item_schema, &Path::Index(path, index));
            }
        }
        if let Some(limit) = schema.min_items.filter(|limit| (items.len() as i64) < *limit) {
            self.should(schema, "minItems", path, items.len(), format_args!("have at least {limit} items"));
        }
        if let Some(limit) = schema.max_items.filter(|limit| items.len() as i64 > *limit) {
            self.fail(schema, "maxItems", path, |full| field_error::too_many(full, items.len(), limit));
        }
    }

    /// Objects meet the CRD as it was stored.
    fn as_compared<'m>(&self, member: &'m Value) -> Cow<'m, Value> {
        let mut member = Cow::Borrowed(member);
        if matches!(self.subject, Subject::Object(_)) && !member.is_string() {
            super::coerce::store_numbers(member.to_mut());
        }
        member
    }

    /// Null is never a member, even if it is listed.
    fn enumeration(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let members = schema.values.as_deref().unwrap_or_default();
        let is_it = |member: &Value| match (value, self.as_compared(member)) {
            (Value::Null, _) => false,
            (Value::Number(number), member) => numbers::converts_to(number, &member),
            (_, member) => *value == *member,
        };
        if members.is_empty() || members.iter().any(is_it) {
            return;
        }
        let quoted =
            |member: &Value| go_text::quote(&member.as_str().map_or_else(|| go_text::json(member), str::to_owned));
        let supported = members.iter().map(quoted).collect::<Vec<_>>().join(", ");
        let text = format!("Unsupported value: {}: supported values: {supported}", go_text::value(value));
        let help =
            value.as_str().and_then(|text| suggest::did_you_mean(text, members.iter().filter_map(Value::as_str)));
        self.fail(schema, "enum", path, |full| Finding { help, ..field_error::error("unsupported-value", full, text) });
    }

    fn object(&mut self, map: &Map<String, Value>, old: Option<&Value>, schema: &Schema, path: &Path) {
        self.progress += 1;
        if let Some(limit) = schema.min_properties.filter(|limit| (map.len() as i64) < *limit) {
            self.should(schema, "minProperties", path, map.len(), format_args!("have at least {limit} properties"));
        }
        if let Some(limit) = schema.max_properties.filter(|limit| map.len() as i64 > *limit) {
            self.fail(schema, "maxProperties", path, |full| field_error::too_many(full, map.len(), limit));
        }
        for (name, value) in map {
            if let Some(field) = schema.field(name) {
                let is_type = matches!((path, name.as_str()), (Path::Root, "apiVersion" | "kind"));
                self.value(
                    value,
                    old.and_then(|old| old.get(name)).filter(|_| !is_type),
                    field,
                    &Path::Field(path, name),
                );
            } else if matches!(schema.additional_properties, Some(AdditionalProperties::Allowed(false))) {
                let detail = format!("{path}.{name} in body is a forbidden property");
                self.fail(schema, "additionalProperties", path, |full| invalid(full, name.as_str(), detail));
            }
        }
        for name in schema.required.iter().filter(|name| !map.contains_key(*name)) {
            self.fail(
                schema.properties.get(name).unwrap_or(schema),
                "",
                &Path::Field(path, name),
                field_error::required,
            );
        }
    }
}
