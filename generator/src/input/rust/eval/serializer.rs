//! Serializes values to JSON, as serde does.

use quote::ToTokens;
use serde_json::{Map, Number, Value as Json, json};

use super::budget::StepBudget;
use super::converter::Converter;
use super::error::{Evaluated, cannot};
use super::formatter::TextFormatter;
use super::interpreter::Interpreter;
use super::iteration::items;
use super::operators::discriminant;
use super::value::{MapValue, Pending, Record, Value};
use crate::input::rust::syntax::{named, path_text};
use crate::input::rust::types::{ImplSearch, Scope, SerdeField, SerdeVariant, Ty, Types};
use crate::model::Scalar;
use crate::model::declared::{Sequence, Style, Tagging};

pub struct JsonSerializer<'e> {
    types: &'e Types<'e>,
    budget: &'e StepBudget<'e>,
    interpreter: &'e dyn Interpreter,
    converter: Converter<'e>,
    formatter: TextFormatter<'e>,
}

impl<'e> JsonSerializer<'e> {
    pub fn new(types: &'e Types<'e>, budget: &'e StepBudget<'e>, interpreter: &'e dyn Interpreter) -> Self {
        let converter = Converter::new(types, budget, interpreter);
        Self { types, budget, interpreter, converter, formatter: TextFormatter::new(types, budget, interpreter) }
    }

    /// Serializes a value whose declared type is `ty`.
    pub fn serialize(&self, value: Value, ty: &Ty) -> Evaluated<Json> {
        let _depth = self.budget.descend()?;
        let ty = ty.underlying();
        let part = |index: usize| ty.parts().get(index).map_or(Ty::Unknown, |&part| part.clone());
        Ok(match self.converter.with_type(value, ty)?.without_into() {
            Value::Null => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Int(integer) => Number::from_i128(*integer).ok_or_else(|| cannot("a number beyond 64 bits"))?.into(),
            Value::Float(float) => {
                Number::from_f64(*float).ok_or_else(|| cannot("a number that is not finite"))?.into()
            }
            text @ Value::Text(_) => self.formatter.display(text)?.into(),
            Value::Duration(duration) => json!({"secs": duration.as_secs(), "nanos": duration.subsec_nanos()}),
            Value::Some(inner) => {
                self.serialize((**inner).clone(), &if let Ty::Option(_) = ty { part(0) } else { Ty::Unknown })?
            }
            list @ Value::List(_) => {
                let item_type = |index| if let Ty::Tuple(_) = ty { part(index) } else { part(0) };
                let items = items(list, self.budget)?
                    .into_iter()
                    .enumerate()
                    .map(|(index, item)| self.serialize(item, &item_type(index)));
                let mut items = items.collect::<Evaluated<Vec<_>>>()?;
                if let Ty::Sequence(Sequence::Set, _) = ty {
                    items
                        .sort_by_cached_key(|item| (item.as_i64(), item.as_str().map(str::to_owned), item.to_string()));
                    items.dedup();
                }
                items.into()
            }
            Value::Map(map) => self.serialize_map(map, ty)?,
            Value::Record(record) => self.serialize_record(record, ty)?,
            Value::Pending(pending) if let Pending::Parse(text) = &**pending => text.as_str().into(),
            _ if let Ty::Unreadable(error) = ty => return Err(error.clone()),
            other => return Err(cannot(format_args!("{} as JSON", other.describe()))),
        })
    }

    fn serialize_map(&self, map: &MapValue, ty: &Ty) -> Evaluated<Json> {
        let (key_type, value_type) =
            if let Ty::Map(key, value) = ty { (&**key, &**value) } else { (&Ty::Unknown, &Ty::AnyValue) };
        let mut members = Map::new();
        for (key, value) in map.pairs() {
            let key = match self.serialize(key, key_type)? {
                Json::String(key) => key,
                key @ (Json::Number(_) | Json::Bool(_)) => key.to_string(),
                _ => return Err(cannot("a map whose keys are not strings")),
            };
            members.insert(key, self.serialize(value, value_type)?);
        }
        if let Ty::Map(..) = ty {
            members.sort_keys();
        }
        Ok(members.into())
    }

