//! From the keywords of a schema to markers. Every attribute that constrains a value ends here.

use crdsmith_schemas::{Origin, Rule};
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value as Json};

use super::Declarer;
use super::markers::Notes;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::OPEN_KEY;
use crate::model::declared::{Markers, Name};
use crate::model::{Bound, Constraints, GatedRule};

struct Given<'k> {
    keyword: &'k str,
    value: Json,
    origin: Origin,
}

impl Given<'_> {
    fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        T::deserialize(whole_numbers(self.value.clone())).map_err(|error| {
            Diagnostic::error("keyword-value", format!("this is no value for `{}`: {error}", self.keyword))
                .at(self.origin)
        })
    }

    fn bound(&self) -> Result<Option<Bound>, Diagnostic> {
        Ok(Some(Bound { value: self.read::<Number>()?, exclusive: self.keyword.starts_with("exclusive") }))
    }
}

/// `1.0` as `1`, since schemars 0.8 holds every bound as a float.
pub(super) fn whole_numbers(value: Json) -> Json {
    match value.as_f64().filter(|float| value.is_f64() && float.fract() == 0.0 && float.abs() < 2_f64.powi(53)) {
        Some(whole) => (whole as i64).into(),
        None => value,
    }
}

impl Declarer<'_> {
    /// Adds one keyword to the markers. Where they have it already, the tighter holds.
    pub(super) fn set_keyword(
        &self,
        markers: &mut Markers,
        keyword: &str,
        value: Json,
        origin: Origin,
    ) -> Result<(), Diagnostic> {
        let (given, mut more) = (Given { keyword, value, origin }, Constraints::default());
        macro_rules! set {
            ($($name:literal $(| $alias:literal)? => $field:ident = $value:expr,)*) => {
                match keyword {
                    $($name $(| $alias)? => {
                        more.$field = $value;
                        more.origins.insert($name, origin);
                    })*
                    "x-kubernetes-list-map-keys" => {
                        markers.list_keys = given.read::<Vec<String>>()?.into_iter().map(|text| Name { text, origin }).collect();
                    }
                    _ => more.junctors.push(self.decode_schema(Map::from_iter([(keyword.into(), given.value)]).into(), origin)?),
                }
            };
        }
        let gated = |rule| GatedRule { rule: Rule { origin, ..rule }, gate: None };
        set! {
            "minimum" | "exclusiveMinimum" => minimum = given.bound()?,
            "maximum" | "exclusiveMaximum" => maximum = given.bound()?,
            "multipleOf" => multiple_of = given.read()?,
            "minLength" => min_length = given.read()?,
            "maxLength" => max_length = given.read()?,
            "pattern" => patterns = vec![given.read()?],
            "format" => format = given.read()?,
            "minItems" => min_items = given.read()?,
            "maxItems" => max_items = given.read()?,
            "minProperties" => min_properties = given.read()?,
            "maxProperties" => max_properties = given.read()?,
            "enum" => values = given.read()?,
            "nullable" => nullable = given.read()?,
            "title" => title = given.read()?,
            "example" => example = Some(given.value),
            "externalDocs" => external_docs = given.read()?,
            "x-kubernetes-list-type" => list_type = given.read()?,
            "x-kubernetes-map-type" => map_type = given.read()?,
            "x-kubernetes-preserve-unknown-fields" => preserve_unknown_fields = given.read()?,
            "x-kubernetes-embedded-resource" => embedded_resource = given.read()?,
            "x-kubernetes-validations" => rules = given.read::<Vec<Rule>>()?.into_iter().map(gated).collect(),
        }
        markers.constraints = std::mem::take(&mut markers.constraints).merged(&more);
        Ok(())
    }

    /// Lays keywords over a derived schema, as `extend` and `transform` do.
    pub(super) fn lay_over(
        &self,
        notes: &mut Notes,
        mut keywords: Map<String, Json>,
        origin: Origin,
    ) -> Result<(), Diagnostic> {
        super::json_schema::to_open_api(&mut keywords);
        for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
            if keywords.shift_remove(exclusive) == Some(true.into())
                && let Some(value) = keywords.shift_remove(bound)
            {
                keywords.insert(exclusive.into(), value);
            }
        }
        for (keyword, value) in keywords {
            match (keyword.as_str(), value) {
                (OPEN_KEY, _) => {}
                ("description", Json::String(description)) => notes.docs = description,
                ("default", default) => notes.default = Some((default, origin)),
                ("items" | "additionalProperties", Json::Object(part)) if part.contains_key(OPEN_KEY) => {
                    notes.markers.each = Some(Box::new(self.part(part, origin)?));
                }
                ("properties", Json::Object(properties)) if properties.contains_key(OPEN_KEY) => {
                    self.lay_over_properties(&mut notes.markers, properties, origin)?;
                }
                (_, value) => self.set_keyword(&mut notes.markers, &keyword, value, origin)?,
            }
        }
        Ok(())
    }

    fn lay_over_properties(
        &self,
        markers: &mut Markers,
        properties: Map<String, Json>,
        origin: Origin,
    ) -> Result<(), Diagnostic> {
        for (name, property) in properties.into_iter().filter(|(name, _)| name != OPEN_KEY) {
            match property {
                Json::Object(part) if part.contains_key(OPEN_KEY) => {
                    markers.at.push((Name { text: name, origin }, self.part(part, origin)?))
                }
                whole => self.set_keyword(markers, "properties", serde_json::json!({ name: whole }), origin)?,
            }
        }
        Ok(())
    }

    fn part(&self, keywords: Map<String, Json>, origin: Origin) -> Result<Markers, Diagnostic> {
        let mut notes = Notes::default();
        self.lay_over(&mut notes, keywords, origin)?;
        let passed = [
            ("description", Some(notes.docs).filter(|docs| !docs.is_empty()).map(Json::from)),
            ("default", notes.default.map(|it| it.0)),
        ];
        for (keyword, value) in passed {
            value.map(|value| self.set_keyword(&mut notes.markers, keyword, value, origin)).transpose()?;
        }
        Ok(notes.markers)
    }
}
