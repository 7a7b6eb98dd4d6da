//! Models `Deserialize` for the types of libraries, and for plain structs and enums.
//!
//! Where it is not certain what JSON decodes to, or whether it does, the value stays that JSON: [`Value::Encoded`].

use serde_json::{Map, Value as Json};

use super::Runtime;
use crate::diagnostics::Code;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::typing::{Env, POINTERS, SETS, Type};
use crate::input::rust::eval::value::{Order, Table, Value};
use crate::input::rust::syntax::{entry, named};
use crate::input::rust::types::{Adt, SerdeDefault, SerdeField, Ty};
use crate::model::Scalar;
use crate::model::declared::{Style, Tagging};

impl Runtime<'_> {
    /// Runs `serde_json::from_value::<ty>(json)`.
    pub fn deserialize(&self, json: &Json, ty: &Type) -> Evaluated<Value> {
        let value = self.decoded(json, ty)?;
        Ok(if self.is_certain(&value)? { Value::ok(value) } else { Value::Unchecked(value.into()) })
    }

    /// Runs a `#[serde(default)]` for a field or a struct of the type `ty`.
    pub fn serde_default(&self, default: &SerdeDefault, ty: &Type, env: &Env) -> Evaluated<Value> {
        match default {
            SerdeDefault::Function(path) => {
                self.interpreter.call_expr(&syn::Expr::Path(path.clone()), Vec::new(), ty, env)
            }
            SerdeDefault::Default | SerdeDefault::None => self.default_of(ty),
        }
    }

    /// Returns the value that `json` decodes to, if it does.
    pub(super) fn decoded(&self, json: &Json, ty: &Type) -> Evaluated<Value> {
        let _depth = self.resolver.budget.descend()?;
        let value = match self.resolver.schemars_name(ty) {
            Some(name) => self.decoded_schema(json, ty, name)?,
            None if ty.def().is_none() => self.decoded_library_type(json, ty)?,
            None => match self.decoded_item(json, ty) {
                Ok(Some(value)) if self.is_certain(&value)? => Some(value),
                Err(error) if error.is(Code::RustLimit) => return Err(error),
                _ => None,
            },
        };
        Ok(value.unwrap_or_else(|| Value::Encoded(json.clone().into())))
    }

    fn decoded_library_type(&self, json: &Json, ty: &Type) -> Evaluated<Option<Value>> {
        let has_text_keys = ty.argument(0).name() == "String";
        Ok(Some(match (ty.name(), json) {
            ("Json", _)
            | ("schemars::Schema", Json::Object(_) | Json::Bool(_))
            | ("JsonMap", Json::Object(_))
            | ("String", Json::String(_))
            | ("bool", Json::Bool(_)) => Value::of_json(json),
            ("Option", Json::Null) => Value::None,
            ("Option", _) => Some(self.decoded(json, &ty.argument(0))?).into(),
            ("f64", _) => return Ok(json.as_f64().map(Value::F64)),
            (name, Json::Number(number)) if let Some(integer) = IntegerType::named(name) => {
                return Ok(number.as_i128().and_then(|value| integer.holding(value)).map(Value::Int));
            }
            _ if ty.is_any(&POINTERS) => self.decoded(json, &ty.argument(0))?,
            ("Vec", Json::Array(items)) => {
                items.iter().map(|item| self.decoded(item, &ty.argument(0))).collect::<Evaluated<Vec<_>>>()?.into()
            }
            ("BTreeSet" | "HashSet", Json::Array(items)) if has_text_keys && items.iter().all(Json::is_string) => {
                self.decoded_table(ty, items.iter().map(|item| Ok((Value::of_json(item), Value::unit()))))?
            }
            ("BTreeMap" | "HashMap", Json::Object(members)) if has_text_keys => {
                let entry =
                    |(key, value): (&String, _)| Ok((key.as_str().into(), self.decoded(value, &ty.argument(1))?));
                self.decoded_table(ty, members.iter().map(entry))?
            }
            _ => return Ok(None),
        }))
    }

    fn decoded_table(&self, ty: &Type, entries: impl Iterator<Item = Evaluated<(Value, Value)>>) -> Evaluated<Value> {
        let order = if ty.is_any(&["HashMap", "HashSet"]) { Order::Hashed } else { Order::Decoded };
        let mut table = Table { is_set: ty.is_any(&SETS), ..Table::new(order) };
        for entry in entries {
            let (key, value) = entry?;
            self.insert(&mut table, key, value)?;
        }
        Ok(table.into())
    }

    fn decoded_item(&self, json: &Json, ty: &Type) -> Evaluated<Option<Value>> {
        let (adt, env) = self.resolver.definition(ty)?;
        let wrapped = |variant: usize| {
            let content = self.decoded(json, &self.resolver.field_types(ty, variant)?[0])?;
            Ok(Some(Value::record(ty.clone(), variant, vec![content])))
        };
        if ty.def().and_then(|def| self.resolver.types.core_wire_type(def)) == Some(Ty::Scalar(Scalar::IntOrString)) {
            return wrapped(json.is_string().into());
        }
        let is_derived =
            adt.derives_any(&["Deserialize"]) && adt.deserialized_from.is_none() && adt.constants.is_empty();
        if !is_derived || !adt.variants.iter().flat_map(|variant| &variant.fields).all(is_plain) {
            return Ok(None);
        }
        match (&adt.tagging, &adt.variants[..], json) {
            (Some(Tagging::External), variants, Json::String(name)) => {
                let index = variants.iter().position(|variant| variant.names.wire == *name && !variant.is_skipped);
                let index =
                    index.filter(|index| variants[*index].style == Style::Unit && !variants[*index].is_untagged);
                Ok(index.map(|index| Value::record(ty.clone(), index, Vec::new())))
            }
            (None, [only], _) if only.style == Style::Newtype && only.fields.len() == 1 && !json.is_array() => {
                wrapped(0)
            }
            (None, [only], Json::Object(members)) if only.style == Style::Named => {
                self.decoded_struct(members, ty, &adt, &env)
            }
            _ => Ok(None),
        }
    }

    fn decoded_struct(&self, members: &Map<String, Json>, ty: &Type, adt: &Adt, env: &Env) -> Evaluated<Option<Value>> {
        let fields = &adt.variants[0].fields;
        // Another key may be an alias, or be denied.
        if !members.keys().all(|key| fields.iter().any(|field| field.names.wire == *key)) {
            return Ok(None);
        }
        let has_default = !matches!(adt.default, SerdeDefault::None);
        let of_struct = has_default.then(|| self.serde_default(&adt.default, ty, env)).transpose()?;
        let mut values = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let ty = self.resolver.resolve(&field.ty, env);
            values.push(match (members.get(&field.names.wire), &field.default, &of_struct) {
                (Some(json), ..) => self.decoded(json, &ty)?,
                (None, SerdeDefault::None, Some(whole)) => whole.child(index)?,
                (None, SerdeDefault::None, None) if ty.name() == "Option" => Value::None,
                (None, SerdeDefault::None, None) => return Ok(None),
                (None, own, _) => self.serde_default(own, &ty, env)?,
            });
        }
        Ok(Some(Value::record(ty.clone(), 0, values)))
    }

    fn is_certain(&self, value: &Value) -> Evaluated<bool> {
        let _depth = self.resolver.budget.descend()?;
        let all = |parts: &mut dyn Iterator<Item = &Value>| {
            parts.map(|part| self.is_certain(part)).try_fold(true, |so_far, is_certain| Ok(so_far && is_certain?))
        };
        match value {
            Value::Encoded(_) | Value::Unknown(_) => Ok(false),
            Value::Some(inner) => self.is_certain(inner),
            Value::List(items) => all(&mut items.iter()),
            Value::Record(record) => all(&mut record.fields.iter()),
            Value::Table(table) => all(&mut table.entries.iter().map(|(_, value)| value)),
            _ => Ok(true),
        }
    }
}

/// Returns whether a field is read from one key, by the `Deserialize` of its type.
fn is_plain(field: &SerdeField) -> bool {
    // The keys of schemars stand in for serde's in what is known of the field.
    let is_overridden = ["default", "rename"].iter().any(|key| entry(&field.attrs, "schemars", key).is_some());
    let has_inline_default = named(&field.attrs, "serde_inline_default").next().is_some();
    !(field.is_flattened || field.is_skipped || field.has_deserialize_with || is_overridden || has_inline_default)
}
