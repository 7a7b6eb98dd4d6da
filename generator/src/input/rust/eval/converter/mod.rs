//! Gives values their types, through `Default`, `From` and `FromStr`.

mod defaults;
mod equality;

pub use defaults::EPOCH;

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use super::formatter::TextFormatter;
use super::interpreter::Interpreter;
use super::iteration::{extend_map, items};
use super::value::{Equality, MapValue, Pending, Value};
use crate::diagnostics::Code;
use crate::input::rust::names::Impl;
use crate::input::rust::types::{Adt, ImplSearch, Scope, SerdeVariant, Ty, Types};
use crate::model::Scalar;
use crate::model::declared::Style;

#[derive(Clone, Copy)]
pub struct Converter<'e> {
    types: &'e Types<'e>,
    budget: &'e StepBudget<'e>,
    interpreter: &'e dyn Interpreter,
}

impl<'e> Converter<'e> {
    pub fn new(types: &'e Types<'e>, budget: &'e StepBudget<'e>, interpreter: &'e dyn Interpreter) -> Self {
        Self { types, budget, interpreter }
    }

    /// Gives a value the type that is declared for it, which resolves whatever is pending in it.
    pub fn with_type(&self, value: Value, ty: &Ty) -> Evaluated<Value> {
        let _depth = self.budget.descend()?;
        let ty = ty.underlying();
        match (&value, ty) {
            (_, Ty::Unreadable(error)) if error.is(Code::RustLimit) => Err(error.clone()),
            (_, Ty::Unknown | Ty::Unreadable(_)) => Ok(value),
            (Value::Pending(pending), _) => match &**pending {
                Pending::Default => self.default_of(ty),
                Pending::Into(source) => self.convert(source.clone(), ty),
                Pending::Parse(text) => self.parse(text.clone(), ty),
            },
            (Value::Some(inner), Ty::Option(ty)) => Ok(Value::Some(self.with_type((**inner).clone(), ty)?.into())),
            (Value::Ok(inner), Ty::Library(_, arguments)) if let Some(ty) = arguments.first() => {
                self.with_type((**inner).clone(), ty).map(Value::ok)
            }
            (_, Ty::Library(path, arguments))
                if path.name().starts_with("Lazy")
                    && let Some(ty) = arguments.first() =>
            {
                self.with_type(value, ty)
            }
            (Value::List(list), Ty::Sequence(_, ty)) => {
                let typed = items(&value, self.budget)?
                    .into_iter()
                    .map(|item| self.with_type(item, ty))
                    .collect::<Evaluated<_>>()?;
                list.replace(typed);
                Ok(value)
            }
            _ => Ok(value),
        }
    }

    /// Runs `ty::default()`.
    pub fn default_of(&self, ty: &Ty) -> Evaluated<Value> {
        let _depth = self.budget.descend()?;
        if let Some(default) = defaults::of_library_type(ty, self.types, |part| self.default_of(part))? {
            return Ok(default);
        }
        let Ty::Adt(def, _) = ty.underlying() else { return Ok(Value::pending(Pending::Default)) };
        let ty = ty.underlying();
        let (adt, scope) = self.types.definition(ty)?;
        if adt.derives_any(&["Default", "SmartDefault"]) || defaults::from_attributes(&adt.attrs).is_some() {
            return self.derived_default(ty, &adt, &scope);
        }
        match self.types.member(ty, "default", ImplSearch::WholeCrate) {
            Some((function, scope)) => self.interpreter.call_item(&function, &scope, &[], Vec::new()),
            None => Err(cannot(format_args!("the default of `{}`: its `impl Default` was not found", def.name))),
        }
    }

    fn derived_default(&self, ty: &Ty, adt: &Adt, scope: &Scope) -> Evaluated<Value> {
        if let Some(Some(whole)) = defaults::from_attributes(&adt.attrs) {
            let value = self.interpreter.value(&whole, scope)?;
            return self.with_type(value, ty);
        }
        let is_marked = |variant: &SerdeVariant| defaults::from_attributes(&variant.attrs).is_some();
        let index = adt.variants.iter().position(is_marked).or((adt.variants.len() == 1).then_some(0));
        let index = index.ok_or_else(|| cannot("the default of an enum without `#[default]`"))?;
        let mut fields = Vec::new();
        for field in &adt.variants[index].fields {
            let ty = self.types.resolve(&field.ty, scope);
            let value = match defaults::from_attributes(&field.attrs).flatten() {
                // The field is never serialized, so its default is not needed.
                _ if field.is_skipped => Ok(Value::pending(Pending::Default)),
                Some(expr) => self.interpreter.value(&expr, scope).and_then(|value| self.convert(value, &ty)),
                None => self.default_of(&ty),
            };
            fields.push(value.map_err(|error| self.types.program.files.locate(error, &field.ty))?);
        }
        Ok(Value::record(ty.clone(), index, fields))
    }

