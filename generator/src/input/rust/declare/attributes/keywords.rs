//! Adds schema keywords to markers. Every attribute that constrains a value goes through here.

use crdsmith_schemas::{Keyword, Origin, Rule, whole_as_integer};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use super::Attributes;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::schema::{self, EXCLUSIVE_BOUNDS, to_openapi};
use crate::input::rust::eval::OPEN_KEY;
use crate::model::declared::{Markers, Name};
use crate::model::{Bound, Constraints, GatedRule};

/// Adds the constraint that `set` writes for `keyword`. If the markers have it already, the tighter one holds.
pub fn constrain(markers: &mut Markers, keyword: Keyword, origin: Origin, set: impl FnOnce(&mut Constraints)) {
    let mut added = Constraints::default();
    set(&mut added);
    merge(markers, keyword, origin, added);
}

fn merge(markers: &mut Markers, keyword: Keyword, origin: Origin, mut added: Constraints) {
    // An exclusive bound is stored with the inclusive one, and so is its origin.
    let stored_as =
        EXCLUSIVE_BOUNDS.into_iter().find(|(exclusive, _)| *exclusive == keyword).map_or(keyword, |(_, bound)| bound);
    added.origins.insert(stored_as.name(), origin);
    markers.constraints = std::mem::take(&mut markers.constraints).merged(&added);
}

/// Adds a keyword whose value is JSON from the evaluator. An exclusive bound is a number, as in JSON Schema.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn add(
    markers: &mut Markers,
    keyword: Keyword,
    value: Json,
    origin: Origin,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    let given = KeywordValue { keyword, value, origin };
    let mut added = Constraints::default();
    match keyword {
        Keyword::Minimum => added.minimum = Some(Bound { value: given.decode()?, exclusive: false }),
        Keyword::Maximum => added.maximum = Some(Bound { value: given.decode()?, exclusive: false }),
        Keyword::ExclusiveMinimum => added.minimum = Some(Bound { value: given.decode()?, exclusive: true }),
        Keyword::ExclusiveMaximum => added.maximum = Some(Bound { value: given.decode()?, exclusive: true }),
        Keyword::MultipleOf => added.multiple_of = given.decode()?,
        Keyword::MinLength => added.min_length = given.decode()?,
        Keyword::MaxLength => added.max_length = given.decode()?,
        Keyword::Pattern => added.patterns = vec![given.decode()?],
        Keyword::Format => added.format = given.decode()?,
        Keyword::MinItems => added.min_items = given.decode()?,
        Keyword::MaxItems => added.max_items = given.decode()?,
        Keyword::MinProperties => added.min_properties = given.decode()?,
        Keyword::MaxProperties => added.max_properties = given.decode()?,
        Keyword::Enum => added.values = given.decode()?,
        Keyword::Nullable => added.nullable = given.decode()?,
        Keyword::Title => added.title = given.decode()?,
        Keyword::Example => added.example = Some(given.value),
        Keyword::ExternalDocs => added.external_docs = given.decode()?,
        Keyword::ListType => added.list_type = given.decode()?,
        Keyword::MapType => added.map_type = given.decode()?,
        Keyword::PreserveUnknownFields => added.preserve_unknown_fields = given.decode()?,
        Keyword::EmbeddedResource => added.embedded_resource = given.decode()?,
        Keyword::Validations => {
            let ungated = |rule| GatedRule { rule: Rule { origin, ..rule }, gate: None };
            added.rules = given.decode::<Vec<Rule>>()?.into_iter().map(ungated).collect();
        }
        Keyword::ListMapKeys => {
            markers.list_keys = given.decode::<Vec<String>>()?.into_iter().map(|text| Name { text, origin }).collect();
            return Ok(());
        }
        Keyword::Description
        | Keyword::Default
        | Keyword::Type
        | Keyword::Required
        | Keyword::Properties
        | Keyword::AdditionalProperties
        | Keyword::Items
        | Keyword::AllOf
        | Keyword::AnyOf
        | Keyword::OneOf
        | Keyword::Not
        | Keyword::IntOrString => return pass_through(markers, json!({keyword.name(): given.value}), origin, reporter),
    }
    merge(markers, keyword, origin, added);
    Ok(())
}

/// Adds keywords that go into the CRD as they are written.
pub fn pass_through(
    markers: &mut Markers,
    keywords: Json,
    origin: Origin,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    markers.constraints.add_keywords(schema::decode(keywords, origin, reporter)?);
    Ok(())
}

struct KeywordValue {
    keyword: Keyword,
    value: Json,
    origin: Origin,
}

impl KeywordValue {
    fn decode<T: DeserializeOwned>(self) -> Result<T, Diagnostic> {
        let Self { keyword, value, origin } = self;
        T::deserialize(whole_as_integer(value)).map_err(|error| {
            Diagnostic::of(Code::KeywordValue, format!("this is not a valid value for `{keyword}`: {error}")).at(origin)
        })
    }
}

/// Adds the keywords that `extend`, `transform` or a merge strategy puts on a derived schema.
pub fn extend(
    attributes: &mut Attributes,
    mut keywords: Map<String, Json>,
    origin: Origin,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    to_openapi(&mut keywords);
    for (exclusive, bound) in EXCLUSIVE_BOUNDS {
        if keywords.shift_remove(exclusive.name()) == Some(true.into())
            && let Some(value) = keywords.shift_remove(bound.name())
        {
            keywords.insert(exclusive.name().to_owned(), value);
        }
    }
    for (key, value) in keywords.into_iter().filter(|(key, _)| key != OPEN_KEY) {
        match (Keyword::named(&key), value) {
            (Some(Keyword::Description), Json::String(description)) => attributes.docs = description,
            (Some(Keyword::Default), default) => attributes.default = Some((default, origin)),
            (Some(Keyword::Items | Keyword::AdditionalProperties), Json::Object(child))
                if child.contains_key(OPEN_KEY) =>
            {
                attributes.markers.each = Some(Box::new(child_markers(child, origin, reporter)?));
            }
            (Some(Keyword::Properties), Json::Object(properties)) if properties.contains_key(OPEN_KEY) => {
                extend_properties(&mut attributes.markers, properties, origin, reporter)?;
            }
            (Some(keyword), value) => add(&mut attributes.markers, keyword, value, origin, reporter)?,
            (None, value) => pass_through(&mut attributes.markers, json!({key: value}), origin, reporter)?,
        }
    }
    Ok(())
}

fn extend_properties(
    markers: &mut Markers,
    properties: Map<String, Json>,
    origin: Origin,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    for (name, property) in properties.into_iter().filter(|(name, _)| name != OPEN_KEY) {
        match property {
            Json::Object(child) if child.contains_key(OPEN_KEY) => {
                markers.at.push((Name { text: name, origin }, child_markers(child, origin, reporter)?));
            }
            replacement => add(markers, Keyword::Properties, json!({ name: replacement }), origin, reporter)?,
        }
    }
    Ok(())
}

/// Returns the markers for the keywords that a transform adds to an item, a map value or a property.
fn child_markers(keywords: Map<String, Json>, origin: Origin, reporter: &Reporter<'_>) -> Result<Markers, Diagnostic> {
    let mut child = Attributes::default();
    extend(&mut child, keywords, origin, reporter)?;
    if !child.docs.is_empty() {
        add(&mut child.markers, Keyword::Description, child.docs.into(), origin, reporter)?;
    }
    if let Some((default, _)) = child.default {
        add(&mut child.markers, Keyword::Default, default, origin, reporter)?;
    }
    Ok(child.markers)
}
