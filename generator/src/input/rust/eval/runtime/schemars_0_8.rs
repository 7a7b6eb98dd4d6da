//! Converts between JSON and the structs in which schemars 0.8 holds a schema.
//!
//! In a derived schema, a field that the code has not set is [`Value::Derived`], and `reference` holds the marker.

use crdsmith_schemas::Keyword;
use serde_json::{Map, Value as Json, json};

use super::derived_schema::{ALSO_REQUIRED_KEY, neutral_value};
use super::{Purpose, Runtime};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::{OPEN_KEY, Record, SPLICE_KEY, Value};
use crate::input::rust::syntax::name_of;

/// How many levels of `items` and `additionalProperties` can be reached in a derived schema.
const DERIVED_LEVELS: u64 = 2;
/// Counts the levels while a derived schema is being built.
const LEVEL_KEY: &str = "$crdsmith:level";
const REFERENCE: &str = "$ref";

impl Runtime<'_> {
    /// Decodes a value of the stand-in `name`; `None` if the JSON does not have its form.
    pub(super) fn decoded_schema(&self, json: &Json, ty: &Type, name: &str) -> Evaluated<Option<Value>> {
        let (adt, _) = self.resolver.definition(ty)?;
        let variant = match (name, json) {
            ("SchemaObject", Json::Object(node)) => return self.decoded_object(node, ty).map(Some),
            ("InstanceType", _) => {
                let variant = adt.variants.iter().position(|variant| *json == variant.names.wire);
                return Ok(variant.map(|variant| Value::record(ty.clone(), variant, Vec::new())));
            }
            ("Schema", Json::Object(_)) | ("SingleOrVec", Json::Array(_)) => 1,
            ("Schema" | "SingleOrVec" | "RootSchema", _) => 0,
            _ => return Ok(None),
        };
        let content = self.decoded(json, &self.resolver.field_types(ty, variant)?[0])?;
        Ok(Some(Value::record(ty.clone(), variant, vec![content])))
    }

    fn decoded_object(&self, node: &Map<String, Json>, ty: &Type) -> Evaluated<Value> {
        let mut rest = node.clone();
        let marker = [SPLICE_KEY, OPEN_KEY].into_iter().find_map(|key| Some(json!({key: rest.shift_remove(key)?})));
        let level = rest.shift_remove(LEVEL_KEY).and_then(|level| level.as_u64()).unwrap_or(0);
        if marker.is_some() && level < DERIVED_LEVELS {
            for keyword in [Keyword::Items, Keyword::AdditionalProperties] {
                rest.entry(keyword.name()).or_insert(json!({OPEN_KEY: true, LEVEL_KEY: level + 1}));
            }
        }
        self.decoded_fields(&mut rest, ty, marker.as_ref())
    }

    /// Takes the keywords of one struct out of `node`. `marker` is that of a derived schema.
    fn decoded_fields(&self, node: &mut Map<String, Json>, ty: &Type, marker: Option<&Json>) -> Evaluated<Value> {
        let (adt, env) = self.resolver.definition(ty)?;
        let splice = marker.and_then(|marker| marker[SPLICE_KEY].as_u64());
        let mut values = Vec::new();
        for field in &adt.variants[0].fields {
            let (key, ty) = (field.names.wire.as_str(), self.resolver.resolve(&field.ty, &env));
            let written = if key == "extensions" { Some(std::mem::take(node).into()) } else { node.shift_remove(key) };
            values.push(match (written, marker) {
                _ if field.is_flattened && ty.name() == "Option" => {
                    let count = node.len();
                    let group = self.decoded_fields(node, ty.argument(0).pointee(), marker)?;
                    (marker.is_some() || node.len() < count).then_some(group).into()
                }
                (written, Some(_)) if ["extensions", "properties", "required"].contains(&key) => {
                    self.open_table(written, &ty, key == "extensions")?
                }
                (Some(json), _) => self.decoded(&json, &ty)?,
                (None, None) => self.default_of(&ty)?,
                (None, Some(marker)) if key == REFERENCE => Value::Encoded(marker.clone().into()),
                (None, Some(_)) => match splice.filter(|_| key == Keyword::Enum.name()) {
                    Some(index)
                        if let Some(names) =
                            self.derived_list(index as usize, Keyword::Enum).filter(|it| !it.is_empty()) =>
                    {
                        Some(Value::of_json(&names.into())).into()
                    }
                    _ => Value::Derived,
                },
            });
        }
        Ok(Value::record(ty.clone(), 0, values))
    }

    fn open_table(&self, mut written: Option<Json>, ty: &Type, holds_keywords: bool) -> Evaluated<Value> {
        if let Some(Json::Object(members)) = &mut written {
            members.shift_remove(OPEN_KEY);
        }
        let mut value = written.map_or_else(|| self.default_of(ty), |json| self.decoded(&json, ty))?;
        let table = value.table_mut()?;
        if !table.is_set {
            self.insert(table, OPEN_KEY.into(), holds_keywords.into())?;
        }
        table.is_open = true;
        Ok(value)
    }

    pub(super) fn serialize_schema_object(&self, record: &Record, purpose: Purpose) -> Evaluated<Json> {
        let marker = record.fields.iter().find_map(|field| match field {
            Value::Encoded(marker) if marker.get(SPLICE_KEY).or(marker.get(OPEN_KEY)).is_some() => marker.as_object(),
            _ => None,
        });
        let mut node = marker.cloned().unwrap_or_default();
        self.serialize_keywords(record, marker.is_some(), &mut node, purpose)?;
        Ok(node.into())
    }

    fn serialize_keywords(
        &self,
        record: &Record,
        is_derived: bool,
        node: &mut Map<String, Json>,
        purpose: Purpose,
    ) -> Evaluated<()> {
        let (adt, _) = self.resolver.definition(&record.ty)?;
        for (field, value) in adt.variants[0].fields.iter().zip(&record.fields) {
            let key = field.names.wire.as_str();
            let (key, json) = match value {
                Value::Derived if is_derived => continue,
                Value::Encoded(_) if key == REFERENCE => continue,
                Value::Some(group)
                    if field.is_flattened
                        && let Value::Record(group) = &**group =>
                {
                    self.serialize_keywords(group, is_derived, node, purpose)?;
                    continue;
                }
                Value::Table(extensions) if field.is_flattened => {
                    for (key, value) in extensions.entries.iter().filter(|(key, _)| key.text() != Ok(OPEN_KEY)) {
                        node.insert(key.text()?.to_owned(), self.serialize(value, purpose)?);
                    }
                    continue;
                }
                Value::None if is_derived => match key {
                    "metadata" => (Keyword::Description.name(), "".into()),
                    "type" | "object" | "array" => {
                        let syn::Member::Named(name) = &field.member else { continue };
                        return Err(cannot(format_args!("the removal of `{}` from a derived schema", name_of(name))));
                    }
                    _ if let Some(neutral) = neutral_value(key) => (key, neutral),
                    _ => continue,
                },
                Value::Table(required) if required.is_set && is_derived => {
                    match (required.is_open, required.entries.len()) {
                        (true, 0) => continue,
                        (true, _) => (ALSO_REQUIRED_KEY, self.serialize(value, purpose)?),
                        (false, _) => (key, self.serialize(value, purpose)?),
                    }
                }
                Value::None | Value::Bool(false) => continue,
                Value::List(_) | Value::Table(_) if value.length() == 0 => continue,
                _ => (key, self.serialize(value, purpose)?),
            };
            let is_untouched = json.as_object().is_some_and(|part| part.len() == 1 && part.contains_key(OPEN_KEY));
            if !is_untouched {
                node.insert(key.to_owned(), json);
            }
        }
        Ok(())
    }
}
