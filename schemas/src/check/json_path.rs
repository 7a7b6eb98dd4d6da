//! Parses as much of a column's JSONPath as is needed to find its field in the schema.

use crate::budget::Budget;
use crate::object_meta::{self, RESOURCE_FIELDS};
use crate::{JsonType, Schema};

pub enum JsonPathStep {
    Field(String),
    /// An index, a slice, a filter or a wildcard.
    Element,
    /// The fields that the step selects depend on the object.
    Dynamic,
}

/// Parses a path that starts with a dot; `None` if the server cannot parse it.
pub fn parse(mut path: &str) -> Option<Vec<JsonPathStep>> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let step;
        (step, path) = match path.as_bytes() {
            [b'.'] | [b'.', b'.' | b'[', ..] => (JsonPathStep::Dynamic, &path[1..]),
            [b'.', ..] => field(&path[1..]),
            [b'[', b'?', b'(', ..] => (JsonPathStep::Element, path.split_once(")]")?.1),
            [b'[', ..] => path[1..].split_once(']').and_then(|(inside, rest)| Some((subscript(inside)?, rest)))?,
            [b' ' | b'@' | b'$' | b'}', ..] => (JsonPathStep::Dynamic, ""),
            _ => return None,
        };
        steps.push(step);
    }
    Some(steps)
}

/// A backslash lets a name hold a dot.
fn field(text: &str) -> (JsonPathStep, &str) {
    let ends_name = |(at, character): &(usize, char)| ".,[]$@{} ".contains(*character) && !text[..*at].ends_with('\\');
    let (name, rest) = text.split_at(text.char_indices().find(ends_name).map_or(text.len(), |(at, _)| at));
    (if name == "*" { JsonPathStep::Dynamic } else { JsonPathStep::Field(name.replace('\\', "")) }, rest)
}

fn subscript(inside: &str) -> Option<JsonPathStep> {
    let is_slice = inside.split(':').count() <= 3
        && inside.split(':').all(|bound| bound.is_empty() || bound.parse::<i64>().is_ok());
    match inside.strip_prefix('\'').and_then(|inside| inside.strip_suffix('\'')) {
        _ if inside.contains(',') => {
            inside.split(',').all(|part| subscript(part.trim()).is_some()).then_some(JsonPathStep::Dynamic)
        }
        Some(name) if name.contains('.') && !name.contains('\\') => Some(JsonPathStep::Dynamic),
        Some(name) => Some(JsonPathStep::Field(name.replace('\\', ""))),
        None => (inside == "*" || is_slice).then_some(JsonPathStep::Element),
    }
}

pub enum PathLookup<'a> {
    Field(&'a Schema),
    /// The schema does not say what is there.
    Unknown,
    /// No object can have a value at the path. The string is a help text.
    Missing(String),
}

pub fn resolve<'a>(root: &'a Schema, steps: &[JsonPathStep], budget: &Budget) -> PathLookup<'a> {
    let missing = |name, guess: Option<String>| {
        PathLookup::Missing(guess.unwrap_or(format!("there is no field `{name}`; paths use the field names in JSON")))
    };
    let mut schema = root;
    for (index, step) in steps.iter().enumerate() {
        let is_resource = index == 0 || schema.embedded_resource;
        schema = match (step, steps.get(index + 1)) {
            (JsonPathStep::Field(parent), Some(JsonPathStep::Field(name)))
                if is_resource && parent == "metadata" && !object_meta::field_names().any(|field| field == name) =>
            {
                return missing(name, budget.did_you_mean(name, object_meta::field_names()));
            }
            (JsonPathStep::Field(name), _) if is_resource && RESOURCE_FIELDS.contains(&name.as_str()) => {
                return PathLookup::Unknown;
            }
            (JsonPathStep::Field(name), _) if let Some(field) = schema.field(name) => field,
            (JsonPathStep::Element, _) if let Some(element) = schema.items.as_deref().or(schema.map_values()) => {
                element
            }
            (JsonPathStep::Dynamic, _) => return PathLookup::Unknown,
            _ if schema.preserve_unknown_fields || schema.additional_properties.is_some() => {
                return PathLookup::Unknown;
            }
            (JsonPathStep::Field(name), _) if schema.ty == Some(JsonType::Array) => {
                return PathLookup::Missing(format!("pick an item of the list first, as in `[0].{name}`"));
            }
            (JsonPathStep::Field(name), _) => {
                return missing(name, budget.did_you_mean(name, schema.properties.keys()));
            }
            (JsonPathStep::Element, _) => return PathLookup::Missing("only a list takes an index or a filter".into()),
        };
    }
    PathLookup::Field(schema)
}
