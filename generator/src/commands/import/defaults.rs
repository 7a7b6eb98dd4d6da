//! Default values as Rust expressions.

use serde_json::{Map, Value};

use super::file_imports::FileImports;
use super::items::{Body, INT_OR_STRING, ItemId, Module, QUANTITY, RustField, RustType, Struct, VALUE};
use super::syntax::Code;

/// Returns whether `value` is what `Default::default()` gives, so that a bare `#[serde(default)]` says it.
pub fn is_implicit(module: &Module, ty: &RustType, value: &Value) -> bool {
    match (ty, value) {
        (RustType::Primitive(_), _) => *value == false || value.as_f64() == Some(0.0),
        (RustType::String, _) => *value == "",
        (RustType::Vec(_), Value::Array(items)) => items.is_empty(),
        (RustType::Map(_) | RustType::JsonObject, Value::Object(members)) => members.is_empty(),
        (RustType::Item(id), _) => match (&module[*id].body, value) {
            (Body::Enum(body), Value::String(value)) => body.default.as_ref() == Some(value),
            (Body::Struct(body), Value::Object(members)) => body.has_default && members.is_empty(),
            _ => false,
        },
        _ => false,
    }
}

/// Returns whether the generator reads exactly `value` from its expression. If not, a `default` marker repeats it.
///
/// The two differ where serde adds the defaults of children, spells a number another way, or drops a null.
pub fn is_read_back(module: &Module, ty: &RustType, value: &Value) -> bool {
    match (ty, value) {
        (_, Value::Null) => false,
        (RustType::Primitive("f64"), _) => value.is_f64(),
        (RustType::Primitive(_) | RustType::String, _) => !value.is_f64(),
        (RustType::Library { path, .. }, Value::String(_)) => path == QUANTITY || path == INT_OR_STRING,
        (RustType::Library { path, .. }, _) => path == INT_OR_STRING && small_integer(value).is_some(),
        (RustType::Option(inner), _) => is_read_back(module, inner, value),
        (RustType::Vec(inner), Value::Array(items)) => items.iter().all(|element| is_read_back(module, inner, element)),
        (RustType::Map(inner), Value::Object(members)) => {
            members.values().all(|element| is_read_back(module, inner, element))
        }
        (RustType::Item(id), _) => match (&module[*id].body, value) {
            (Body::Struct(body), Value::Object(members)) => {
                let holds = |field: &RustField| match member(members, field) {
                    Some(value) => is_read_back(module, &field.ty, value),
                    None => field.omits_none(),
                };
                body.fields.iter().all(holds)
            }
            (Body::Newtype(inner), _) => is_read_back(module, inner, value),
            (body, _) => matches!(body, Body::Enum(_)),
        },
        _ => false,
    }
}

/// Returns an expression of type `ty`. A value that has no literal is decoded from JSON.
pub fn expression(imports: &mut FileImports, ty: &RustType, value: &Value) -> Code {
    literal(imports, ty, value).unwrap_or_else(|| {
        Code::call("serde_json::from_value", [json_macro(value)]).before(".expect(\"the default fits its type\")")
    })
}

fn literal(imports: &mut FileImports, ty: &RustType, value: &Value) -> Option<Code> {
    Some(match (ty, value) {
        (RustType::Option(_), Value::Null) => Code::text("None"),
        (RustType::Option(inner), _) => Code::call("Some", [expression(imports, inner, value)]),
        (RustType::Primitive("bool"), _) => Code::text(value.as_bool()?),
        (RustType::Primitive("f64"), _) => Code::text(format!("{:?}", value.as_f64()?)),
        (RustType::Primitive("i32"), _) => Code::text(small_integer(value)?),
        (RustType::Primitive(_), _) => Code::text(value.as_i64()?),
        (RustType::String, Value::String(text)) => owned(text),
        (RustType::Library { path, .. }, _) => library(imports, path, value)?,
        (RustType::Vec(inner), Value::Array(items)) => {
            Code::group("vec![", items.iter().map(|item| expression(imports, inner, item)), "]")
        }
        (RustType::Map(inner), Value::Object(members)) => {
            let entry = |(key, value): (&String, _)| Code::call("", [owned(key), expression(imports, inner, value)]);
            let entries: Vec<_> = members.iter().map(entry).collect();
            Code::group("::from([", entries, "])").after(imports.import("std::collections::BTreeMap"))
        }
        (RustType::Item(id), _) => item(imports, *id, value)?,
        _ => return None,
    })
}

fn library(imports: &mut FileImports, path: &str, value: &Value) -> Option<Code> {
    let (variant, argument) = match (path, value) {
        (VALUE, _) => return Some(json_macro(value)),
        (QUANTITY, Value::String(text)) => ("", owned(text)),
        (QUANTITY, Value::Number(number)) => ("", owned(&number.to_string())),
        (INT_OR_STRING, Value::String(text)) => ("::String", owned(text)),
        (INT_OR_STRING, _) => ("::Int", Code::text(small_integer(value)?)),
        _ => return None,
    };
    Some(Code::call(variant, [argument]).after(imports.library(path)))
}

fn item(imports: &mut FileImports, id: ItemId, value: &Value) -> Option<Code> {
    let module = imports.module;
    let rest = match &module[id].body {
        Body::Enum(body) => Code::text(&body.variants.iter().find(|(wire, _)| value == wire)?.1).after("::"),
        Body::Newtype(inner) => Code::call("", [expression(imports, inner, value)]),
        Body::Struct(body) if body.has_default && value.as_object()?.is_empty() => Code::text("::default()"),
        Body::Struct(body) => struct_literal(imports, body, value.as_object()?)?,
    };
    Some(rest.after(imports.item(id)))
}

/// Returns a struct literal without its name.
fn struct_literal(imports: &mut FileImports, body: &Struct, members: &Map<String, Value>) -> Option<Code> {
    let given = body.fields.iter().filter(|field| member(members, field).is_some()).count();
    let can_be_left_out = |field: &RustField| field.default().is_some() || field.omits_none() || field.wire().is_none();
    if given < members.len()
        || !body.fields.iter().all(|field| member(members, field).is_some() || can_be_left_out(field))
    {
        return None;
    }
    let mut parts = Vec::new();
    for field in &body.fields {
        let value = match (member(members, field), field.default()) {
            (None, _) if body.has_default => continue,
            (Some(value), _) | (None, Some(value)) => expression(imports, &field.ty, value),
            (None, None) if field.omits_none() => Code::text("None"),
            (None, None) => Code::text("Default::default()"),
        };
        parts.push(value.after(&format!("{}: ", field.ident)));
    }
    if parts.len() < body.fields.len() {
        parts.push(Code::text("..Default::default()"));
    }
    Some(Code::group(" {", parts, "}"))
}

fn member<'a>(members: &'a Map<String, Value>, field: &RustField) -> Option<&'a Value> {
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
