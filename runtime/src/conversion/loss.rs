//! Finds what a round trip through another version loses. It compares values, so it covers hand-written steps too.

use crdsmith_markers::FieldPath;
use serde::Serialize;
use serde_json::Value;

use super::json::{identity_in, schema_of_member};

/// The parts in which a value differs from the result of its round trip. A list that differs is there whole.
#[derive(Clone, Debug, Default)]
pub struct Loss {
    pub was: Value,
    pub became: Value,
}

pub fn paths<T: Serialize>(original: &T, returned: &T) -> Vec<String> {
    let json = |value| serde_json::to_value(value).unwrap_or_default();
    Loss::between(json(original), json(returned)).paths()
}

impl Loss {
    pub fn between(mut was: Value, mut became: Value) -> Self {
        if was == became {
            return Self::default();
        }
        remove_shared(&mut was, &mut became);
        Self { was, became }
    }

    /// Returns whether the round trip changed nothing.
    pub fn is_empty(&self) -> bool {
        self.was == self.became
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

    /// Takes the defaults that the round trip added for values that were there, so that restoring leaves them in.
    pub fn accept_defaults(&mut self, schema: &Value) {
        accept_defaults(&mut self.was, &self.became, schema);
    }

    /// Keeps the lost values that `keep` accepts. It gets each value that a field manager can own, with its path.
    pub fn retain(&mut self, schema: &Value, mut keep: impl FnMut(&str, &Value) -> bool) {
        if !self.is_empty() {
            retain(&mut self.was, Some(&self.became), schema, "", &mut keep);
        }
    }

    /// Lists the values that [`Self::retain`] asks about.
    pub fn owned_values(&self, schema: &Value) -> Vec<(String, Value)> {
        let mut values = Vec::new();
        self.clone().retain(schema, |path, value| {
            values.push((path.to_owned(), value.clone()));
            true
        });
        values
    }
}

fn remove_shared(one: &mut Value, other: &mut Value) {
    let (Value::Object(one), Value::Object(other)) = (one, other) else { return };
    one.retain(|name, member| {
        let Some(other_member) = other.get_mut(name) else { return true };
        let differs = member != other_member;
        if differs {
            remove_shared(member, other_member);
        } else {
            other.remove(name);
        }
        differs
    });
}

fn accept_defaults(was: &mut Value, became: &Value, schema: &Value) {
    match (was, became) {
        (Value::Object(was), Value::Object(became)) => {
            for (name, returned) in became {
                let schema = schema_of_member(schema, name);
                if let Some(member) = was.get_mut(name) {
                    accept_defaults(member, returned, schema);
                } else if schema.get("default").is_some() {
                    was.insert(name.clone(), returned.clone());
                }
            }
        }
        (Value::Array(was), Value::Array(became)) if was.len() == became.len() => {
            for (item, returned) in was.iter_mut().zip(became) {
                accept_defaults(item, returned, &schema["items"]);
            }
        }
        _ => {}
    }
}

/// Returns whether `was` stays. An object or a list that only the loss has goes with the last value in it.
fn retain(
    was: &mut Value,
    became: Option<&Value>,
    schema: &Value,
    path: &str,
    keep: &mut impl FnMut(&str, &Value) -> bool,
) -> bool {
    if became == Some(was) {
        return true;
    }
    let returned_items = became.and_then(Value::as_array);
    match was {
        Value::Object(members) if !members.is_empty() || became.is_some_and(Value::is_object) => {
            members.retain(|name, member| {
                let became = became.and_then(|became| became.get(name));
                retain(member, became, schema_of_member(schema, name), &format!("{path}.{name}"), keep)
            });
            !members.is_empty() || became.is_some_and(Value::is_object)
        }
        Value::Array(items)
            if items.first().is_some_and(|item| identity_in(schema, item).is_some())
                && returned_items.is_none_or(|returned| returned.len() == items.len()) =>
        {
            let mut returned = returned_items.into_iter().flatten();
            items.retain_mut(|item| {
                let (path, became) =
                    (format!("{path}{}", identity_in(schema, item).unwrap_or_default()), returned.next());
                retain(item, became, &schema["items"], &path, keep) || became.is_some()
            });
            !items.is_empty()
        }
        _ => keep(path, was),
    }
}
