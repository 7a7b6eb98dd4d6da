//! What happens where a value meets a type: pending values are settled, by `Default`, `From` or `FromStr`.

use super::value::Pending;
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::limits;
use crate::input::rust::names::Impl;
use crate::input::rust::types::{Reach, Scope, Ty};
use crate::model::declared::{Sequence, Style};
use crate::model::{Float, Integer, Scalar};

impl Evaluation<'_> {
    pub fn settle(&mut self, value: Value, ty: &Ty) -> Outcome {
        let _depth = self.descend()?;
        let ty = ty.held();
        match (&value, ty) {
            (_, Ty::Unreadable(error)) if error.name == limits::EXCEEDED => Err(error.clone()),
            (_, Ty::Unknown | Ty::Unreadable(_)) => Ok(value),
            (Value::Pending(pending), _) => match &**pending {
                Pending::Default => self.default_of(ty),
                Pending::Into(source) => self.convert(source.clone(), ty),
                Pending::Parse(text) => self.parse(text.clone(), ty),
            },
            (Value::Some(inner), Ty::Option(ty)) => Ok(Value::Some(self.settle((**inner).clone(), ty)?.into())),
            (Value::Ok(inner), Ty::Library(_, arguments)) if let Some(ty) = arguments.first() => {
                self.settle((**inner).clone(), ty).map(Value::ok)
            }
            (_, Ty::Library(path, arguments))
                if path.name().starts_with("Lazy")
                    && let Some(ty) = arguments.first() =>
            {
                self.settle(value, ty)
            }
            (Value::List(list), Ty::Sequence(_, ty)) => {
                let settled =
                    self.items(&value)?.into_iter().map(|item| self.settle(item, ty)).collect::<Outcome<_>>()?;
                list.replace(settled);
                Ok(value)
            }
            _ => Ok(value),
        }
    }

    /// Settles `pending` to the type of `known`, with which it is compared.
    pub(super) fn settle_like(&mut self, pending: &Value, known: &Value) -> Outcome {
        let ty = match known {
            Value::Record(record) => record.ty.clone(),
            Value::Bool(_) => Ty::Scalar(Scalar::Boolean),
            Value::Int(_) => Ty::Scalar(Scalar::Integer(Integer::Unsized)),
            Value::Float(_) => Ty::Scalar(Scalar::Number(Float::Double)),
            Value::Text(_) => Ty::Scalar(Scalar::String),
            Value::Null | Value::Some(_) => Ty::Option(Ty::Unknown.into()),
            Value::List(_) => Ty::Sequence(Sequence::Vec, Ty::Unknown.into()),
            Value::Map(_) => Ty::AnyObject,
            other => return Err(cannot(format_args!("a comparison with {}", other.noun()))),
        };
        self.settle(pending.clone(), &ty)
    }

    /// `ty::from(source)`.
    pub(super) fn convert(&mut self, source: Value, ty: &Ty) -> Outcome {
        let _depth = self.descend()?;
        let ty = ty.held();
        match (source.plain(), ty) {
            (_, Ty::Unknown) => Ok(Value::pending(Pending::Into(source))),
            (_, Ty::Unreadable(error)) => Err(error.clone()),
            (Value::Pending(_), _) => self.settle(source.plain().clone(), ty),
            (Value::Record(record), Ty::Adt(def, _)) if matches!(&record.ty, Ty::Adt(own, _) if own == def) => {
                Ok(source.plain().clone())
            }
            (value @ (Value::Null | Value::Some(_)), Ty::Option(_)) => self.settle(value.clone(), ty),
            (value, Ty::Option(inner)) if fits(value, inner) => {
                Ok(Value::Some(self.settle(value.clone(), inner)?.into()))
            }
            (value, Ty::Adt(..)) | (value @ Value::Record(_), _) => self.convert_by_impl(value, ty),
            (Value::Int(integer), Ty::Scalar(Scalar::Number(_))) => Ok(Value::Float(*integer as f64)),
            (Value::Bool(flag), Ty::Scalar(Scalar::Integer(_))) => Ok(Value::Int((*flag).into())),
            // kube's `Duration` is written as the standard one is debugged.
            (Value::Duration(duration), Ty::Scalar(Scalar::Duration)) => Ok(Value::text(format!("{duration:?}"))),
            (pairs @ Value::List(_), Ty::Map(..) | Ty::AnyObject) => {
                let entries = Default::default();
                self.extend(&entries, pairs)?;
                Ok(Value::Map(entries))
            }
            (Value::List(parts), Ty::Scalar(scalar @ (Scalar::String | Scalar::Ip | Scalar::Ipv4))) => {
                let parts = parts.borrow().clone();
                self.joined(&parts, if *scalar == Scalar::String { "" } else { "." })
            }
            (value, _) => {
                let copy = if let Value::Text(_) = value { self.deep_copy(value)? } else { value.clone() };
                self.settle(copy, ty)
            }
        }
    }

    fn convert_by_impl(&mut self, source: &Value, ty: &Ty) -> Outcome {
        let types = self.types;
        let takes_source = |block: &Impl, scope: &_| {
            block.trait_argument.as_ref().is_some_and(|argument| fits(source, &types.resolve(argument, scope)))
        };
        let mut found = types
            .impls(ty, Reach::Crate, |block| block.is_of("From"))
            .find(|(block, scope)| takes_source(block, scope));
        if let (None, Value::Record(record)) = (&found, source) {
            let is_target = |scope: &Scope| scope.generic("Self") == Some(ty);
            found = types.conversions_from(&record.ty).into_iter().find(|(_, scope)| is_target(scope));
            found = found.or_else(|| {
                types.impls(&record.ty, Reach::Crate, |block| block.is_of("Into")).find(|(block, scope)| {
                    block.trait_argument.as_ref().is_some_and(|target| types.resolve(target, scope).held() == ty)
                })
            });
        }
        match found.and_then(|(block, scope)| Some((block.members.first()?.clone(), scope))) {
            Some((function, scope)) => self.call_item(&function, &scope, &[], vec![source.clone()]),
            None => self.convert_by_derive(source, ty),
        }
    }

    /// derive_more's `From`, which wraps a value in the variant that holds its type.
    fn convert_by_derive(&mut self, source: &Value, ty: &Ty) -> Outcome {
        if let Ok((adt, scope)) = self.types.open(ty)
            && adt.derives_any(&["From"])
        {
            for (index, variant) in
                adt.variants.iter().enumerate().filter(|(_, variant)| variant.style == Style::Newtype)
            {
                if let [field] = variant.fields.as_slice()
                    && fits(source, &self.types.resolve(&field.ty, &scope))
                {
                    return Ok(Value::record(ty.clone(), index, vec![source.clone()]));
                }
            }
        }
        Err(cannot(format_args!("this conversion of {}: its `impl From` was not found", source.noun())))
    }

    /// `text.parse::<ty>().unwrap()`.
    pub(super) fn parse(&mut self, text: String, ty: &Ty) -> Outcome {
        let parsed = match ty.held() {
            Ty::Unknown => Some(Value::pending(Pending::Parse(text.clone()))),
            Ty::Unreadable(error) => return Err(error.clone()),
            Ty::Scalar(Scalar::Integer(_)) => text.parse().ok().map(Value::Int),
            Ty::Scalar(Scalar::Number(_)) => text.parse().ok().map(Value::Float),
            Ty::Scalar(Scalar::Boolean) => text.parse().ok().map(Value::Bool),
            // A URL is written with its path, even an empty one.
            Ty::Scalar(Scalar::Url)
                if text.starts_with("http") && text.matches('/').count() == 2 && !text.contains(['?', '#']) =>
            {
                Some(Value::text(format!("{text}/")))
            }
            Ty::Scalar(_) | Ty::Library(..) => Some(Value::text(&text)),
            ty => match self.types.trait_member(ty, "FromStr", "from_str", Reach::Crate) {
                Some((def, scope)) => match self.call_item(&def, &scope, &[], vec![Value::text(&text)])? {
                    Value::Ok(value) => Some((*value).clone()),
                    _ => None,
                },
                None => None,
            },
        };
        parsed.ok_or_else(|| cannot(format_args!("the parsing of {text:?}")))
    }
}

