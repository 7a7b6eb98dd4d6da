//! Default values as Rust expressions.

use serde_json::{Map, Value};

use super::items::{Body, Field, INT_OR_STRING, ItemId, Module, QUANTITY, RustType, Struct, VALUE};
use super::spelling::Speller;
use super::syntax::{Code, flag};

/// Whether `value` is what `Default::default()` gives, so that a bare `#[serde(default)]` says it.
pub fn is_implicit(module: &Module, ty: &RustType, value: &Value) -> bool {
    match (ty, value) {
        (RustType::Primitive(_), _) => *value == false || value.as_f64() == Some(0.0),
        (RustType::String, _) => *value == "",
        (RustType::Vec(_), Value::Array(items)) => items.is_empty(),
        (RustType::Map(_) | RustType::JsonObject, Value::Object(members)) => members.is_empty(),
        (RustType::Item(id), _) => match (&module[*id].body, value) {
            (Body::Enum(it), Value::String(value)) => it.default.as_ref() == Some(value),
            (Body::Struct(it), Value::Object(members)) => it.has_default && members.is_empty(),
            _ => false,
        },
        _ => false,
    }
}

/// Whether the generator reads just `value` from its expression. If not, a `default` marker says it once more.
///
/// It does not where serde adds the defaults of children, spells a number another way, or drops a null.
pub fn is_read_back(module: &Module, ty: &RustType, value: &Value) -> bool {
    match (ty, value) {
        (_, Value::Null) => false,
        (RustType::Primitive("f64"), _) => value.is_f64(),
        (RustType::Primitive(_) | RustType::String, _) => !value.is_f64(),
        (RustType::Library { path, .. }, Value::String(_)) => path == QUANTITY || path == INT_OR_STRING,
        (RustType::Library { path, .. }, _) => path == INT_OR_STRING && small_integer(value).is_some(),
        (RustType::Option(inner), _) => is_read_back(module, inner, value),
        (RustType::Vec(inner), Value::Array(items)) => items.iter().all(|it| is_read_back(module, inner, it)),
        (RustType::Map(inner), Value::Object(members)) => members.values().all(|it| is_read_back(module, inner, it)),
        (RustType::Item(id), _) => match (&module[*id].body, value) {
            (Body::Struct(it), Value::Object(members)) => {
                let holds = |field: &Field| match member(members, field) {
                    Some(value) => is_read_back(module, &field.ty, value),
                    None => field.omits_none(),
                };
                it.fields.iter().all(holds)
            }
            (Body::Newtype(inner), _) => is_read_back(module, inner, value),
            (body, _) => matches!(body, Body::Enum(_)),
        },
        _ => false,
    }
}

/// An expression of type `ty`. What has no literal is decoded from JSON.
pub fn expression(speller: &mut Speller, ty: &RustType, value: &Value) -> Code {
    literal(speller, ty, value).unwrap_or_else(|| {
        Code::call("serde_json::from_value", [json_macro(value)]).before(".expect(\"the default fits its type\")")
    })
}

fn literal(speller: &mut Speller, ty: &RustType, value: &Value) -> Option<Code> {
    Some(match (ty, value) {
        (RustType::Option(_), Value::Null) => Code::text("None"),
        (RustType::Option(inner), _) => Code::call("Some", [expression(speller, inner, value)]),
        (RustType::Primitive("bool"), _) => Code::text(value.as_bool()?),
        (RustType::Primitive("f64"), _) => Code::text(format!("{:?}", value.as_f64()?)),
        (RustType::Primitive("i32"), _) => Code::text(small_integer(value)?),
        (RustType::Primitive(_), _) => Code::text(value.as_i64()?),
        (RustType::String, Value::String(text)) => owned(text),
        (RustType::Library { path, .. }, _) => library(speller, path, value)?,
        (RustType::Vec(inner), Value::Array(items)) => {
            Code::group("vec![", items.iter().map(|item| expression(speller, inner, item)), "]")
        }
        (RustType::Map(inner), Value::Object(members)) => {
            let entry = |(key, value): (&String, _)| Code::call("", [owned(key), expression(speller, inner, value)]);
            let entries: Vec<_> = members.iter().map(entry).collect();
            Code::group("::from([", entries, "])").after(speller.import("std::collections::BTreeMap"))
        }
        (RustType::Item(id), _) => item(speller, *id, value)?,
        _ => return None,
    })
}

fn library(speller: &mut Speller, path: &str, value: &Value) -> Option<Code> {
    let (variant, argument) = match (path, value) {
        (VALUE, _) => return Some(json_macro(value)),
        (QUANTITY, Value::String(text)) => ("", owned(text)),
        (QUANTITY, Value::Number(number)) => ("", owned(&number.to_string())),
        (INT_OR_STRING, Value::String(text)) => ("::String", owned(text)),
        (INT_OR_STRING, _) => ("::Int", Code::text(small_integer(value)?)),
        _ => return None,
    };
    Some(Code::call(variant, [argument]).after(speller.library(path)))
}

fn item(speller: &mut Speller, id: ItemId, value: &Value) -> Option<Code> {
    let module = speller.module;
    let rest = match &module[id].body {
        Body::Enum(it) => Code::text(&it.variants.iter().find(|(wire, _)| value == wire)?.1).after("::"),
        Body::Newtype(inner) => Code::call("", [expression(speller, inner, value)]),
        Body::Struct(it) if it.has_default && value.as_object()?.is_empty() => Code::text("::default()"),
        Body::Struct(it) => struct_literal(speller, it, value.as_object()?)?,
    };
    Some(rest.after(speller.item(id)))
}

/// From the opening brace on.
fn struct_literal(speller: &mut Speller, it: &Struct, members: &Map<String, Value>) -> Option<Code> {
    let given = it.fields.iter().filter(|field| member(members, field).is_some()).count();
    let can_be_left_out = |field: &Field| field.default().is_some() || field.omits_none() || field.wire().is_none();
    if given < members.len() || !it.fields.iter().all(|it| member(members, it).is_some() || can_be_left_out(it)) {
        return None;
    }
    let mut parts = Vec::new();
    for field in &it.fields {
        let value = match (member(members, field), field.default()) {
            (None, _) if it.has_default => continue,
            (Some(value), _) | (None, Some(value)) => expression(speller, &field.ty, value),
            (None, None) if field.omits_none() => Code::text("None"),
            (None, None) => Code::text("Default::default()"),
        };
        parts.push(value.after(&format!("{}: ", field.ident)));
    }
    parts.extend(flag("..Default::default()", parts.len() < it.fields.len()));
    Some(Code::group(" {", parts, "}"))
}

fn member<'a>(members: &'a Map<String, Value>, field: &Field) -> Option<&'a Value> {
    members.get(field.wire()?)
}

fn small_integer(value: &Value) -> Option<i32> {
    value.as_i64()?.try_into().ok()
}

fn owned(text: &str) -> Code {
    Code::string(text).before(".into()")
}

fn json_macro(value: &Value) -> Code {
    Code::call("serde_json::json!", [Code::json(value)])
}
