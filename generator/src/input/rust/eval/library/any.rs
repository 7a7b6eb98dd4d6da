//! Lists the methods of the traits that any type may implement, and the free functions of std.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Call, or_panic};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::runtime::{Purpose, pad};
use crate::input::rust::eval::template::Options;
use crate::input::rust::eval::value::Value;

functions! { |call|
    "any" {
        "default" "fn() -> Self" => call.default_of(call.owner)?;
        "new" "fn() -> Self" => empty(call)?;
        "clone" "fn(&Self) -> Self" => call.clone_value(&call[0], call.owner)?;
        "to_owned" "fn(&Self) -> O where Owned<Self, O>" => call.clone_value(&call[0], call.owner)?;
        "to_string" "fn(&Self) -> String" => call.display(&call[0], call.owner)?;
        "from" "fn(S) -> Self where From<S, Self>" => call.converted(0, call.result)?;
        "into" "fn(Self) -> U where From<Self, U>" => call.converted(0, call.result)?;
        "try_from" "fn(S) -> Result<Self, F> where TryFrom<S, Self, F>" =>
            call.try_convert(call.value(0), &call.parameters[0], call.owner)?;
        "try_into" "fn(Self) -> Result<U, F> where TryFrom<Self, U, F>" =>
            call.try_convert(call.value(0), call.owner, call.target)?;
        "from_str" "fn(&str) -> Result<Self, F> where FromStr<Self, F>" => call.parse(call[0].text()?, call.owner)?;
        "from_iter" "fn(C) -> Self where Item<C, I>, Collect<I, Self>" => call.collect(call.items_at(0)?, call.owner)?;
        "into_iter" "fn(Self) -> Iterator<I> where Item<Self, I>" =>
            if let Value::Range(_) = call[0] { call.value(0) } else { call.items_at(0)?.into() };
        "eq ne lt le gt ge" "fn(&Self, &R) -> bool where Borrow<Self, R>" => comparison(call)?;
        "cmp" "fn(&Self, &Self) -> Ordering" => Value::Ordering(call.compare(&call[0], &call[1])?);
        "partial_cmp" "fn(&Self, &Self) -> Option<Ordering>" =>
            call.partial_compare(&call[0], &call[1])?.map(Value::Ordering);
        "min max" "fn(Self, Self) -> Self" => extreme(call)?;
        "clamp" "fn(Self, Self, Self) -> Self" => clamp(call)?;
        "not" "fn(Self) -> O where Not<Self, Self, O>" => call.operator("Not", vec![call.value(0)], call.parameters)?;
        "fmt" "fn(&Self, &mut Formatter) -> Result<(), Error>" => delegate(call, options(&call[1])?.style)?;
        "serialize" "fn(&Self, Serializer) -> Result<Json, Error>" =>
            Value::ok(Value::of_json(&call.serialize(&call[0], Purpose::of_serializer(&call[1])?)?));
        "json_schema" "fn(&mut Generator<S>) -> S" => call.schema_of(call.owner, call.result)?;
    }
    "Display" { "fmt" "fn(&S, &mut Formatter) -> Result<(), Error>" => delegate(call, None)?; }
    "Debug" { "fmt" "fn(&S, &mut Formatter) -> Result<(), Error>" => delegate(call, Some('?'))?; }
    "Formatter" {
        "write_str" "fn(&mut Self, &str) -> Result<(), Error>" => append(call, &call[0], call[1].text()?)?;
        "write_fmt" "fn(&mut Self, Arguments) -> Result<(), Error>" => append(call, &call[0], call[1].text()?)?;
        "write_char" "fn(&mut Self, char) -> Result<(), Error>" =>
            append(call, &call[0], &call[1].character()?.to_string())?;
        "pad" "fn(&mut Self, &str) -> Result<(), Error>" =>
            append(call, &call[0], &pad(call[1].text()?, options(&call[0])?))?;
        "alternate" "fn(&Self) -> bool" => options(&call[0])?.is_alternate;
    }
    "Ordering" {
        "Less" "Self" => Value::Ordering(Ordering::Less);
        "Equal" "Self" => Value::Ordering(Ordering::Equal);
        "Greater" "Self" => Value::Ordering(Ordering::Greater);
        "reverse" "fn(Self) -> Self" => Value::Ordering(call[0].ordering()?.reverse());
        "then" "fn(Self, Self) -> Self" => call.value(call[0].ordering()?.is_eq().into());
        "then_with" "fn(Self, fn() -> Self) -> Self" =>
            if call[0].ordering()?.is_eq() { call.apply(1, [])? } else { call.value(0) };
    }
    "std" {
        "min max" "fn(U, U) -> U" => extreme(call)?;
        "identity" "fn(U) -> U" => call.value(0);
        "drop" "fn(U)" => ();
        "replace" "fn(&mut U, U) -> U" => call.write(call.place()?, call.value(1))?;
        "take" "fn(&mut U) -> U" => call.write(call.place()?, call.default_of(call.target)?)?;
        "swap" "fn(&mut U, &mut U)" =>
            call.write(call[1].place()?, call.write(call.place()?, call[1].place()?.read()?)?).map(drop)?;
        "PhantomData" "PhantomData<U>" => ();
        "var" "fn(N) -> Result<String, Error>" => from_environment()?;
        "var_os" "fn(N) -> Option<String>" => from_environment()?;
    }
}

fn from_environment() -> Evaluated<Value> {
    Err(cannot("a value that comes from the environment"))
}

fn empty(call: &Call<'_>) -> Evaluated<Value> {
    if call.owner.def().is_some() {
        return Err(cannot("a `new` that a macro generates"));
    }
    call.default_of(call.owner)
}

fn comparison(call: &Call<'_>) -> Evaluated<bool> {
    let operator = match call.name {
        "eq" => "==",
        "ne" => "!=",
        "lt" => "<",
        "le" => "<=",
        "gt" => ">",
        _ => ">=",
    };
    call.comparison(operator, [0, 1].map(|index| (call.value(index), &call.parameters[index])))
}

/// Of two equal values, `min` returns the first and `max` the second.
fn extreme(call: &Call<'_>) -> Evaluated<Value> {
    let is_descending = call.compare(&call[1], &call[0])?.is_lt();
    Ok(call.value((is_descending == (call.name == "min")).into()))
}

fn clamp(call: &Call<'_>) -> Evaluated<Value> {
    let order = |left: usize, right: usize| call.partial_compare(&call[left], &call[right]);
    or_panic(order(1, 2)?.filter(|order| order.is_le()))?;
    Ok(call.value(match (order(0, 1)?, order(0, 2)?) {
        (Some(Ordering::Less), _) => 1,
        (_, Some(Ordering::Greater)) => 2,
        _ => 0,
    }))
}

fn options(formatter: &Value) -> Evaluated<Options> {
    match formatter.referent()? {
        Value::Formatter(formatter) => Ok(formatter.1),
        other => Err(other.is_not("a formatter")),
    }
}

/// Formats the first argument into the formatter that is the second, with its options and in the style `style`.
fn delegate(call: &Call<'_>, style: Option<char>) -> Evaluated<Value> {
    append(call, &call[1], &call.format(&call[0], &call.parameters[0], Options { style, ..options(&call[1])? })?)
}

fn append(call: &Call<'_>, formatter: &Value, text: &str) -> Evaluated<Value> {
    call.charge(text.len() / 64)?;
    call.update(formatter.place()?, |formatter| match formatter {
        Value::Formatter(formatter) => {
            Rc::make_mut(formatter).0.push_str(text);
            Ok(Value::ok(()))
        }
        other => Err(other.is_not("a formatter")),
    })
}
