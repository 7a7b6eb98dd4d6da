//! HCL expressions, laid out as `tofu fmt` would.

use std::collections::HashSet;
use std::fmt::Write;

use serde_json::Value;

use super::catalog::Catalog;
use super::go;
use crate::model::{Object, ObjectId, Shape, Type};

pub enum Expression {
    Literal(String),
    List(Vec<Expression>),
    Object(Vec<(String, Expression)>),
    /// The attributes of a block, whose names take no quotes.
    Body(Vec<(String, Expression)>),
    JsonEncode(Box<Expression>),
}

impl Expression {
    /// Converts a JSON value of the type `ty` to the expression that configures it.
    pub fn of(catalog: &Catalog, ty: &Type, value: &Value) -> Self {
        match (&ty.shape, value) {
            (Shape::AnyValue | Shape::AnyObject, _) => Self::JsonEncode(Box::new(Self::plain(value))),
            (Shape::List(item), Value::Array(items)) => {
                Self::List(items.iter().map(|value| Self::of(catalog, item, value)).collect())
            }
            (Shape::Map(entry), Value::Object(entries)) => Self::Object(
                entries.iter().map(|(key, value)| (key.clone(), Self::of(catalog, entry, value))).collect(),
            ),
            (Shape::Object(id), Value::Object(_)) => Self::Object(Self::attributes(catalog, *id, value)),
            _ => Self::plain(value),
        }
    }

    /// Converts the members of a JSON object to the attributes of the type `id`.
    pub fn attributes(catalog: &Catalog, id: ObjectId, object: &Value) -> Vec<(String, Self)> {
        let attributes = catalog.models[&id].attributes.iter().filter_map(|attribute| {
            let (property, name) = (&attribute.property, attribute.name.clone());
            if attribute.is_rest {
                return Some((name, Self::of(catalog, &property.ty, &undeclared(&catalog.api[id], object)?)));
            }
            let value = object.get(&property.name).filter(|value| !value.is_null())?;
            Some((name, Self::of(catalog, &property.ty, value)))
        });
        attributes.collect()
    }

    /// Converts a JSON value as it is, without renaming keys.
    pub fn plain(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::Literal(string(text)),
            Value::Array(items) => Self::List(items.iter().map(Self::plain).collect()),
            Value::Object(members) => {
                Self::Object(members.iter().map(|(key, value)| (key.clone(), Self::plain(value))).collect())
            }
            _ => Self::Literal(value.to_string()),
        }
    }

    pub fn on_one_line(&self) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::List(items) => format!("[{}]", items.iter().map(Self::on_one_line).collect::<Vec<_>>().join(", ")),
            Self::Object(members) if members.is_empty() => "{}".to_owned(),
            Self::Object(members) | Self::Body(members) => {
                let members = members.iter().map(|(name, value)| format!("{} = {}", key(name), value.on_one_line()));
                format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
            }
            Self::JsonEncode(value) => format!("jsonencode({})", value.on_one_line()),
        }
    }

    /// Formats with a line for each member of an object. `depth` is the indentation level of the first line.
    pub fn multiline(&self, depth: usize) -> String {
        let (outer, inner) = ("  ".repeat(depth), "  ".repeat(depth + 1));
        match self {
            Self::Object(members) if !members.is_empty() => format!("{{\n{}{outer}}}", lines(members, key, depth + 1)),
            Self::Body(members) => format!("{{\n{}{outer}}}", lines(members, str::to_owned, depth + 1)),
            Self::List(items) if items.iter().any(|item| !matches!(item, Self::Literal(_))) => {
                let items: Vec<_> =
                    items.iter().map(|item| format!("{inner}{},\n", item.multiline(depth + 1))).collect();
                format!("[\n{}{outer}]", items.concat())
            }
            Self::JsonEncode(value) => format!("jsonencode({})", value.multiline(depth)),
            _ => self.on_one_line(),
        }
    }
}

/// Returns the members of `value` that `object` does not declare, if there are any.
fn undeclared(object: &Object, value: &Value) -> Option<Value> {
    let declared: HashSet<_> = object.properties.iter().map(|property| &property.name).collect();
    let mut members = value.as_object()?.clone();
    members.retain(|key, _| !declared.contains(key));
    (!members.is_empty()).then_some(Value::Object(members))
}

/// Formats members one below the other, and aligns the equals signs of adjacent single-line members.
fn lines(members: &[(String, Expression)], key: fn(&str) -> String, depth: usize) -> String {
    let members: Vec<_> = members.iter().map(|(name, value)| (key(name), value.multiline(depth))).collect();
    let mut text = String::new();
    for run in members.chunk_by(|(_, left), (_, right)| !left.contains('\n') && !right.contains('\n')) {
        let width = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or_default();
        for (key, value) in run {
            writeln!(text, "{}{key:width$} = {value}", "  ".repeat(depth)).expect("writing to a string cannot fail");
        }
    }
    text
}

fn key(name: &str) -> String {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || char == '_');
    // `{ for` would start a loop.
    if is_identifier && name != "for" { name.to_owned() } else { string(name) }
}

fn string(text: &str) -> String {
    go::quoted(&text.replace("${", "$${").replace("%{", "%%{"))
}
