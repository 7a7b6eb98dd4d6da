//! Outlines the JSON of a type, far enough to tell that one type cannot read what another writes.

use crdsmith_schemas::JsonType;
use serde::Deserialize;

use super::library::{equivalent_type, known_schema};
use crate::input::rust::syntax::{entry, named};
use crate::input::rust::types::{Adt, Scope, SerdeField, Ty, Types};
use crate::model::declared::{Style, Tagging};

/// A form looks through at most this many lists, maps and newtypes.
const MAX_DEPTH: usize = 8;

#[derive(Debug, PartialEq)]
pub enum Form {
    /// The type has several forms, or its source does not show them.
    Unknown,
    Scalar(JsonType),
    List(Box<Form>),
    Map(Box<Form>),
    /// An object, with the names of its properties if all are known.
    Object(Option<Vec<String>>),
}

impl Form {
    /// Returns the form that serde reads for a type.
    pub fn of(ty: &Ty, types: &Types<'_>) -> Self {
        Self::within(ty, types, MAX_DEPTH)
    }

    /// Returns the form that serde derives from the fields or variants, whatever `from` and `into` say.
    pub fn of_body(adt: &Adt, scope: &Scope, types: &Types<'_>) -> Self {
        Self::body_within(adt, scope, types, MAX_DEPTH)
    }

    fn within(ty: &Ty, types: &Types<'_>, depth: usize) -> Self {
        let inner = |ty: &Ty| depth.checked_sub(1).map_or(Self::Unknown, |depth| Self::within(ty, types, depth));
        match ty {
            Ty::Scalar(scalar) => scalar.json_type().map_or(Self::Unknown, Self::Scalar),
            Ty::Option(ty) | Ty::Pointer(_, ty) => inner(ty),
            Ty::Named(_, _, implied) => inner(&implied.0),
            Ty::Sequence(_, item) => Self::List(inner(item).into()),
            Ty::Tuple(_) => Self::List(Self::Unknown.into()),
            Ty::Map(_, value) => Self::Map(inner(value).into()),
            Ty::AnyObject => Self::Object(None),
            Ty::Library(path, arguments) if let Some(like) = equivalent_type(path, arguments) => inner(&like),
            Ty::Library(path, arguments) => {
                match known_schema(path, arguments, types)
                    .and_then(|schema| JsonType::deserialize(&schema["type"]).ok())
                {
                    None => Self::Unknown,
                    Some(JsonType::Object) => Self::Object(None),
                    Some(json_type) => Self::Scalar(json_type),
                }
            }
            Ty::Adt(def, _) if let Some(leaf) = types.core_wire_type(def) => inner(&leaf),
            Ty::Adt(..) => match &types.definition(ty) {
                Ok((adt, scope)) if let Some(from) = &adt.deserialized_from => inner(&types.resolve(from, scope)),
                Ok((adt, scope)) if depth > 0 && adt.derives_any(&["Deserialize", "Serialize"]) => {
                    Self::body_within(adt, scope, types, depth - 1)
                }
                _ => Self::Unknown,
            },
            _ => Self::Unknown,
        }
    }

    fn body_within(adt: &Adt, scope: &Scope, types: &Types<'_>, depth: usize) -> Self {
        let variants = || adt.variants.iter().filter(|variant| !variant.is_skipped);
        let fields = || variants().flat_map(|variant| &variant.fields).filter(|field| !field.is_skipped);
        let all_are = |style| variants().all(|variant| variant.style == style);
        match &adt.tagging {
            Some(tagging) if *tagging == Tagging::Untagged || variants().any(|variant| variant.is_untagged) => {
                Self::Unknown
            }
            Some(Tagging::External) if all_are(Style::Unit) => Self::Scalar(JsonType::String),
            Some(Tagging::External) if variants().any(|variant| variant.style == Style::Unit) => Self::Unknown,
            Some(_) => Self::Object(None),
            None if all_are(Style::Named) => {
                let names = fields().map(|field| (!field.is_flattened).then(|| field.names.wire.clone()));
                Self::Object(names.collect())
            }
            None if all_are(Style::Tuple) => Self::List(Self::Unknown.into()),
            None => match fields().next() {
                Some(only) if !is_adapted(only) => Self::within(&types.resolve(&only.ty, scope), types, depth),
                _ => Self::Unknown,
            },
        }
    }

    /// Describes this form and `reader`, if a value of this form is certain not to be read whole in that one.
    pub fn conflict_with(&self, reader: &Self) -> Option<(String, String)> {
        let inside = |container: &str, own: &Self, other: &Self| {
            own.conflict_with(other)
                .map(|(own, other)| (format!("{own} in {container}"), format!("{other} in {container}")))
        };
        match (self, reader) {
            (Self::Unknown, _) | (_, Self::Unknown) => None,
            (Self::List(own), Self::List(other)) => inside("a list", own, other),
            (Self::Map(own), Self::Map(other)) => inside("a map", own, other),
            (Self::Object(Some(own)), Self::Object(Some(other))) => {
                let name = own.iter().find(|name| !other.contains(name))?;
                Some((format!("an object with `{name}`"), "one without it".into()))
            }
            (Self::Map(_) | Self::Object(_), Self::Map(_) | Self::Object(_))
            | (Self::Scalar(JsonType::Integer), Self::Scalar(JsonType::Number)) => None,
            _ => (self != reader).then(|| (self.noun().into(), reader.noun().into())),
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Unknown => "a value",
            Self::Scalar(JsonType::Boolean) => "a boolean",
            Self::Scalar(JsonType::Integer) => "an integer",
            Self::Scalar(JsonType::Number) => "a number",
            Self::Scalar(JsonType::String) => "a string",
            Self::Scalar(JsonType::Array) | Self::List(_) => "a list",
            Self::Scalar(JsonType::Object) | Self::Map(_) | Self::Object(_) => "an object",
        }
    }
}

fn is_adapted(field: &SerdeField) -> bool {
    field.has_deserialize_with
        || field.serialize_with.is_some()
        || named(&field.attrs, "serde_as").next().is_some()
        || entry(&field.attrs, "schemars", "with").is_some()
}