/// Whether `value` can be of the type `ty`.
fn fits(value: &Value, ty: &Ty) -> bool {
    match (value.plain(), ty.held()) {
        (_, Ty::Unknown) => true,
        (Value::Record(record), Ty::Adt(def, _)) => matches!(&record.ty, Ty::Adt(own, _) if own == def),
        (Value::Bool(_), Ty::Scalar(scalar)) => *scalar == Scalar::Boolean,
        (Value::Int(_), Ty::Scalar(scalar)) => matches!(scalar, Scalar::Integer(_)),
        (Value::Float(_), Ty::Scalar(scalar)) => matches!(scalar, Scalar::Number(_)),
        (Value::Text(_), Ty::Scalar(scalar)) => {
            !matches!(scalar, Scalar::Boolean | Scalar::Integer(_) | Scalar::Number(_))
        }
        (Value::Record(_), _) | (_, Ty::Adt(..)) => false,
        (Value::Duration(_), ty) => ty.library_name() == Some(("std", "Duration")),
        (Value::Null | Value::Some(_), Ty::Option(_))
        | (Value::List(_), Ty::Sequence(..) | Ty::Tuple(_))
        | (Value::Map(_), Ty::Map(..) | Ty::AnyObject)
        | (_, Ty::AnyValue | Ty::Library(..)) => true,
        _ => false,
    }
}
