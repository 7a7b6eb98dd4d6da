//! A value as serde writes it.

use quote::ToTokens;
use serde_json::{Map, Number, Value as Json, json};

use super::value::{Entries, Pending, Record};
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::syntax::{named, path_text};
use crate::input::rust::types::{Field, Reach, Scope, Ty, Variant};
use crate::model::Scalar;
use crate::model::declared::{Sequence, Style, Tagging};

impl Evaluation<'_> {
    pub fn serialize(&mut self, value: Value, ty: &Ty) -> Outcome<Json> {
        let _depth = self.descend()?;
        let ty = ty.held();
        let part = |index: usize| ty.parts().get(index).map_or(Ty::Unknown, |&part| part.clone());
        Ok(match self.settle(value, ty)?.plain() {
            Value::Null => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Int(integer) => Number::from_i128(*integer).ok_or_else(|| cannot("a number beyond 64 bits"))?.into(),
            Value::Float(float) => {
                Number::from_f64(*float).ok_or_else(|| cannot("a number that is not finite"))?.into()
            }
            text @ Value::Text(_) => self.display(text)?.into(),
            Value::Duration(duration) => json!({"secs": duration.as_secs(), "nanos": duration.subsec_nanos()}),
            Value::Some(inner) => {
                self.serialize((**inner).clone(), &if let Ty::Option(_) = ty { part(0) } else { Ty::Unknown })?
            }
            list @ Value::List(_) => {
                let item_type = |index| if let Ty::Tuple(_) = ty { part(index) } else { part(0) };
                let items = self
                    .items(list)?
                    .into_iter()
                    .enumerate()
                    .map(|(index, item)| self.serialize(item, &item_type(index)));
                let mut items = items.collect::<Outcome<Vec<_>>>()?;
                if let Ty::Sequence(Sequence::Set, _) = ty {
                    items
                        .sort_by_cached_key(|item| (item.as_i64(), item.as_str().map(str::to_owned), item.to_string()));
                    items.dedup();
                }
                items.into()
            }
            Value::Map(entries) => self.serialize_map(entries, ty)?,
            Value::Record(record) => self.serialize_record(record, ty)?,
            Value::Pending(pending) if let Pending::Parse(text) = &**pending => text.as_str().into(),
            _ if let Ty::Unreadable(error) = ty => return Err(error.clone()),
            other => return Err(cannot(format_args!("{} as JSON", other.noun()))),
        })
    }

    fn serialize_map(&mut self, entries: &Entries, ty: &Ty) -> Outcome<Json> {
        let (key_type, value_type) =
            if let Ty::Map(key, value) = ty { (&**key, &**value) } else { (&Ty::Unknown, &Ty::AnyValue) };
        let (mut members, entries) = (Map::new(), entries.borrow().clone());
        for (key, value) in entries {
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

    fn serialize_record(&mut self, record: &std::rc::Rc<Record>, declared: &Ty) -> Outcome<Json> {
        // The declared type knows the generic arguments that the expression left to inference.
        let is_same = matches!((&record.ty, declared), (Ty::Adt(own, _), Ty::Adt(other, _)) if own == other);
        let ty = if is_same { declared } else { &record.ty };
        let ((adt, scope), value) = (self.types.open(ty)?, Value::Record(record.clone()));
        if adt.derives_any(&["Serialize_repr"]) {
            let number = self.discriminant(ty, record.variant)?;
            return self.serialize(Value::Int(number), &Ty::Unknown);
        }
        if adt.derives_any(&["SerializeDisplay"]) {
            return self.display(&value).map(Json::from);
        }
        if !adt.derives_any(&["Serialize"])
            && let Some((def, scope)) = self.types.trait_member(ty, "Serialize", "serialize", Reach::Crate)
        {
            let written = self.call_item(&def, &scope, &[], vec![value, Value::Handle])?;
            return self.written(written);
        }
        if let Some(written_as) = &adt.written_as {
            let target = self.types.resolve(written_as, &scope);
            let converted = self.convert(value, &target)?;
            return self.serialize(converted, &target);
        }
        let (variant, fields) = (&adt.variants[record.variant], record.fields.borrow().clone());
        let content = self.serialize_fields(variant, fields, &scope)?;
        if matches!(ty, Ty::Adt(def, _) if self.types.core_leaf(def) == Some(Ty::Scalar(Scalar::Bytes))) {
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

    fn serialize_fields(&mut self, variant: &Variant, values: Vec<Value>, scope: &Scope) -> Outcome<Json> {
        let mut members = Map::new();
        for (field, value) in
            variant.fields.iter().zip(values).filter(|(field, _)| !field.is_skipped && !field.is_never_written)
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

    /// `None` if `skip_serializing_if` leaves the value out.
    pub fn serialize_field(&mut self, field: &Field, value: Value, scope: &Scope) -> Outcome<Option<Json>> {
        let ty = self.types.resolve(&field.ty, scope);
        let value = self.settle(value, &ty)?;
        let function = |path: &syn::ExprPath| syn::Expr::Path(path.clone());
        if let Some(predicate) = &field.skip_if
            && self.call_expr(&function(predicate), vec![value.clone()], scope)?.boolean()?
        {
            return Ok(None);
        }
        if let Some(adapted) = self.adapt(field, &value)? {
            return Ok(Some(adapted.into()));
        }
        match &field.serialize_with {
            // Every adapter of an option in use writes `None` as null.
            Some(writer) if !matches!(value, Value::Null) => {
                let written = self.call_expr(&function(writer), vec![value, Value::Handle], scope)?;
                self.written(written).map(Some)
            }
            _ => self.serialize(value, &ty).map(Some),
        }
    }

    /// The text that a known adapter of humantime-serde or serde_with writes.
    fn adapt(&mut self, field: &Field, value: &Value) -> Outcome<Option<String>> {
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
            (Value::List(_) | Value::Map(_), Some(_)) if self.items(value)?.is_empty() => Ok(None),
            (_, Some(adapter)) if adapter.contains("DisplayFromStr") => self.display(value).map(Some),
            (_, Some(_)) => Err(cannot("a value under this `serde_as` adapter")),
        }
    }

    /// What a hand-written `serialize` returned.
    fn written(&mut self, result: Value) -> Outcome<Json> {
        match result {
            Value::Ok(written) => self.serialize((*written).clone(), &Ty::Unknown),
            _ => Err(cannot("a value that fails to serialise")),
        }
    }
}

fn tagged(tag: &str, name: &str, content: Json) -> Json {
    let members = if let Json::Object(members) = content { members } else { Map::new() };
    std::iter::once((tag.to_owned(), name.into())).chain(members).collect()
}
