//! Turns `exactly_one_of(..)`, `at_most_one_of(..)` and `at_least_one_of(..)` into unions.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::objects::Objects;
use super::report::{Report, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::declared::{Body, Fields, Item, Name, Wire};
use crate::model::words::type_name;
use crate::model::{Object, Property, Shape, Type, Union, UnionKind};

/// A struct's fields by their Rust names, each with its property if it has one.
type Candidates<'a> = IndexMap<&'a str, Option<&'a Property>>;

/// `ty` is the type that was just converted for `item`.
pub(super) fn add_unions(objects: &mut Objects, report: &Report<'_>, item: &Item, ty: &mut Type) -> Result<(), Failed> {
    let Some(first) = item.one_ofs.first() else { return Ok(()) };
    let (Body::Struct(fields), &Shape::Object(id)) = (&item.body, &ty.shape) else {
        let message = format!("`{}` is not an object with fields to choose from", item.name);
        return report.fail(Diagnostic::of(Code::MarkerDoesNotFit, message).at(first.origin));
    };
    let is_of_another_type = item.wire_as.is_some() || fields.transparent_field().is_some();
    let id = if is_of_another_type { objects.copy(id, &[type_name(&item.name)]) } else { id };
    ty.shape = Shape::Object(id);
    let candidates = candidates(fields, &objects[id]);
    let unions = try_all(item.one_ofs.iter().map(|one_of| {
        let mut seen = HashSet::new();
        let members = try_all(one_of.fields.iter().map(|name| {
            if !seen.insert(&name.text) {
                return report.fail(member_error(name, "is named twice", "remove one"));
            }
            report.check(wire_name(name, &candidates))
        }))?;
        Ok(Union::new(UnionKind::Count { count: one_of.count, members }, one_of.origin))
    }))?;
    objects.add_unions(id, unions);
    Ok(())
}

fn wire_name(name: &Name, candidates: &Candidates<'_>) -> Result<String, Diagnostic> {
    let word = name.text.trim_start_matches("r#");
    match candidates.get(word) {
        None => {
            let error = Diagnostic::of(Code::UnknownField, format!("there is no field `{word}` in this struct"));
            Err(error.at(name.origin).suggest(word, candidates.keys().copied()))
        }
        Some(None) => {
            Err(member_error(name, "is skipped or flattened", "name only fields that have a key on the wire"))
        }
        Some(Some(Property { default: Some(_), .. })) => {
            Err(member_error(name, "has a default, so it is always set", "make it an `Option` with no default"))
        }
        Some(Some(Property { required: true, .. })) => {
            Err(member_error(name, "is required, so it is always set", "make it an `Option`"))
        }
        Some(Some(property)) => Ok(property.name.clone()),
    }
}

fn member_error(name: &Name, reason: &str, help: &str) -> Diagnostic {
    let message = format!("`{}` cannot be a member of a one-of: it {reason}", name.text);
    Diagnostic::of(Code::InvalidOneOf, message).at(name.origin).help(help)
}

fn candidates<'a>(fields: &'a Fields, object: &'a Object) -> Candidates<'a> {
    let properties: HashMap<_, _> = object.properties.iter().map(|property| (&property.name, property)).collect();
    let named = fields.fields.iter().map(|field| match &field.wire {
        Wire::Named(name) => (field.rust_name(), properties.get(name).copied()),
        Wire::Flattened | Wire::Skipped | Wire::Envelope => (field.rust_name(), None),
    });
    named.collect()
}
