//! Lists the functions of serde_json, of schemars and of kube's rules. A schema of schemars 1 is a JSON value.

use crdsmith_schemas::Keyword;
use json_patch::jsonptr::{Pointer, Token};
use serde_json::Value as Json;

use super::Call;
use super::tables::remove;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::runtime::Purpose;
use crate::input::rust::eval::value::{Order, Place, Table, Value};

functions! { |call|
    "serde_json serde_yaml" {
        "to_value" "fn(U) -> Result<Json, Error>" =>
            Value::ok(Value::of_json(&call.serialize(&call[0], Purpose::Program)?));
        "from_value" "fn(Json) -> Result<U, Error>" =>
            call.deserialize(&call.serialize(&call[0], Purpose::Program)?, call.target)?;
    }
    "serde_json" {
        "to_string" "fn(&U) -> Result<String, Error>" =>
            Value::ok(call.serialize(&call[0], Purpose::Text)?.to_string());
        "from_str" "fn(&str) -> Result<U, Error>" => match serde_json::from_str(call[0].text()?) {
            Ok(json) => call.deserialize(&json, call.target)?,
            Err(error) => return Err(cannot(format_args!("this text: {error}"))),
        };
    }
    "serde_yaml" {
        "from_str" "fn(&str) -> Result<U, Error>" => match serde_saphyr::from_str::<Json>(call[0].text()?) {
            Ok(json) => call.deserialize(&json, call.target)?,
            Err(error) => return Err(cannot(format_args!("this text: {error}"))),
        };
    }
    "Json" {
        "Null" "Self" => Value::Null;
        "Bool" "fn(bool) -> Self" => call.value(0);
        "Number" "fn(serde_json::Number) -> Self" => call.value(0);
        "String" "fn(String) -> Self" => call.value(0);
        "Array Sequence" "fn(Vec<Json>) -> Self" => call[0].items().map(|_| call.value(0))?;
        "Object Mapping" "fn(Object) -> Self" => call.value(0);
        "is_null is_boolean is_number is_string is_array is_object" "fn(&Self) -> bool" =>
            call[0].json_variant()? == variant_of(call.name);
        "as_str" "fn(&Self) -> Option<&str>" => as_variant(call)?;
        "as_array" "fn(&Self) -> Option<&Vec<Json>>" => as_variant(call)?;
        "as_array_mut" "fn(&mut Self) -> Option<&mut Vec<Json>>" => as_variant(call)?;
        "take" "fn(&mut Self) -> Self" => call.write(call.place()?, Value::Null)?;
    }
    "Json serde_json::Number" {
        "as_i64" "fn(&Self) -> Option<i64>" => as_integer(call)?;
        "as_u64" "fn(&Self) -> Option<u64>" => as_integer(call)?;
        "as_f64" "fn(&Self) -> Option<f64>" =>
            as_variant(call)?.map(|number| call.cast(number, &call.result.argument(0))).transpose()?;
    }
    "serde_json::Number" {
        "from_f64" "fn(f64) -> Option<Self>" => call[0].float()?.is_finite().then(|| call.value(0));
    }
    "Json schemars::Schema" {
        "as_bool" "fn(&Self) -> Option<bool>" => as_variant(call)?;
        "as_object" "fn(&Self) -> Option<&Object>" => as_variant(call)?;
        "as_object_mut" "fn(&mut Self) -> Option<&mut Object>" => as_variant(call)?;
        "get" "fn(&Self, I) -> Option<&Json>" => child(call, &call[0], &call[1])?;
        "get_mut" "fn(&mut Self, I) -> Option<&mut Json>" => child(call, &call[0], &call[1])?;
        "pointer" "fn(&Self, &str) -> Option<&Json>" => descendant(call)?;
        "pointer_mut" "fn(&mut Self, &str) -> Option<&mut Json>" => descendant(call)?;
    }
    "schemars::Schema" {
        "as_value" "fn(&Self) -> &Json" => call.value(0);
        "to_value" "fn(Self) -> Json" => call.value(0);
        "ensure_object" "fn(&mut Self) -> &mut Object" => ensure_object(call)?;
        "insert" "fn(&mut Self, String, Json) -> Option<Json>" => {
            let object = ensure_object(call)?;
            call.update(&object, |object| call.insert(object.table_mut()?, call.value(1), call.value(2)))?
        };
        "remove" "fn(&mut Self, &Q) -> Option<Json>" =>
            if let Value::Bool(_) = call[0].referent()? { Value::None } else { remove(call)? };
    }
    "Generator" {
        "new" "fn(S) -> Self" => ();
        "subschema_for" "fn(&mut Self) -> T" => call.schema_of(call.target, call.result)?;
        "root_schema_for" "fn(&mut Self) -> R where Root<T, R>" => call.schema_of(call.target, call.result)?;
        "into_root_schema_for" "fn(Self) -> R where Root<T, R>" => call.schema_of(call.target, call.result)?;
    }
    "kube" {
        "StructuralSchemaRewriter OptionalEnum OptionalIntOrString" "Rewriter" => ();
        "validate" "fn(&mut S, R) -> Result<(), Error>" => add_rule(call)?;
    }
}

