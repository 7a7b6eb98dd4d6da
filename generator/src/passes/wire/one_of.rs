//! `exactly_one_of(..)` and its kin.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Outcome, Wiring, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Body, Fields, Item, Name, Wire};
use crate::model::words::type_name;
use crate::model::{Demand, Object, Property, Shape, Type, Union};

/// A struct's fields by their Rust names, each with its property if it has one.
type Candidates<'a> = IndexMap<&'a str, Option<&'a Property>>;

impl Wiring<'_> {
    pub(super) fn add_one_ofs(&mut self, item: &Item, ty: &mut Type) -> Outcome<()> {
        let Some(first) = item.one_ofs.first() else { return Ok(()) };
        let (Body::Struct(fields), Shape::Object(id)) = (&item.body, &ty.shape) else {
            let message = format!("`{}` is not an object with fields to choose from", item.name);
            return self.fail(Diagnostic::error("marker-does-not-fit", message).at(first.origin));
        };
        let id = if self.api[*id].origin == item.origin { *id } else { self.api.copy(*id, &[type_name(&item.name)]) };
        ty.shape = Shape::Object(id);
        let candidates = candidates(fields, &self.api[id]);
        let unions = try_all(item.one_ofs.iter().map(|one_of| {
            let mut seen = HashSet::new();
            let members = try_all(one_of.fields.iter().map(|name| {
                if !seen.insert(&name.text) {
                    return self.bad_member(name, "is named twice", "remove one");
                }
                self.member(name, &candidates)
            }))?;
            Ok(Union::new(Demand::Count { count: one_of.count, members }, one_of.origin))
        }))?;
        self.api[id].unions.extend(unions);
        Ok(())
    }

    /// The wire name of a member.
    fn member(&self, name: &Name, candidates: &Candidates) -> Outcome<String> {
        let word = name.text.trim_start_matches("r#");
        match candidates.get(word) {
            None => {
                let error = Diagnostic::error("unknown-field", format!("there is no field `{word}` in this struct"));
                self.fail(error.at(name.origin).suggest(word, candidates.keys().copied()))
            }
            Some(None) => {
                self.bad_member(name, "is skipped or flattened", "name only fields that have a key on the wire")
            }
            Some(Some(Property { default: Some(_), .. })) => {
                self.bad_member(name, "has a default, so it is always set", "make it an `Option` with no default")
            }
            Some(Some(Property { required: true, .. })) => {
                self.bad_member(name, "is required, so it is always set", "make it an `Option`")
            }
            Some(Some(property)) => Ok(property.name.clone()),
        }
    }

    fn bad_member<T>(&self, name: &Name, fault: &str, help: &str) -> Outcome<T> {
        let message = format!("`{}` cannot be a member of a one-of: it {fault}", name.text);
        self.fail(Diagnostic::error("invalid-one-of", message).at(name.origin).help(help))
    }
}

fn candidates<'a>(fields: &'a Fields, object: &'a Object) -> Candidates<'a> {
    let properties: HashMap<_, _> = object.properties.iter().map(|property| (&property.name, property)).collect();
    let named = fields.fields.iter().map(|field| match &field.wire {
        Wire::Named(name) => (field.rust_name(), properties.get(name).copied()),
        Wire::Flattened | Wire::Skipped | Wire::Envelope => (field.rust_name(), None),
    });
    named.collect()
}
