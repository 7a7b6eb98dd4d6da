//! Evaluates the values that serde fills in for missing fields.

use crdsmith_schemas::Keyword;
use serde_json::Value as Json;

use super::item_source::ItemSource;
use super::reporter::Reporter;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::DefaultValue;
use crate::input::rust::syntax::{entry, named};
use crate::input::rust::types::{Adt, SerdeDefault, SerdeField};
use crate::model::declared::{Field, Missing};

/// Evaluates the defaults of the fields of one struct or variant.
pub struct SerdeDefaults<'s> {
    source: &'s ItemSource<'s>,
    /// The value of `#[serde(default)]` on the struct, which is evaluated once for all its fields.
    of_struct: Option<Result<DefaultValue, Diagnostic>>,
}

impl<'s> SerdeDefaults<'s> {
    pub fn new(source: &'s ItemSource<'s>) -> Self {
        Self { source, of_struct: None }
    }

    /// Gives `declared` the default of `field`, which is at `index`, if serde has one.
    pub fn apply(&mut self, declared: &mut Field, field: &SerdeField, index: usize, reporter: &Reporter<'_>) {
        if !has_default(self.source.adt, field) {
            return;
        }
        let is_needed = !reporter.site().is_outside_schema();
        let default = if is_needed { self.evaluate(field, index) } else { Ok(Json::Null) };
        let files = &self.source.types.program.files;
        let origin = entry(&field.attrs, "serde", "default").map_or(declared.origin, |key| files.value_origin(&key));
        declared.markers.constraints.origins.insert(Keyword::Default.name(), origin);
        declared.missing = match default {
            Ok(Json::Null) => Missing::Unset,
            Ok(default) => Missing::Default(without_null_members(default)),
            Err(error) => {
                let help =
                    "write the value beside serde's: `#[crd(default = ..)]`, or `#[crd(default = null)]` for none";
                reporter.report_default(error.needed_at(origin, "it is needed for this default").help(help));
                Missing::Unset
            }
        };
    }

    /// Returns the default as serde serializes it; null if `skip_serializing_if` leaves it out.
    fn evaluate(&mut self, field: &SerdeField, index: usize) -> Result<Json, Diagnostic> {
        let (values, adt) = (self.source.values(), self.source.adt);
        let evaluation = values.evaluation();
        let value = match (&field.default, named(&field.attrs, "serde_inline_default").next()) {
            (_, Some(inline)) => evaluation.inline_default(&values.files().parsed(inline.parse_args())?, field)?,
            (SerdeDefault::None, None) => {
                self.of_struct.get_or_insert_with(|| evaluation.default(&adt.default, None)).clone()?.field(index)?
            }
            (own, None) => evaluation.default(own, Some(field))?,
        };
        Ok(evaluation.serialize_field(field, &value)?.unwrap_or_default())
    }
}

/// Returns whether serde fills in a default if the field is missing.
pub fn has_default(adt: &Adt, field: &SerdeField) -> bool {
    !matches!((&field.default, &adt.default), (SerdeDefault::None, SerdeDefault::None))
        || named(&field.attrs, "serde_inline_default").next().is_some()
}

fn without_null_members(json: Json) -> Json {
    match json {
        Json::Object(members) => members
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_null_members(value)))
            .collect(),
        Json::Array(items) => items.into_iter().map(without_null_members).collect(),
        other => other,
    }
}
