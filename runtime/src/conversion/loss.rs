//! Finds what a round trip through another version loses. It compares values, so it covers hand-written steps too.

use crdsmith_markers::FieldPath;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The parts in which a value differs from the result of its round trip.
///
/// The annotation `dropped-fields` stores this struct, so the names of its fields must not change.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Loss {
    was: Value,
    became: Value,
}

pub fn paths<T: Serialize>(original: &T, returned: &T) -> Vec<String> {
    let json = |value| serde_json::to_value(value).unwrap_or_default();
    Loss::between(json(original), json(returned)).paths()
}

impl Loss {
    pub fn between(mut was: Value, mut became: Value) -> Self {
        remove_shared(&mut was, &mut became);
        Self { was, became }
    }

    /// Returns the paths of the lost values. An empty list or object holds nothing to lose.
    pub fn paths(&self) -> Vec<String> {
        fn collect(value: &Value, path: FieldPath, paths: &mut Vec<String>) {
            match value {
                Value::Null => {}
                Value::Array(items) if items.is_empty() => {}
                Value::Object(members) => {
                    for (key, member) in members {
                        collect(member, path.field(key), paths);
                    }
                }
                _ => paths.push(path.into()),
            }
        }
        let mut paths = Vec::new();
        collect(&self.was, FieldPath::default(), &mut paths);
        paths.sort();
        paths
    }

    /// Restores the lost values, except where `current` has been edited since.
    pub fn restore(&self, current: &mut Value) {
        restore(&self.was, &self.became, current);
    }
}

fn remove_shared(one: &mut Value, other: &mut Value) {
    if one == other {
        (*one, *other) = (Value::Null, Value::Null);
    } else if let (Value::Object(one), Value::Object(other)) = (one, other) {
        for (key, member) in one.iter_mut() {
            if let Some(other_member) = other.get_mut(key) {
                remove_shared(member, other_member);
            }
        }
        one.retain(|_, member| !member.is_null());
        other.retain(|_, member| !member.is_null());
    }
}

fn restore(was: &Value, became: &Value, current: &mut Value) {
    let Value::Object(members) = was else {
        if current == became {
            current.clone_from(was);
        }
        return;
    };
    if current.is_null() {
        *current = Map::new().into();
    }
    let Value::Object(current) = current else { return };
    let added = became.as_object().into_iter().flat_map(Map::keys).filter(|key| !members.contains_key(*key));
    for key in members.keys().chain(added) {
        restore(&was[key], &became[key], current.entry(key).or_insert(Value::Null));
    }
    current.retain(|_, member| !member.is_null());
}
