//! Models `From` and `TryFrom`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use super::{Purpose, Runtime};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::typing::{Head, Item, LISTS, POINTERS, Type};
use crate::input::rust::eval::value::{Table, Value};

impl Runtime<'_> {
    /// Runs `target::from(value)`.
    pub fn convert(&self, value: Value, source: &Type, target: &Type) -> Evaluated<Value> {
        let _depth = self.resolver.budget.descend()?;
        if source == target {
            return Ok(value);
        }
        if let Some(function) = self.conversion(["From", "from", "Into", "into"], source, target)? {
            return self.interpreter.call_item(&function, vec![value]);
        }
        let converted = match target.name() {
            "Error" => Some(Value::Unknown(cannot("the error of a library"))),
            "Option" if source.without_references().name() == "Option" && *source != target.argument(0) => {
                Some(value).filter(|_| source.name() != "&mut")
            }
            "Option" => Some(Some(value).into()),
            "Cell" | "OrderedFloat" => Some(value),
            "Generator" => Some(Value::unit()),
            "&" if source.is_reference() && source.argument(0) == target.argument(0) => Some(value.referent()?),
            _ if target.is_any(&POINTERS) && *source.pointee() == target.argument(0) => Some(value),
            _ if target.is_any(&POINTERS) => Some(self.convert(value, source, &target.argument(0))?),
            _ if target.def().is_some() && source.pointee().head == target.head => Some(value),
            _ if target.def().is_some() => self.wrapped_by_derive(value, source, target)?,
            _ => self.between_libraries(value.referent()?, source.pointee(), target)?,
        };
        let missing =
            || cannot(format_args!("the conversion of `{source}` to `{target}`: its `impl From` was not found"));
        converted.ok_or_else(|| target.error().or(source.error()).unwrap_or_else(missing))
    }

    /// Finds the user's conversion. `names` are the trait of the target with its function, and those of the source.
    fn conversion(&self, names: [&str; 4], source: &Type, target: &Type) -> Evaluated<Option<Item>> {
        let is_own = |ty: &Type| ty.def().is_some();
        // std converts a value to an `Option` or a pointer of it, so no other `impl` can.
        if !source.contains(&is_own) && !target.contains(&is_own)
            || target.arguments.first() == Some(source) && !is_own(target)
        {
            return Ok(None);
        }
        match self.resolver.trait_function(names[0], names[1], target, Some(source))? {
            None => self.resolver.trait_function(names[2], names[3], source, Some(target)),
            found => Ok(found),
        }
    }

    /// Runs derive_more's `From`, which wraps a value in the variant that holds its type.
    fn wrapped_by_derive(&self, value: Value, source: &Type, target: &Type) -> Evaluated<Option<Value>> {
        let (adt, _) = self.resolver.definition(target)?;
        let holds_source =
            |variant: &usize| self.resolver.field_types(target, *variant).is_ok_and(|it| it == [source.clone()]);
        let variants: Vec<_> = (0..adt.variants.len()).filter(holds_source).collect();
        Ok(match variants[..] {
            [variant] if adt.derives_any(&["From"]) => Some(Value::record(target.clone(), variant, vec![value])),
            _ => None,
        })
    }

    fn between_libraries(&self, value: Value, source: &Type, target: &Type) -> Evaluated<Option<Value>> {
        Ok(Some(match (target.name(), &value) {
            (_, Value::Unknown(error)) => return Err(error.clone()),
            ("Json" | "serde_json::Number" | "schemars::Schema", _) if source.def().is_none() => {
                Value::of_json(&self.serialize(&value, Purpose::Program)?)
            }
            (_, Value::Int(_) | Value::Bool(_) | Value::Char(_)) if target.is_integer() => self.cast(value, target)?,
            ("f32" | "f64", Value::Bool(flag)) => self.cast(Value::F32(u8::from(*flag).into()), target)?,
            ("f32" | "f64" | "char", Value::Int(_) | Value::F32(_)) => self.cast(value, target)?,
            ("NonZero", Value::Int(_)) => self.cast(value, &target.argument(0))?,
            ("String" | "str", Value::Char(character)) => character.to_string().into(),
            ("String" | "str", Value::Text(text) | Value::Printed(text)) => Value::Text(text.clone()),
            ("PathBuf" | "Path", Value::Text(_) | Value::Path(_)) => Value::Path(Path::new(value.text()?).into()),
            ("IpAddr" | "Ipv4Addr" | "Ipv6Addr", _) => return Ok(address(&value).map(Value::Ip)),
            ("SocketAddr", Value::Tuple(_)) if let Some(ip) = address(&value.child(0)?) => {
                Value::Printed(SocketAddr::new(ip, value.child(1)?.integer()?.value as u16).to_string().into())
            }
            // kube's `Duration` is written as the `Debug` text of the standard one.
            ("kube::Duration", Value::Duration(duration)) => Value::Printed(format!("{duration:?}").into()),
            (_, Value::Text(text)) if target.is_any(&LISTS) => Value::bytes(text.as_bytes()),
            (_, Value::List(_) | Value::Unordered(_)) if target.is_any(&LISTS) || Table::of_type(target).is_some() => {
                self.collect(self.items(&value)?, target)?
            }
            _ if source == target => value,
            _ => return Ok(None),
        }))
    }

    /// Runs `target::try_from(value)`.
    pub fn try_convert(&self, value: Value, source: &Type, target: &Type) -> Evaluated<Value> {
        if let Some(function) = self.conversion(["TryFrom", "try_from", "TryInto", "try_into"], source, target)? {
            return self.interpreter.call_item(&function, vec![value]);
        }
        let referent = value.referent()?;
        Ok(Value::result(match (target.without_references().name(), &referent) {
            (name, Value::Int(integer)) if let Some(ty) = IntegerType::named(name) => {
                ty.holding(integer.value).map(Value::Int)
            }
            (name, Value::Char(character)) if let Some(ty) = IntegerType::named(name) => {
                ty.holding(u32::from(*character).into()).map(Value::Int)
            }
            ("NonZero", Value::Int(integer)) if let Some(ty) = IntegerType::named(target.argument(0).name()) => {
                ty.holding(integer.value).filter(|integer| integer.value != 0).map(Value::Int)
            }
            ("char", Value::Int(integer)) => {
                u32::try_from(integer.value).ok().and_then(char::from_u32).map(Value::Char)
            }
            ("array", Value::List(items)) if let Head::Const(length) = target.without_references().argument(1).head => {
                if items.len() as i128 != length && source.name() == "Vec" {
                    return Ok(Value::Err(value.into()));
                }
                (items.len() as i128 == length).then_some(value)
            }
            ("schemars::Schema", Value::Table(_) | Value::Bool(_)) => Some(value),
            ("schemars::Schema", Value::Null | Value::Int(_) | Value::F64(_) | Value::Text(_) | Value::List(_)) => None,
            (name, Value::Text(text)) if name.contains("::") => return self.parse(text, target),
            ("array", _) => return Err(cannot("a conversion to an array whose length is not known")),
            _ => Some(self.convert(value, source, target)?),
        }))
    }
}

/// Reads an address, or the four bytes of one.
fn address(value: &Value) -> Option<IpAddr> {
    if let Value::Ip(address) = value {
        return Some(*address);
    }
    let bytes: Option<Vec<u8>> = value.items().ok()?.iter().map(|byte| byte.index().ok()?.try_into().ok()).collect();
    Some(Ipv4Addr::from(<[u8; 4]>::try_from(bytes?).ok()?).into())
}
