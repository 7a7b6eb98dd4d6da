//! The OpenAPI keywords, checked in the server's order and with its quirks.

mod junctors;

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;

use serde_json::{Map, Number, Value};

use super::numbers::{self, NumberType, NumberViolation};
use crate::budget::Budget;
use crate::field_error::{self, invalid};
use crate::finding_names::{UNSUPPORTED_VALUE, WRONG_TYPE};
use crate::formats::Format;
use crate::path::{Path, child};
use crate::ratchet::{self, OldItems};
use crate::release::{Server, changes};
use crate::{AdditionalProperties, Finding, JsonType, Keyword, Schema, go_regex, go_text, json_size};

/// The kind of value that is checked. The server treats the two a little differently.
#[derive(Clone, Copy)]
pub enum CheckedValue {
    Object,
    /// An object that is decoded into a Go type: an empty string is an absent one, and a quantity can be any number.
    GoObject,
    /// A `default` in a CRD: no format is disregarded, and int-or-string implies no type.
    Default,
}

pub struct OpenApi<'a> {
    checked: CheckedValue,
    server: &'a Server,
    budget: &'a Budget,
    /// The path of the checked value in its object. The details of the server's messages leave it out.
    prefix: &'a str,
    findings: Vec<Finding>,
    /// The server's count of the checks that ran. If all alternatives fail, it shows the one with the highest count.
    progress: usize,
}

impl<'a> OpenApi<'a> {
    pub fn new(checked: CheckedValue, server: &'a Server, budget: &'a Budget, prefix: &'a str) -> Self {
        Self { checked, server, budget, prefix, findings: Vec::new(), progress: 0 }
    }

    /// Checks `value`, but not the parts that are as they were in `old`.
    pub fn check(mut self, value: &Value, old: Option<&Value>, schema: &Schema) -> Vec<Finding> {
        self.value(value, old, schema, &Path::Root);
        let mut seen = HashSet::new();
        self.findings.retain(|finding| seen.insert(finding.message.clone()));
        self.findings
    }