    fn serialize_record(&self, record: &std::rc::Rc<Record>, declared: &Ty) -> Evaluated<Json> {
        // The declared type knows the generic arguments that the expression left to inference.
        let is_same = matches!((&record.ty, declared), (Ty::Adt(own, _), Ty::Adt(other, _)) if own == other);
        let ty = if is_same { declared } else { &record.ty };
        let ((adt, scope), value) = (self.types.definition(ty)?, Value::Record(record.clone()));
        if adt.derives_any(&["Serialize_repr"]) {
            let number = discriminant(ty, record.variant, self.types, self.interpreter)?;
            return self.serialize(Value::Int(number), &Ty::Unknown);
        }
        if adt.derives_any(&["SerializeDisplay"]) {
            return self.formatter.display(&value).map(Json::from);
        }
        if !adt.derives_any(&["Serialize"])
            && let Some((def, scope)) = self.types.trait_member(ty, "Serialize", "serialize", ImplSearch::WholeCrate)
        {
            let written = self.interpreter.call_item(&def, &scope, &[], vec![value, Value::Handle])?;
            return self.serialize_result(written);
        }
        if let Some(serialized_into) = &adt.serialized_into {
            let target = self.types.resolve(serialized_into, &scope);
            let converted = self.converter.convert(value, &target)?;
            return self.serialize(converted, &target);
        }
        let (variant, fields) = (&adt.variants[record.variant], record.fields.borrow().clone());
        let content = self.serialize_fields(variant, fields, &scope)?;
        if matches!(ty, Ty::Adt(def, _) if self.types.core_wire_type(def) == Some(Ty::Scalar(Scalar::Bytes))) {
            return if content == json!([]) { Ok("".into()) } else { Err(cannot("bytes as base64")) };
        }
        let name = variant.names.wire.as_str();
        Ok(match &adt.tagging {
            None => adt.constants.iter().rev().fold(content, |content, (key, value)| tagged(key, value, content)),
            Some(Tagging::Untagged) => content,
            Some(_) if variant.is_untagged => content,
            Some(Tagging::External) if variant.style == Style::Unit => name.into(),
            Some(Tagging::External) => json!({ name: content }),
            Some(Tagging::Adjacent { tag, content: key }) if variant.style != Style::Unit => {
                json!({ tag: name, key: content })
            }
            Some(Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }) => tagged(tag, name, content),
        })
    }

    fn serialize_fields(&self, variant: &SerdeVariant, values: Vec<Value>, scope: &Scope) -> Evaluated<Json> {
        let mut members = Map::new();
        for (field, value) in
            variant.fields.iter().zip(values).filter(|(field, _)| !field.is_skipped && !field.skips_serializing)
        {
            match self.serialize_field(field, value, scope)? {
                Some(Json::Object(flattened)) if field.is_flattened => members.extend(flattened),
                Some(json) if !field.is_flattened => drop(members.insert(field.names.wire.clone(), json)),
                _ => {}
            }
        }
        Ok(match variant.style {
            Style::Named => members.into(),
            Style::Tuple => members.into_values().collect(),
            Style::Newtype | Style::Unit => members.into_values().next().unwrap_or_default(),
        })
    }

    /// Serializes the value of a field; `None` if `skip_serializing_if` leaves the value out.
    pub fn serialize_field(&self, field: &SerdeField, value: Value, scope: &Scope) -> Evaluated<Option<Json>> {
        let ty = self.types.resolve(&field.ty, scope);
        let value = self.converter.with_type(value, &ty)?;
        let function = |path: &syn::ExprPath| syn::Expr::Path(path.clone());
        if let Some(predicate) = &field.skip_if
            && self.interpreter.call_expr(&function(predicate), vec![value.clone()], scope)?.boolean()?
        {
            return Ok(None);
        }
        if let Some(adapted) = self.adapt(field, &value)? {
            return Ok(Some(adapted.into()));
        }
        match &field.serialize_with {
            // All the common adapters for options serialize `None` as null.
            Some(writer) if !matches!(value, Value::Null) => {
                let written = self.interpreter.call_expr(&function(writer), vec![value, Value::Handle], scope)?;
                self.serialize_result(written).map(Some)
            }
            _ => self.serialize(value, &ty).map(Some),
        }
    }

    /// Returns the text that a known adapter of humantime-serde or serde_with writes.
    fn adapt(&self, field: &SerdeField, value: &Value) -> Evaluated<Option<String>> {
        let value = if let Value::Some(inner) = value { inner } else { value };
        let is_humantime = field
            .serialize_with
            .as_ref()
            .is_some_and(|writer| path_text(&writer.path).starts_with("humantime_serde::"));
        let serde_as = named(&field.attrs, "serde_as").next().map(|attr| attr.to_token_stream().to_string());
        match (value, serde_as) {
            (Value::Duration(duration), _) if is_humantime => {
                Ok(Some(humantime::format_duration(*duration).to_string()))
            }
            (Value::Null, _) | (_, None) => Ok(None),
            (Value::List(_) | Value::Map(_), Some(_)) if items(value, self.budget)?.is_empty() => Ok(None),
            (_, Some(adapter)) if adapter.contains("DisplayFromStr") => self.formatter.display(value).map(Some),
            (_, Some(_)) => Err(cannot("a value under this `serde_as` adapter")),
        }
    }

    /// Serializes the `Result` that a hand-written `serialize` function returned.
    fn serialize_result(&self, result: Value) -> Evaluated<Json> {
        match result {
            Value::Ok(written) => self.serialize((*written).clone(), &Ty::Unknown),
            _ => Err(cannot("a value that fails to serialize")),
        }
    }
}

fn tagged(tag: &str, name: &str, content: Json) -> Json {
    let members = if let Json::Object(members) = content { members } else { Map::new() };
    std::iter::once((tag.to_owned(), name.into())).chain(members).collect()
}