/// Returns the variant that a method such as `is_string` or `as_str` asks for.
fn variant_of(method: &str) -> &'static str {
    match method.split('_').nth(1) {
        Some("null") => "Null",
        Some("bool" | "boolean") => "Bool",
        Some("str" | "string") => "String",
        Some("array") => "Array",
        Some("object") => "Object",
        _ => "Number",
    }
}

fn as_variant(call: &Call<'_>) -> Evaluated<Option<Value>> {
    Ok((call[0].referent()?.json_variant()? == variant_of(call.name)).then(|| call.value(0)))
}

fn as_integer(call: &Call<'_>) -> Evaluated<Option<Value>> {
    let integer = as_variant(call)?.and_then(|number| number.integer().ok());
    let ty = IntegerType::named(call.result.argument(0).name());
    Ok(integer.zip(ty).and_then(|(integer, ty)| ty.holding(integer.value)).map(Value::Int))
}

/// Returns the member or the item at `key`. It is a mutable reference if `owner` is one.
fn child(call: &Call<'_>, owner: &Value, key: &Value) -> Evaluated<Option<Value>> {
    let (json, key) = (owner.referent()?, key.referent()?);
    Ok(match (json.json_variant()?, &key, owner) {
        ("Object", Value::Text(_), Value::Mutable(place)) => {
            // The value must not stay shared, or the table is copied when it is written.
            drop(json);
            call.get_mut(place, &key)?.map(Value::from)
        }
        ("Object", Value::Text(_), _) => call.get(json.table()?, &key)?,
        ("Array", Value::Int(_), _) if key.index()? >= json.length() => None,
        ("Array", Value::Int(_), Value::Mutable(place)) => Some(place.child(key.index()?).into()),
        ("Array", Value::Int(_), _) => Some(json.child(key.index()?)?),
        (_, Value::Text(_) | Value::Int(_), _) => None,
        _ => return Err(key.is_not("a key")),
    })
}

fn descendant(call: &Call<'_>) -> Evaluated<Option<Value>> {
    let text = call[1].text()?;
    let pointer = Pointer::parse(text).map_err(|_| cannot(format_args!("the JSON pointer {text:?}")))?;
    pointer.tokens().try_fold(Some(call.value(0)), |node, token: Token<'_>| {
        let Some(node) = node else { return Ok(None) };
        let name = token.decoded();
        let index = name.parse::<usize>().ok().filter(|index| index.to_string() == name);
        let is_array = node.referent()?.json_variant()? == "Array";
        child(call, &node, &index.filter(|_| is_array).map_or((*name).into(), Value::from))
    })
}

fn ensure_object(call: &Call<'_>) -> Evaluated<Place> {
    let place = call.place()?;
    if let Value::Bool(allows_all) = place.read()? {
        let entries =
            Vec::from_iter((!allows_all).then(|| (Keyword::Not.name().into(), Table::new(Order::Json).into())));
        call.write(place, Table { entries, ..Table::new(Order::Json) }.into())?;
    }
    Ok(place.clone())
}

/// Runs kube's `validate(schema, rule)`.
fn add_rule(call: &Call<'_>) -> Evaluated<Value> {
    let rule = call.converted(1, &call.resolver.stand_in("Rule", Vec::new()))?;
    let rule = Value::of_json(&call.serialize(&rule, Purpose::Crd)?);
    let keywords = match &call.place()?.read()? {
        // In schemars 0.8, the keyword is among the extensions, which are the last field of the object.
        Value::Record(schema) if let [Value::Record(object)] = &schema.fields[..] => {
            call.place()?.child(0).child(object.fields.len() - 1)
        }
        _ => ensure_object(call)?,
    };
    let rules = call.entry(&keywords, &Keyword::Validations.name().into(), || Ok(Vec::new().into()))?;
    call.update(&rules, |rules| rules.items_mut().map(|rules| rules.push(rule)))?;
    Ok(Value::ok(()))
}
