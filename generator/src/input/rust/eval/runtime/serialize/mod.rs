//! Serializes values to JSON, as serde does.

mod adapters;

use base64::Engine;
use serde_json::{Map, Number, Value as Json, json};

use self::adapters::unknown_adapter;
use super::Runtime;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::eval::error::{Evaluated, cannot, hash_order};
use crate::input::rust::eval::typing::{Env, Type};
use crate::input::rust::eval::value::{Order, Record, Table, Value};
use crate::input::rust::syntax::entries;
use crate::input::rust::types::{Adapter, Adt, Direction, SerdeField, SerdeVariant, Ty};
use crate::model::Scalar;
use crate::model::declared::{Style, Tagging};

/// Who looks at the JSON.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Purpose {
    /// It goes into a CRD, where any JSON will do that decodes to the value. So a hash set is sorted.
    Crd,
    /// The program gets it as a `serde_json::Value`.
    Program,
    /// The program gets it as text.
    Text,
}

impl Purpose {
    /// Returns the value of a serializer that writes for this purpose.
    fn serializer(self) -> Value {
        (self as usize).into()
    }

    pub fn of_serializer(serializer: &Value) -> Evaluated<Self> {
        let purpose = [Self::Crd, Self::Program, Self::Text].get(serializer.index()?).copied();
        purpose.ok_or_else(|| serializer.is_not("a serializer"))
    }
}