    /// Runs `ty::from(source)`.
    pub fn convert(&self, source: Value, ty: &Ty) -> Evaluated<Value> {
        let _depth = self.budget.descend()?;
        let ty = ty.underlying();
        match (source.without_into(), ty) {
            (_, Ty::Unknown) => Ok(Value::pending(Pending::Into(source))),
            (_, Ty::Unreadable(error)) => Err(error.clone()),
            (Value::Pending(_), _) => self.with_type(source.without_into().clone(), ty),
            (Value::Record(record), Ty::Adt(def, _)) if matches!(&record.ty, Ty::Adt(own, _) if own == def) => {
                Ok(source.without_into().clone())
            }
            (value @ (Value::Null | Value::Some(_)), Ty::Option(_)) => self.with_type(value.clone(), ty),
            (value, Ty::Option(inner)) if fits(value, inner) => {
                Ok(Value::Some(self.with_type(value.clone(), inner)?.into()))
            }
            (value, Ty::Adt(..)) | (value @ Value::Record(_), _) => self.convert_by_impl(value, ty),
            (Value::Int(integer), Ty::Scalar(Scalar::Number(_))) => Ok(Value::Float(*integer as f64)),
            (Value::Bool(flag), Ty::Scalar(Scalar::Integer(_))) => Ok(Value::Int((*flag).into())),
            // kube's `Duration` is serialized as the `Debug` text of the standard one.
            (Value::Duration(duration), Ty::Scalar(Scalar::Duration)) => Ok(Value::text(format!("{duration:?}"))),
            (pairs @ Value::List(_), Ty::Map(..) | Ty::AnyObject) => {
                let map = MapValue::default();
                extend_map(&map, pairs, self)?;
                Ok(Value::Map(map))
            }
            (Value::List(parts), Ty::Scalar(scalar @ (Scalar::String | Scalar::Ip | Scalar::Ipv4))) => {
                let parts = parts.borrow().clone();
                let separator = if *scalar == Scalar::String { "" } else { "." };
                TextFormatter::new(self.types, self.budget, self.interpreter).join(&parts, separator)
            }
            (value, _) => {
                let copy = if let Value::Text(_) = value { value.deep_copy(self.budget)? } else { value.clone() };
                self.with_type(copy, ty)
            }
        }
    }

    fn convert_by_impl(&self, source: &Value, ty: &Ty) -> Evaluated<Value> {
        let types = self.types;
        let takes_source = |block: &Impl, scope: &_| {
            block.trait_argument.as_ref().is_some_and(|argument| fits(source, &types.resolve(argument, scope)))
        };
        let mut found = types
            .impls(ty, ImplSearch::WholeCrate, |block| block.is_of("From"))
            .find(|(block, scope)| takes_source(block, scope));
        if let (None, Value::Record(record)) = (&found, source) {
            let is_target = |scope: &Scope| scope.generic("Self") == Some(ty);
            found = types.conversions_from(&record.ty).into_iter().find(|(_, scope)| is_target(scope));
            found = found.or_else(|| {
                types.impls(&record.ty, ImplSearch::WholeCrate, |block| block.is_of("Into")).find(|(block, scope)| {
                    block.trait_argument.as_ref().is_some_and(|target| types.resolve(target, scope).underlying() == ty)
                })
            });
        }
        match found.and_then(|(block, scope)| Some((block.members.first()?.clone(), scope))) {
            Some((function, scope)) => self.interpreter.call_item(&function, &scope, &[], vec![source.clone()]),
            None => self.convert_by_derive(source, ty),
        }
    }

    /// Runs derive_more's `From`, which wraps a value in the variant that holds its type.
    fn convert_by_derive(&self, source: &Value, ty: &Ty) -> Evaluated<Value> {
        if let Ok((adt, scope)) = self.types.definition(ty)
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
        Err(cannot(format_args!("this conversion of {}: its `impl From` was not found", source.describe())))
    }

    /// Runs `text.parse::<ty>().unwrap()`.
    pub fn parse(&self, text: String, ty: &Ty) -> Evaluated<Value> {
        let parsed = match ty.underlying() {
            Ty::Unknown => Some(Value::pending(Pending::Parse(text.clone()))),
            Ty::Unreadable(error) => return Err(error.clone()),
            Ty::Scalar(Scalar::Integer(_)) => text.parse().ok().map(Value::Int),
            Ty::Scalar(Scalar::Number(_)) => text.parse().ok().map(Value::Float),
            Ty::Scalar(Scalar::Boolean) => text.parse().ok().map(Value::Bool),
            // A URL is serialized with its path, even an empty one.
            Ty::Scalar(Scalar::Url)
                if text.starts_with("http") && text.matches('/').count() == 2 && !text.contains(['?', '#']) =>
            {
                Some(Value::text(format!("{text}/")))
            }
            Ty::Scalar(_) | Ty::Library(..) => Some(Value::text(&text)),
            ty => match self.types.trait_member(ty, "FromStr", "from_str", ImplSearch::WholeCrate) {
                Some((def, scope)) => match self.interpreter.call_item(&def, &scope, &[], vec![Value::text(&text)])? {
                    Value::Ok(value) => Some((*value).clone()),
                    _ => None,
                },
                None => None,
            },
        };
        parsed.ok_or_else(|| cannot(format_args!("the parsing of {text:?}")))
    }
}

impl Equality for Converter<'_> {
    fn budget(&self) -> &StepBudget<'_> {
        self.budget
    }

    fn equal(&self, left: &Value, right: &Value) -> Evaluated<bool> {
        let _depth = self.budget.descend()?;
        equality::equal(left, right, self, |pending, ty| self.with_type(pending, ty))
    }
}

/// Returns whether `value` can have the type `ty`.
fn fits(value: &Value, ty: &Ty) -> bool {
    match (value.without_into(), ty.underlying()) {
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
