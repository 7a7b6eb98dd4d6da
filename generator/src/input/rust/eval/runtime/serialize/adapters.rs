//! Serializes values through the adapters of serde_with and of other libraries.

use serde_json::{Map, Value as Json};

use super::{Purpose, key_of};
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::runtime::Runtime;
use crate::input::rust::eval::typing::{MAPS, Type};
use crate::input::rust::eval::value::Value;
use crate::input::rust::types::Adapter;

impl Runtime<'_> {
    /// Serializes a value of the type `ty`.
    pub(super) fn adapt(&self, adapter: &Adapter, value: &Value, ty: &Type, purpose: Purpose) -> Evaluated<Json> {
        let ty = ty.pointee();
        Ok(match (adapter, value) {
            (Adapter::Same, _) | (Adapter::Unwrapped, Value::Some(_)) => self.serialize(value, purpose)?,
            (Adapter::DefaultOnNull(inner) | Adapter::PickFirst(inner, _), _) => {
                self.adapt(inner, value, ty, purpose)?
            }
            (Adapter::NoneAsEmptyString, Value::None) => "".into(),
            (Adapter::Option(_) | Adapter::Humantime | Adapter::Unwrapped, Value::None) => Json::Null,
            (Adapter::Option(adapter), Value::Some(inner)) => self.adapt(adapter, inner, &ty.argument(0), purpose)?,
            (Adapter::NoneAsEmptyString, Value::Some(inner)) => self.display(inner, &ty.argument(0))?.into(),
            (Adapter::Humantime, Value::Some(inner)) => self.adapt(adapter, inner, ty, purpose)?,
            (Adapter::Humantime, Value::Duration(duration)) => humantime::format_duration(*duration).to_string().into(),
            // The value was parsed from this text, and the adapter parses it again.
            (Adapter::Display, Value::Encoded(text)) if text.is_string() && ty.def().is_none() => (**text).clone(),
            (Adapter::Display, _) => self.display(value, ty)?.into(),
            (Adapter::Items(_, adapter), _) if !ty.is_any(&MAPS) || value.length() == 0 => {
                let items = self.items(value)?.in_order()?;
                items
                    .iter()
                    .map(|item| self.adapt(adapter, item, &ty.argument(0), purpose))
                    .collect::<Evaluated<_>>()?
            }
            (Adapter::Entries(of_key, of_value), _) => {
                let pair = if ty.is_any(&MAPS) { ty.clone() } else { ty.argument(0) };
                let mut members = Map::new();
                for entry in self.items(value)?.values {
                    let key = key_of(self.adapt(of_key, &entry.child(0)?, &pair.argument(0), purpose)?)?;
                    members.insert(key, self.adapt(of_value, &entry.child(1)?, &pair.argument(1), purpose)?);
                }
                members.sort_keys();
                members.into()
            }
            _ => return Err(unknown_adapter()),
        })
    }
}

pub(super) fn unknown_adapter() -> Diagnostic {
    cannot("a value under this adapter")
}
