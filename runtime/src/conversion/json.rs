//! Small operations on JSON values and their schemas.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

pub fn member_at<'a>(value: &'a Value, path: &[String]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, name| value.get(name))
}

/// Returns the object at `path`, after making it and those around it if they are absent.
pub fn object_at<'a>(value: &'a mut Value, path: &[String]) -> &'a mut Map<String, Value> {
    path.iter().fold(as_object(value), |object, name| as_object(object.entry(name).or_insert(Value::Null)))
}

/// Returns the members of `value`, after replacing anything but an object by an empty one.
pub fn as_object(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        *value = Map::new().into();
    }
    value.as_object_mut().expect("the value is an object now")
}

/// Lists the member names of those values that are objects, each once.
pub fn names_in<const N: usize>(values: [Option<&Value>; N]) -> BTreeSet<&String> {
    values.into_iter().flatten().filter_map(Value::as_object).flat_map(Map::keys).collect()
}

pub fn without_null_members(mut value: Value) -> Value {
    fn remove_nulls(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(remove_nulls),
            Value::Object(members) => {
                members.retain(|_, member| !member.is_null());
                members.values_mut().for_each(remove_nulls);
            }
            _ => {}
        }
    }
    remove_nulls(&mut value);
    value
}

/// Returns whether two values are equal, taking a null member for an absent one.
pub fn are_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(_), Value::Object(_)) => {
            names_in([Some(one), Some(other)]).into_iter().all(|name| are_alike(&one[name], &other[name]))
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| are_alike(one, other))
        }
        _ => one == other,
    }
}

pub fn schema_of_member<'a>(schema: &'a Value, name: &str) -> &'a Value {
    schema["properties"].get(name).unwrap_or(&schema["additionalProperties"])
}

/// Returns what identifies an item to the server: its keys in a map list, or itself in a set. `None` in an atomic list.
pub fn identity_in(list_schema: &Value, item: &Value) -> Option<Value> {
    match list_schema["x-kubernetes-list-map-keys"].as_array() {
        Some(keys) => Some(keys.iter().filter_map(Value::as_str).map(|key| item[key].clone()).collect()),
        None => (list_schema["x-kubernetes-list-type"] == "set").then(|| item.clone()),
    }
}
