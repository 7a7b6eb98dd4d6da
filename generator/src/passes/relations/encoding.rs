//! What serde writes for a field or a type, as far as a conversion of JSON must know.

use std::collections::HashSet;

use crdsmith_schemas::JsonType;
use serde_json::{Value, json};

use super::types::same;
use crate::model::declared::{
    Body, Declarations, Description, Field, Fields, ItemId, Sequence, Shape, Style, Tagging, Type, Wire,
};
use crate::model::{Integer, Scalar};

/// Returns whether two fields write the same Rust value as the same JSON. An adapter such as `#[serde(with)]` may not.
pub(super) fn encode_alike(old: &Type, new: &Type) -> bool {
    let is_plain = |ty: &Type| match &ty.shape {
        Shape::Described(described) => json_type(&described.rust).is_some_and(|held| Some(held) == json_type(ty)),
        _ => true,
    };
    let (Shape::Described(one), Shape::Described(other)) = (&old.shape, &new.shape) else {
        return is_plain(old) && is_plain(new);
    };
    let has_same_schema = match (&one.wire, &other.wire) {
        (Description::Like(one), Description::Like(other)) => same(one.without_option(), other.without_option()),
        (Description::Schema { schema: one, .. }, Description::Schema { schema: other, .. }) => {
            json!(one) == json!(other)
        }
        _ => false,
    };
    // A schema does not give a number's unit, such as seconds or milliseconds.
    let is_number = matches!(json_type(old), Some(JsonType::Integer | JsonType::Number));
    (is_plain(old) && is_plain(new)) || (has_same_schema && !is_number)
}

fn json_type(ty: &Type) -> Option<JsonType> {
    match ty.on_wire() {
        Shape::Scalar(scalar) => scalar.json_type(),
        Shape::Sequence(..) | Shape::Tuple(_) => Some(JsonType::Array),
        Shape::Map { .. } | Shape::AnyObject | Shape::Item(_) => Some(JsonType::Object),
        Shape::Described(described) if let Description::Schema { schema, .. } = &described.wire => schema.ty,
        _ => None,
    }
}

/// Returns the JSON of `Default::default()`, if the standard library defines it.
pub(super) fn zero_value(ty: &Type) -> Option<Value> {
    Some(match &ty.shape {
        Shape::Scalar(Scalar::Boolean) => json!(false),
        Shape::Scalar(Scalar::Integer(Integer::Sized { non_zero: false, .. }) | Scalar::Number(_)) => json!(0),
        Shape::Scalar(Scalar::String) => json!(""),
        Shape::Sequence(Sequence::Vec | Sequence::OtherList | Sequence::Set, _) => json!([]),
        Shape::Map { .. } => json!({}),
        Shape::Pointer(_, inner) => return zero_value(inner),
        _ => return None,
    })
}

/// The members that a value writes into its object.
#[derive(Default)]
pub(super) struct Members {
    pub names: Vec<String>,
    /// There can be any others, as in a map.
    pub is_open: bool,
    seen: HashSet<ItemId>,
}

impl Members {
    pub fn of_type(declarations: &Declarations, ty: &Type) -> Self {
        let mut members = Self::default();
        members.add_type(declarations, ty);
        members
    }

    pub fn of_fields(declarations: &Declarations, fields: &Fields) -> Self {
        let mut members = Self::default();
        members.add_fields(declarations, fields);
        members
    }

    fn add_fields(&mut self, declarations: &Declarations, fields: &Fields) {
        for Field { wire, ty, .. } in fields.fields.iter().filter(|field| field.wire != Wire::Skipped) {
            match wire {
                Wire::Named(name) if fields.style == Style::Named => self.add(name),
                _ => self.add_type(declarations, ty),
            }
        }
    }

    fn add_type(&mut self, declarations: &Declarations, ty: &Type) {
        let Shape::Item(id) = ty.on_wire() else {
            self.is_open = true;
            return;
        };
        let item = &declarations[*id];
        if !self.seen.insert(*id) {
            return;
        }
        for (name, _) in &item.constants {
            self.add(name);
        }
        match (&item.wire_as, &item.body) {
            (Some(stand_in), _) => self.add_type(declarations, stand_in),
            (None, Body::Struct(fields)) => self.add_fields(declarations, fields),
            (None, Body::Enum { tagging, variants }) => {
                if let Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } = tagging {
                    self.add(tag);
                }
                for variant in variants.iter().filter(|variant| variant.wire.is_some()) {
                    match variant.payload_property(tagging) {
                        Some(name) => self.add(name),
                        None => self.add_fields(declarations, &variant.fields),
                    }
                }
            }
        }
    }

    fn add(&mut self, name: &str) {
        if !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
        }
    }
}
