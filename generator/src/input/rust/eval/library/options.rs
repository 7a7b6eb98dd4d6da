//! Lists the functions of `Option` and `Result`.

use super::{Call, or_panic};
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::value::{Place, Value};

functions! { |call|
    "std Option" {
        "Some" "fn(T) -> Option<T>" => Some(call.value(0));
        "None" "Option<T>" => Value::None;
    }
    "std Result" {
        "Ok" "fn(T) -> Result<T, E>" => Value::ok(call.value(0));
        "Err" "fn(E) -> Result<T, E>" => Value::Err(call.value(0).into());
    }
    "Option Result" {
        "is_some is_ok" "fn(&Self) -> bool" => call[0].optional()?.is_some();
        "is_none is_err" "fn(&Self) -> bool" => call[0].optional()?.is_none();
        "is_some_and is_ok_and" "fn(Self, fn(T) -> bool) -> bool" => mapped(call, 1)?.unwrap_or(false.into());
        "unwrap unwrap_unchecked" "fn(Self) -> T" => unwrap(&call[0])?;
        "expect" "fn(Self, &str) -> T" => unwrap(&call[0])?;
        "unwrap_or" "fn(Self, T) -> T" => call[0].optional()?.unwrap_or(call.value(1));
        "unwrap_or_default" "fn(Self) -> T" => call[0].optional()?.map_or_else(|| call.default_of(call.result), Ok)?;
        "map_or" "fn(Self, U, fn(T) -> U) -> U" => mapped(call, 2)?.unwrap_or(call.value(1));
        "or" "fn(Self, Self) -> Self" => call.value(call[0].optional()?.is_none().into());
        "iter" "fn(&Self) -> Iterator<&T>" => call.items(&call[0])?;
        "iter_mut" "fn(&mut Self) -> Iterator<&mut T>" => call.items(&call[0])?;
    }
    "Option" {
        "is_none_or" "fn(Self, fn(T) -> bool) -> bool" => mapped(call, 1)?.unwrap_or(true.into());
        "unwrap_or_else" "fn(Self, fn() -> T) -> T" => call[0].optional()?.map_or_else(|| call.apply(1, []), Ok)?;
        "map" "fn(Self, fn(T) -> U) -> Option<U>" => mapped(call, 1)?;
        "map_or_else" "fn(Self, fn() -> U, fn(T) -> U) -> U" => mapped(call, 2)?.map_or_else(|| call.apply(1, []), Ok)?;
        "and" "fn(Self, Option<U>) -> Option<U>" => call.value(call[0].optional()?.is_some().into());
        "and_then" "fn(Self, fn(T) -> Option<U>) -> Option<U>" => mapped(call, 1)?.unwrap_or(Value::None);
        "or_else" "fn(Self, fn() -> Self) -> Self" =>
            if call[0].optional()?.is_some() { call.value(0) } else { call.apply(1, [])? };
        "filter" "fn(Self, fn(&T) -> bool) -> Self" =>
            if mapped(call, 1)?.map_or(Ok(false), |keeps| keeps.boolean())? { call.value(0) } else { Value::None };
        "zip" "fn(Self, Option<U>) -> Option<(T, U)>" =>
            call[0].optional()?.zip(call[1].optional()?).map(|(first, second)| Value::pair(first, second));
        "flatten" "fn(Self) -> T" => call[0].optional()?.unwrap_or(Value::None);
        "ok_or" "fn(Self, U) -> Result<T, U>" =>
            call[0].optional()?.map_or(Value::Err(call.value(1).into()), Value::ok);
        "ok_or_else" "fn(Self, fn() -> U) -> Result<T, U>" => match call[0].optional()? {
            Some(value) => Value::ok(value),
            None => Value::Err(call.apply(1, [])?.into()),
        };
        "as_ref" "fn(&Self) -> Option<&T>" => call.value(0);
        "as_mut" "fn(&mut Self) -> Option<&mut T>" => content(call)?;
        "as_deref" "fn(&Self) -> Option<&D> where Deref<T, D>" =>
            call[0].optional()?.map(|value| value.referent()).transpose()?;
        "as_deref_mut" "fn(&mut Self) -> Option<&mut D> where Deref<T, D>" => match call.place()?.read()?.optional()? {
            Some(reference @ Value::Mutable(_)) => Some(reference).into(),
            _ => Value::from(content(call)?),
        };
        "cloned copied" "fn(Self) -> Option<D> where Deref<T, D>" => {
            let clone = |value: Value| call.clone_value(&value.referent()?, &call.result.argument(0));
            call[0].optional()?.map(clone).transpose()?
        };
        "take" "fn(&mut Self) -> Self" => call.write(call.place()?, Value::None)?;
        "replace" "fn(&mut Self, T) -> Self" => call.write(call.place()?, Some(call.value(1)).into())?;
        "insert" "fn(&mut Self, T) -> &mut T" => fill(call, call.value(1))?;
        "get_or_insert" "fn(&mut Self, T) -> &mut T" => content(call)?.map_or_else(|| fill(call, call.value(1)), Ok)?;
        "get_or_insert_with" "fn(&mut Self, fn() -> T) -> &mut T" =>
            content(call)?.map_or_else(|| fill(call, call.apply(1, [])?), Ok)?;
        "get_or_insert_default" "fn(&mut Self) -> &mut T" =>
            content(call)?.map_or_else(|| fill(call, call.default_of(&call.owner.argument(0))?), Ok)?;
    }
    "Result" {
        "ok" "fn(Self) -> Option<T>" => call[0].optional()?;
        "err" "fn(Self) -> Option<E>" => failure(call)?;
        "unwrap_or_else" "fn(Self, fn(E) -> T) -> T" => match &call[0] {
            Value::Unchecked(value) if call[1].only_panics() => (**value).clone(),
            result => failure(call)?.map_or_else(|| unwrap(result), |error| call.apply(1, [error]))?,
        };
        "map" "fn(Self, fn(T) -> U) -> Result<U, E>" => match &call[0] {
            Value::Unchecked(value) => Value::Unchecked(call.pure(1, [(**value).clone()])?.into()),
            result => mapped(call, 1)?.map_or(result.clone(), Value::ok),
        };
        "map_err" "fn(Self, fn(E) -> U) -> Result<T, U>" => match &call[0] {
            Value::Err(error) => Value::Err(call.apply(1, [(**error).clone()])?.into()),
            result => result.clone(),
        };
        "map_or_else" "fn(Self, fn(E) -> U, fn(T) -> U) -> U" =>
            mapped(call, 2)?.map_or_else(|| call.apply(1, [call[0].child(0)?]), Ok)?;
        "and_then" "fn(Self, fn(T) -> Result<U, E>) -> Result<U, E>" => mapped(call, 1)?.unwrap_or(call.value(0));
        "or_else" "fn(Self, fn(E) -> Result<T, U>) -> Result<T, U>" =>
            failure(call)?.map_or(Ok(call.value(0)), |error| call.apply(1, [error]))?;
        "as_ref" "fn(&Self) -> Result<&T, &E>" => call.value(0);
    }
    "bool" {
        "then_some" "fn(Self, U) -> Option<U>" => call[0].boolean()?.then(|| call.value(1));
        "then" "fn(Self, fn() -> U) -> Option<U>" => call[0].boolean()?.then(|| call.apply(1, [])).transpose()?;
    }
}

/// If an unchecked result is an error, the program panics and has no value that could differ from ours.
fn unwrap(value: &Value) -> Evaluated<Value> {
    if let Value::Unchecked(value) = value { Ok((**value).clone()) } else { or_panic(value.optional()?) }
}

/// Applies the argument `index` to the value in `Some` or `Ok`.
fn mapped(call: &Call<'_>, index: usize) -> Evaluated<Option<Value>> {
    call[0].optional()?.map(|value| call.apply(index, [value])).transpose()
}

fn failure(call: &Call<'_>) -> Evaluated<Option<Value>> {
    call[0].optional()?.is_none().then(|| call[0].child(0)).transpose()
}

fn content(call: &Call<'_>) -> Evaluated<Option<Place>> {
    let place = call.place()?;
    Ok(place.read()?.optional()?.map(|_| place.child(0)))
}

fn fill(call: &Call<'_>, value: Value) -> Evaluated<Place> {
    call.write(call.place()?, Some(value).into())?;
    Ok(call.place()?.child(0))
}