impl Runtime<'_> {
    pub fn serialize(&self, value: &Value, purpose: Purpose) -> Evaluated<Json> {
        let _depth = self.resolver.budget.descend()?;
        self.charge(value.length() / 64)?;
        let all = |items: &[Value]| items.iter().map(|item| self.serialize(item, purpose)).collect::<Evaluated<Json>>();
        Ok(match value {
            Value::Null | Value::None => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Int(integer) => {
                Number::from_i128(integer.value).ok_or_else(|| cannot("a number beyond 64 bits"))?.into()
            }
            Value::F32(_) | Value::F64(_) if purpose == Purpose::Crd && !value.float()?.is_finite() => {
                return Err(cannot("a number that is not finite"));
            }
            // As text, an `f32` has only the digits that tell it from its neighbours.
            Value::F32(float) if purpose != Purpose::Program => float.to_string().parse::<f64>().ok().into(),
            Value::F32(_) | Value::F64(_) => value.float()?.into(),
            Value::Char(character) => character.to_string().into(),
            Value::Text(_) | Value::Path(_) => value.text()?.into(),
            Value::Printed(text) => (**text).into(),
            Value::Ip(address) => address.to_string().into(),
            Value::Encoded(json) if purpose == Purpose::Crd => (**json).clone(),
            Value::Duration(duration) => json!({"secs": duration.as_secs(), "nanos": duration.subsec_nanos()}),
            Value::Some(inner) => self.serialize(inner, purpose)?,
            Value::Ok(inner) => json!({"Ok": self.serialize(inner, purpose)?}),
            Value::Err(inner) => json!({"Err": self.serialize(inner, purpose)?}),
            Value::Tuple(parts) if parts.is_empty() => Json::Null,
            Value::Tuple(items) | Value::List(items) => all(items)?,
            Value::Table(table) => self.serialize_table(table, purpose)?,
            Value::Record(record) => self.serialize_record(record, value, purpose)?,
            Value::Mutable(place) => self.serialize(&place.read()?, purpose)?,
            other => return Err(other.is_not("JSON")),
        })
    }

    fn serialize_table(&self, table: &Table, purpose: Purpose) -> Evaluated<Json> {
        let shows_order = match purpose {
            Purpose::Crd => false,
            Purpose::Program => table.is_set,
            Purpose::Text => true,
        };
        if shows_order && table.order == Order::Hashed && table.entries.len() > 1 {
            return Err(hash_order());
        }
        let is_as_written =
            purpose == Purpose::Crd || table.is_open || purpose == Purpose::Program && table.order == Order::Json;
        let indices = if is_as_written { (0..table.entries.len()).collect() } else { self.iteration_order(table)? };
        let entries = indices.into_iter().map(|index| &table.entries[index]);
        if table.is_set {
            let items = entries.map(|(item, _)| self.serialize(item, purpose));
            let mut items = items.collect::<Evaluated<Vec<_>>>()?;
            if table.order == Order::Hashed {
                items.sort_by_cached_key(|item| (item.as_i64(), item.as_str().map(str::to_owned), item.to_string()));
            }
            return Ok(items.into());
        }
        let mut members = Map::new();
        for (key, value) in entries {
            members.insert(key_of(self.serialize(key, purpose)?)?, self.serialize(value, purpose)?);
        }
        if table.order == Order::Hashed
            || purpose == Purpose::Crd && !matches!(table.order, Order::Json | Order::Decoded)
        {
            members.sort_keys();
        }
        Ok(members.into())
    }

    fn serialize_record(&self, record: &Record, value: &Value, purpose: Purpose) -> Evaluated<Json> {
        let ty = &record.ty;
        if self.resolver.schemars_name(ty) == Some("SchemaObject") {
            return self.serialize_schema_object(record, purpose);
        }
        let (adt, env) = self.resolver.definition(ty)?;
        if adt.derives_any(&["Serialize_repr"]) {
            let number = Number::from_i128(self.discriminant(ty, record.variant)?);
            return Ok(number.ok_or_else(|| cannot("a number beyond 64 bits"))?.into());
        }
        if adt.derives_any(&["SerializeDisplay"]) {
            return self.display(value, ty).map(Json::from);
        }
        if !adt.derives_any(&["Serialize"])
            && let Some(written) =
                self.call_impl("Serialize", "serialize", ty, &[value.clone(), purpose.serializer()])?
        {
            return self.serialize_written(&written, purpose);
        }
        if let Some(target) = &adt.serialized_into {
            let converted = self.convert(self.clone_value(value, ty)?, ty, &self.resolver.resolve(target, &env))?;
            return self.serialize(&converted, purpose);
        }
        if ty.def().and_then(|def| self.resolver.types.core_wire_type(def)) == Some(Ty::Scalar(Scalar::Bytes)) {
            let bytes =
                value.child(0)?.items()?.iter().map(|byte| Ok(byte.index()? as u8)).collect::<Evaluated<Vec<_>>>()?;
            return Ok(base64::engine::general_purpose::STANDARD.encode(bytes).into());
        }
        let variant = &adt.variants[record.variant];
        let options = entries(&variant.attrs, "serde").unwrap_or_default();
        if let Some(option) =
            options.iter().find(|it| ["with", "serialize_with", "skip", "skip_serializing"].contains(&&*it.key))
        {
            return Err(cannot(format_args!("a variant with `{}`", option.key)));
        }
        let content = self.serialize_fields(&adt, variant, &record.fields, &env, purpose)?;
        let name = if purpose == Purpose::Crd { &variant.names.wire } else { &variant.names.serialized };
        match &adt.tagging {
            None => adt.constants.iter().rev().try_fold(content, |content, (key, value)| tagged(key, value, content)),
            Some(Tagging::Untagged) => Ok(content),
            Some(_) if variant.is_untagged => Ok(content),
            Some(Tagging::External) if variant.style == Style::Unit => Ok(name.as_str().into()),
            Some(Tagging::External) => Ok(json!({ name: content })),
            Some(Tagging::Adjacent { tag, content: key }) if variant.style != Style::Unit => {
                Ok(json!({ tag: name, key: content }))
            }
            Some(Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }) => tagged(tag, name, content),
        }
    }

    fn serialize_fields(
        &self,
        adt: &Adt,
        variant: &SerdeVariant,
        values: &[Value],
        env: &Env,
        purpose: Purpose,
    ) -> Evaluated<Json> {
        // A schema has no property for a field that is only written.
        let drops_unread = purpose == Purpose::Crd || adt.is_transparent;
        let mut members = Map::new();
        for (field, value) in variant.fields.iter().zip(values) {
            if field.skips_serializing || field.is_skipped && drops_unread {
                continue;
            }
            let name = if purpose == Purpose::Crd { &field.names.wire } else { &field.names.serialized };
            match self.serialize_field(field, value, env, purpose)? {
                Some(json) if !field.is_flattened => drop(members.insert(name.clone(), json)),
                Some(Json::Object(flattened)) => members.extend(flattened),
                Some(Json::String(unit_variant)) => drop(members.insert(unit_variant, Json::Null)),
                Some(Json::Null) | None => {}
                Some(_) => return Err(fails_to_serialize()),
            }
        }
        Ok(match variant.style {
            Style::Named => members.into(),
            Style::Tuple => members.into_values().collect(),
            Style::Newtype | Style::Unit => members.into_values().next().unwrap_or_default(),
        })
    }

    /// Serializes the value of a field; `None` if `skip_serializing_if` leaves the value out.
    pub fn serialize_field(
        &self,
        field: &SerdeField,
        value: &Value,
        env: &Env,
        purpose: Purpose,
    ) -> Evaluated<Option<Json>> {
        let ty = || self.resolver.resolve(&field.ty, env);
        let call = |path: &syn::ExprPath, more: Option<(Value, Type)>, result: Type| {
            let arguments = [(value.clone(), ty().inside("&"))].into_iter().chain(more).collect();
            self.interpreter.call_expr(&syn::Expr::Path(path.clone()), arguments, &result, env)
        };
        let is_skipped = match (&field.skip_if, value) {
            (None, _) => false,
            // Core types have hundreds of these, so they take a short cut.
            (Some(path), Value::None | Value::Some(_)) if is_option_is_none(&path.path) => matches!(value, Value::None),
            (Some(path), _) => call(path, None, Type::named("bool"))?.boolean()?,
        };
        if is_skipped {
            return Ok(None);
        }
        let json = match (self.resolver.types.adapter(field, Direction::Write, &env.scope()), &field.serialize_with) {
            (Some(Ok(adapter)), _) if !matches!(adapter, Adapter::Converted(_)) => {
                self.adapt(&adapter, value, &ty(), purpose)
            }
            (_, Some(writer)) => call(writer, Some((purpose.serializer(), Type::named("Serializer"))), Type::hole())
                .and_then(|written| self.serialize_written(&written, purpose)),
            (Some(_), None) => Err(unknown_adapter()),
            (None, None) => self.serialize(value, purpose),
        };
        match json {
            // However `None` is written, a CRD can leave it out.
            Err(error) if matches!(value, Value::None) && purpose == Purpose::Crd && !error.is(Code::RustLimit) => {
                Ok(None)
            }
            json => json.map(Some),
        }
    }

    /// Returns the JSON in the `Result` of a hand-written `serialize` function.
    fn serialize_written(&self, result: &Value, purpose: Purpose) -> Evaluated<Json> {
        let purpose = if purpose == Purpose::Text { Purpose::Program } else { purpose };
        self.serialize(&result.optional()?.ok_or_else(fails_to_serialize)?, purpose)
    }
}

fn is_option_is_none(path: &syn::Path) -> bool {
    path.segments.iter().map(|segment| &segment.ident).eq(["Option", "is_none"])
}

fn fails_to_serialize() -> Diagnostic {
    cannot("a value that fails to serialize")
}

fn key_of(json: Json) -> Evaluated<String> {
    match json {
        Json::String(key) => Ok(key),
        Json::Number(_) | Json::Bool(_) => Ok(json.to_string()),
        _ => Err(cannot("a map whose keys are not strings")),
    }
}

fn tagged(tag: &str, name: &str, content: Json) -> Evaluated<Json> {
    let members = match content {
        Json::Object(members) => members,
        Json::Null => Map::new(),
        _ => return Err(fails_to_serialize()),
    };
    Ok(std::iter::once((tag.to_owned(), name.into())).chain(members).collect())
}
