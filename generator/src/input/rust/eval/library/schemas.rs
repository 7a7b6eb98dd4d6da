//! Models the schemas of schemars and the rules of kube. Each is a map of JSON keywords, even where the library has a
//! struct.

use crdsmith_schemas::Keyword;
use heck::ToLowerCamelCase;
use json_patch::jsonptr::Pointer;

use super::MethodCall;
use crate::input::rust::eval::converter::Converter;
use crate::input::rust::eval::derived_schema::{self, Splices};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::iteration::{extend_map, items};
use crate::input::rust::eval::value::{Equality, MapValue, Pending, Value};
use crate::input::rust::types::Ty;

/// The fields that are flattened into their parent's JSON: those of schemars 0.8's `SchemaObject`, and kube's
/// `Rule::message`.
const FLATTENED_FIELDS: [&str; 9] =
    ["schema", "metadata", "subschemas", "number", "string", "array", "object", "extensions", "message"];

pub fn constant(owner: (&str, &str), name: &str) -> Option<Value> {
    let word = Value::text(name.to_lowercase());
    Some(match (owner, name) {
        (("schemars", "InstanceType"), _) => word,
        (("kube", "Reason"), _) if name.starts_with("FieldValue") => Value::text(name),
        (("kube", "ListMerge"), "Atomic" | "Set") => Value::object([(Keyword::ListType.name(), word)]),
        (("kube", "MapMerge" | "StructMerge"), "Atomic" | "Granular") => {
            Value::object([(Keyword::MapType.name(), word)])
        }
        _ => return None,
    })
}

/// Returns the JSON key of a struct field.
fn json_key(field: &str) -> Value {
    Value::text(match field {
        "instance_type" => Keyword::Type.name().to_owned(),
        "enum_values" => Keyword::Enum.name().to_owned(),
        "const_value" => "const".to_owned(),
        "reference" => "$ref".to_owned(),
        other => other.trim_end_matches("_schema").to_lower_camel_case(),
    })
}

/// Converts a value to a rule, as `Rule::from` does.
pub fn rule(source: &Value) -> Evaluated<Value> {
    match source.without_into() {
        Value::Map(_) => Ok(source.without_into().clone()),
        Value::Text(_) => Ok(Value::object([("rule", source.clone())])),
        Value::List(pair) if let [rule, message] = pair.borrow().as_slice() => {
            Ok(Value::object([("rule", rule.clone()), ("message", message.clone())]))
        }
        other => Err(cannot(format_args!("{} as a rule", other.describe()))),
    }
}

/// Runs kube's `validate(schema, rule)`.
pub fn add_rule(schema: &MapValue, added: &Value, equality: &dyn Equality) -> Evaluated<Value> {
    let key = Value::text(Keyword::Validations.name());
    let mut rules = schema.get(&key, equality)?.map_or(Ok(Vec::new()), |rules| items(&rules, equality.budget()))?;
    rules.push(rule(added)?);
    schema.insert(key, Value::list(rules), equality)?;
    Ok(Value::ok(Value::Null))
}

/// Calls `owner::name(arguments)`; `None` if that is not a function for schemas or rules.
pub fn function(
    owner: &Ty,
    name: &str,
    arguments: &[Value],
    splices: &Splices,
    converter: &Converter<'_>,
) -> Evaluated<Option<Value>> {
    Ok(Some(match (owner.library_name(), name, arguments) {
        (_, "json_schema", [_]) => splices.schema_of(owner),
        (Some(("schemars", "Schema" | "SingleOrVec")), "Object" | "Bool" | "Single" | "Vec", [value]) => {
            converter.with_type(value.clone(), owner)?
        }
        (Some(("kube", "Rule")), "new" | "from", [source]) => rule(source)?,
        (Some(("kube", "Message")), "Message", [text]) => Value::object([("message", text.clone())]),
        (Some(("kube", "Message")), "Expression", [text]) => Value::object([("messageExpression", text.clone())]),
        (Some(("kube", "MergeStrategy")), _, [strategy]) => strategy.clone(),
        (Some(("kube", "ListMerge")), "Map", [keys]) => {
            Value::object([(Keyword::ListType.name(), Value::text("map")), (Keyword::ListMapKeys.name(), keys.clone())])
        }
        _ => return Ok(None),
    }))
}

pub fn method(
    map: &MapValue,
    MethodCall { name, arguments, .. }: MethodCall<'_>,
    converter: &Converter<'_>,
) -> Evaluated<Option<Value>> {
    let schema = Value::Map(map.clone());
    Ok(Some(match (name, arguments) {
        ("as_object" | "as_object_mut", []) => Value::Some(schema.into()),
        ("ensure_object" | "into_object" | "to_value" | "as_value", []) => schema,
        (_, []) if FLATTENED_FIELDS.contains(&name) => schema,
        ("message" | "reason" | "field_path" | "optional_old_self", [value]) => {
            set_field(map, name, value.clone(), converter)?;
            schema
        }
        ("pointer" | "pointer_mut", [pointer]) if let Some(pointer) = pointer.as_string() => {
            let Ok(pointer) = Pointer::parse(&pointer) else { return Ok(Some(Value::Null)) };
            let mut keys = pointer.tokens().map(|key| Value::text(key.decoded()));
            Value::option(keys.try_fold(Some(schema), |node, key| match node {
                Some(Value::Map(map)) => derived_schema::get(&map, &key, converter),
                _ => Ok(None),
            })?)
        }
        _ => return Ok(None),
    }))
}

/// Reads a field of a schema or a rule.
pub fn field(map: &MapValue, field: &str, equality: &dyn Equality) -> Evaluated<Value> {
    let schema = Value::Map(map.clone());
    let empty = match field {
        "schema" | "extensions" => return Ok(schema),
        _ if FLATTENED_FIELDS.contains(&field) => return Ok(Value::Some(schema.into())),
        "properties" => Value::map(Vec::new()),
        "required" | "examples" => Value::list(Vec::new()),
        _ => return Ok(Value::option(derived_schema::get(map, &json_key(field), equality)?)),
    };
    let present = if field == "properties" {
        derived_schema::get(map, &json_key(field), equality)?
    } else {
        map.get(&json_key(field), equality)?
    };
    let value = present.unwrap_or(empty);
    map.insert(json_key(field), value.clone(), equality)?;
    Ok(value)
}

/// Sets a field of a schema or a rule.
pub fn set_field(map: &MapValue, field: &str, value: Value, converter: &Converter<'_>) -> Evaluated<()> {
    let value = match value.without_into() {
        Value::Some(inner) => inner.without_into().clone(),
        other => other.clone(),
    };
    match &value {
        Value::Pending(pending) if matches!(**pending, Pending::Default) => Ok(()),
        Value::Null if FLATTENED_FIELDS.contains(&field) => Ok(()),
        Value::Null => derived_schema::remove(map, &json_key(field), converter).map(drop),
        Value::Map(_) | Value::List(_) if FLATTENED_FIELDS.contains(&field) => extend_map(map, &value, converter),
        _ => {
            let value = if field.ends_with("properties") { converter.convert(value, &Ty::AnyObject)? } else { value };
            map.insert(json_key(field), value, converter).map(drop)
        }
    }
}