    fn value(&mut self, value: &Value, old: Option<&Value>, schema: &Schema, path: &Path) {
        if !self.budget.spend(10 + value.as_str().map_or(0, str::len)) {
            return;
        }
        if matches!(self.checked, CheckedValue::GoObject) {
            let is_unset = value == "" && schema.ty == Some(JsonType::String);
            if is_unset || (value.is_number() && schema.int_or_string && schema.pattern.is_some()) {
                return;
            }
        }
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
    fn fail(
        &mut self,
        schema: &Schema,
        keyword: impl Into<Option<Keyword>>,
        path: &Path,
        finding: impl FnOnce(&str) -> Finding,
    ) {
        if !self.budget.is_spent() {
            let origin = keyword.into().map_or(schema.origin, |keyword| schema.keyword_origin(keyword));
            let finding = finding(&child(self.prefix, &path.text())).declared_at(origin);
            self.findings.extend(self.budget.admit([finding]));
        }
    }

    fn should(
        &mut self,
        schema: &Schema,
        keyword: Keyword,
        path: &Path,
        shown: impl Into<Value>,
        requirement: impl Display,
    ) {
        self.fail(schema, keyword, path, |full| {
            invalid(full, shown, format_args!("{path} in body should {requirement}"))
        });
    }

    fn wrong_type(&mut self, schema: &Schema, keyword: Keyword, path: &Path, expected: &str, found: &str) {
        let detail = format!("{path} in body must be of type {expected}: {}", go_text::quote(found));
        let help = (expected == "string" && matches!(found, "boolean" | "integer" | "number"))
            .then(|| "put it in quotes".to_owned());
        self.fail(schema, keyword, path, |full| Finding { name: WRONG_TYPE, help, ..invalid(full, found, detail) });
    }

    /// Returns the node's format, unless the server disregards it.
    fn format<'s>(&self, schema: &'s Schema) -> Option<&'s str> {
        let name = schema.format.as_deref()?;
        let is_of_strings = || Format::enforced_on(name, self.server).is_some();
        let counts = match self.checked {
            CheckedValue::Default => true,
            _ if schema.int_or_string || matches!(schema.ty, None | Some(JsonType::String)) => is_of_strings(),
            _ if is_of_strings() => !self.server.has(changes::NUMBER_FORMATS),
            // Whether this counts changes only the words for a value of the wrong type.
            _ => {
                self.server.release >= changes::NUMBER_FORMATS
                    && NumberType::of(schema).is_some_and(|ty| ty.format.is_some())
            }
        };
        counts.then_some(name)
    }

    fn ty(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let types = match self.checked {
            CheckedValue::Object | CheckedValue::GoObject if schema.int_or_string => {
                &[JsonType::Integer, JsonType::String]
            }
            _ => schema.ty.as_slice(),
        };
        let expected = || types.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(",");
        let Some(found) = JsonType::of(value) else {
            if !types.is_empty() && !schema.nullable {
                return self.wrong_type(schema, Keyword::Type, path, &expected(), "null");
            }
            self.progress += 1;
            return;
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
        // With a format, any string or list is accepted for any type but a number.
        let is_sequence = matches!(found, JsonType::String | JsonType::Array);
        match format {
            None if types.is_empty() => return,
            _ if fits => self.progress += 1,
            Some(_) if is_sequence && !is_numeric => self.progress += 1,
            Some(format) if !is_sequence && format != found_format => {
                self.wrong_type(schema, Keyword::Type, path, format, found_format)
            }
            _ => self.wrong_type(schema, Keyword::Type, path, &expected(), found.name()),
        }
        self.progress += 1;
    }

    fn string(&mut self, text: &str, schema: &Schema, path: &Path) {
        self.progress += 1;
        let release = self.server.release;
        let length = || text.chars().count() as i64;
        if let Some(limit) = schema.max_length.filter(|limit| length() > *limit) {
            self.fail(schema, Keyword::MaxLength, path, |full| field_error::too_long(full, limit, release));
        } else if let Some(limit) = schema.min_length.filter(|limit| length() < *limit) {
            if release >= changes::TOO_SHORT {
                self.fail(schema, Keyword::MinLength, path, |full| field_error::too_short(full, limit, release));
            } else {
                self.should(schema, Keyword::MinLength, path, text, format_args!("be at least {limit} chars long"));
            }
        } else if let Some(pattern) = &schema.pattern {
            self.pattern(text, pattern, schema, path);
        }
        if let Some((name, format)) = self.format(schema).and_then(|name| Some((name, Format::named(name)?))) {
            self.progress += 1;
            if !format.accepts_on(text, self.server) {
                self.wrong_type(schema, Keyword::Format, path, name, text);
            }
        }
    }

    fn pattern(&mut self, text: &str, pattern: &str, schema: &Schema, path: &Path) {
        let pattern_error = match go_regex::matcher(pattern, self.budget) {
            Ok(regex) if !self.budget.spend(regex.search_steps(text)) || regex.is_match(text) => return,
            Ok(_) => String::new(),
            Err(error) => format!(", but pattern is invalid: {error}"),
        };
        self.should(schema, Keyword::Pattern, path, text, format_args!("match '{pattern}{pattern_error}'"));
    }

    fn number(&mut self, number: &Number, schema: &Schema, path: &Path) {
        self.progress += 2;
        let has_two_types = schema.int_or_string && !matches!(self.checked, CheckedValue::Default);
        let ty = NumberType::of(schema).filter(|_| !has_two_types);
        for violation in numbers::violations(number, schema, ty, self.server) {
            match violation {
                NumberViolation::Constraint { keyword, value, requirement } => {
                    self.should(schema, keyword, path, value, format_args!("be {requirement}"))
                }
                NumberViolation::OutOfRange(keyword, detail) => {
                    let finding = invalid(self.prefix, "", format_args!("{detail} in {path}"));
                    self.fail(schema, keyword, path, |full| finding.at(full));
                }
                NumberViolation::FactorNotPositive(factor) => {
                    let detail =
                        format!("factor MultipleOf declared for {path} must be positive: {}", go_text::value(&factor));
                    self.fail(schema, Keyword::MultipleOf, path, |full| invalid(full, factor, detail));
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
        self.count(items.len(), [Keyword::MinItems, Keyword::MaxItems], "items", schema, path);
    }

    /// Checks the number of items or properties against its lower and its upper bound.
    fn count(&mut self, count: usize, [lower, upper]: [Keyword; 2], noun: &str, schema: &Schema, path: &Path) {
        let release = self.server.release;
        if let Some(limit) = schema.count_bound(lower).filter(|limit| (count as i64) < *limit) {
            if release >= changes::TOO_SHORT {
                self.fail(schema, lower, path, |full| field_error::too_few(full, count, limit, release));
            } else {
                self.should(schema, lower, path, count, format_args!("have at least {limit} {noun}"));
            }
        }
        if let Some(limit) = schema.count_bound(upper).filter(|limit| count as i64 > *limit) {
            self.fail(schema, upper, path, |full| field_error::too_many(full, count, limit, release));
        }
    }

    /// Returns an enum's member as it is compared. Objects are checked against the stored CRD, where `2.0` is `2`.
    fn as_compared<'m>(&self, member: &'m Value) -> Cow<'m, Value> {
        let mut member = Cow::Borrowed(member);
        if !matches!(self.checked, CheckedValue::Default) && !member.is_string() && !member.is_i64() {
            self.budget.spend(5 * json_size(&member));
            super::coerce::store_numbers(member.to_mut());
        }
        member
    }

    /// Null is never a member, even if it is listed.
    fn enumeration(&mut self, value: &Value, schema: &Schema, path: &Path) {
        let members = schema.values.as_deref().unwrap_or_default();
        let is_value = |member: &Value| match (value, self.as_compared(member)) {
            (Value::Null, _) => false,
            (Value::Number(number), member) => numbers::converts_to(number, &member),
            (_, member) => *value == *member,
        };
        if members.is_empty()
            || self.budget.is_spent()
            || members.iter().take_while(|_| self.budget.spend(3)).any(is_value)
        {
            return;
        }
        let quoted =
            |member: &Value| go_text::quote(&member.as_str().map_or_else(|| go_text::json(member), str::to_owned));
        self.budget.spend(20 * members.len());
        let supported = members.iter().map(quoted).collect::<Vec<_>>().join(", ");
        let text = format!(
            "Unsupported value: {}: supported values: {supported}",
            field_error::shown(value, self.server.release)
        );
        let help =
            value.as_str().and_then(|text| self.budget.did_you_mean(text, members.iter().filter_map(Value::as_str)));
        self.fail(schema, Keyword::Enum, path, |full| Finding {
            help,
            ..field_error::error(UNSUPPORTED_VALUE, full, text)
        });
    }

    fn object(&mut self, map: &Map<String, Value>, old: Option<&Value>, schema: &Schema, path: &Path) {
        self.progress += 1;
        self.count(map.len(), [Keyword::MinProperties, Keyword::MaxProperties], "properties", schema, path);
        for (name, value) in map {
            if let Some(field) = schema.field(name) {
                // The server never ratchets an object's own type.
                let is_type = matches!((path, name.as_str()), (Path::Root, "apiVersion" | "kind"));
                let old = old.and_then(|old| old.get(name)).filter(|_| !is_type);
                self.value(value, old, field, &Path::Field(path, name));
            } else if matches!(schema.additional_properties, Some(AdditionalProperties::Allowed(false))) {
                let detail = format!("{path}.{name} in body is a forbidden property");
                self.fail(schema, Keyword::AdditionalProperties, path, |full| invalid(full, name.as_str(), detail));
            }
        }
        self.budget.spend(schema.required.iter().map(|name| 3 + name.len() / 8).sum());
        for name in schema.required.iter().filter(|name| !map.contains_key(*name)) {
            let declared = schema.properties.get(name).unwrap_or(schema);
            self.fail(declared, None, &Path::Field(path, name), field_error::required);
        }
    }
}
