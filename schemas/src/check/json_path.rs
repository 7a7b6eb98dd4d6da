//! The JSONPath of columns, as far as it takes to find a field in the schema.

use crate::budget::Budget;
use crate::object_meta::{self, RESOURCE_FIELDS};
use crate::{JsonType, Schema};

pub enum Step {
    Field(String),
    /// An index, a slice, a filter or a wildcard.
    Element,
    /// Anything that leads to fields that cannot be told beforehand.
    Search,
}

/// The steps of a path that starts with a dot, if the server can parse it.
pub fn parse(mut path: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let step;
        (step, path) = match path.as_bytes() {
            [b'.'] | [b'.', b'.' | b'[', ..] => (Step::Search, &path[1..]),
            [b'.', ..] => field(&path[1..]),
            [b'[', b'?', b'(', ..] => (Step::Element, path.split_once(")]")?.1),
            [b'[', ..] => path[1..].split_once(']').and_then(|(inside, rest)| Some((subscript(inside)?, rest)))?,
            [b' ' | b'@' | b'$' | b'}', ..] => (Step::Search, ""),
            _ => return None,
        };
        steps.push(step);
    }
    Some(steps)
}

/// A backslash lets a name hold a dot.
fn field(text: &str) -> (Step, &str) {
    let ends_name = |(at, character): &(usize, char)| ".,[]$@{} ".contains(*character) && !text[..*at].ends_with('\\');
    let (name, rest) = text.split_at(text.char_indices().find(ends_name).map_or(text.len(), |(at, _)| at));
    (if name == "*" { Step::Search } else { Step::Field(name.replace('\\', "")) }, rest)
}

fn subscript(inside: &str) -> Option<Step> {
    let is_slice = inside.split(':').count() <= 3
        && inside.split(':').all(|bound| bound.is_empty() || bound.parse::<i64>().is_ok());
    match inside.strip_prefix('\'').and_then(|inside| inside.strip_suffix('\'')) {
        _ if inside.contains(',') => {
            inside.split(',').try_for_each(|part| subscript(part.trim()).map(drop)).map(|()| Step::Search)
        }
        Some(name) if name.contains('.') && !name.contains('\\') => Some(Step::Search),
        Some(name) => Some(Step::Field(name.replace('\\', ""))),
        None => (inside == "*" || is_slice).then_some(Step::Element),
    }
}

pub enum Target<'a> {
    Field(&'a Schema),
    /// The schema does not say what is there.
    Unknown,
    /// Nothing can be there. It holds the way out.
    Missing(String),
}

pub fn resolve<'a>(root: &'a Schema, steps: &[Step], budget: &Budget) -> Target<'a> {
    let missing = |name, guess: Option<String>| {
        Target::Missing(guess.unwrap_or(format!("there is no field `{name}`; paths use the names that the JSON has")))
    };
    let mut schema = root;
    for (index, step) in steps.iter().enumerate() {
        let is_resource = index == 0 || schema.embedded_resource;
        schema = match (step, steps.get(index + 1)) {
            (Step::Field(parent), Some(Step::Field(name)))
                if is_resource && parent == "metadata" && !object_meta::field_names().any(|field| field == name) =>
            {
                return missing(name, budget.did_you_mean(name, object_meta::field_names()));
            }
            (Step::Field(name), _) if is_resource && RESOURCE_FIELDS.contains(&name.as_str()) => {
                return Target::Unknown;
            }
            (Step::Field(name), _) if let Some(field) = schema.field(name) => field,
            (Step::Element, _) if let Some(element) = schema.items.as_deref().or(schema.map_values()) => element,
            (Step::Search, _) => return Target::Unknown,
            _ if schema.preserve_unknown_fields || schema.additional_properties.is_some() => return Target::Unknown,
            (Step::Field(name), _) if schema.ty == Some(JsonType::Array) => {
                return Target::Missing(format!("pick an item of the list first, as in `[0].{name}`"));
            }
            (Step::Field(name), _) => return missing(name, budget.did_you_mean(name, schema.properties.keys())),
            (Step::Element, _) => return Target::Missing("only a list takes an index or a filter".into()),
        };
    }
    Target::Field(schema)
}
