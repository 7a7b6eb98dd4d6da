//! Shapes that work on a value's JSON.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Changes, Compare, Mode, Write};

/// Any JSON. An override merges objects and replaces all else.
pub struct FreeForm;

impl<T: Serialize> Compare<T> for FreeForm {
    fn compare(&self, changes: &mut Changes, old: &T, new: &T) {
        match (serde_json::to_value(old), serde_json::to_value(new)) {
            (Ok(old), Ok(new)) => compare_json(changes, &old, &new),
            (old, new) => changes.record_unless(old.is_err() && new.is_err()),
        }
    }
}

impl<T: Clone + DeserializeOwned + Serialize> Write<T> for FreeForm {
    fn write(&self, mode: Mode, target: &mut T, source: &T) {
        let merged = || {
            let mut merged = serde_json::to_value(&*target).ok()?;
            merge(&mut merged, serde_json::to_value(source).ok()?);
            T::deserialize(merged).ok()
        };
        match (mode == Mode::Overlay).then(merged).flatten() {
            Some(merged) => *target = merged,
            None => target.clone_from(source),
        }
    }
}

fn compare_json(changes: &mut Changes, old: &Value, new: &Value) {
    let (Value::Object(old), Value::Object(new)) = (old, new) else { return changes.record_unless(old == new) };
    for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        changes.inside(key, |changes| match (old.get(key), new.get(key)) {
            (Some(old), Some(new)) => compare_json(changes, old, new),
            _ => changes.record(),
        });
    }
}

fn merge(target: &mut Value, source: Value) {
    match (target, source) {
        (Value::Object(target), Value::Object(source)) => {
            for (key, value) in source {
                merge(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, source) => *target = source,
    }
}
