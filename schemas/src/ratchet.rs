//! Ratcheting: an update may leave an invalid value unchanged. This module matches new values with their old ones.

use std::collections::HashMap;

use serde_json::Value;

use crate::{ListType, Schema};

/// Finds the old version of a list's item by its keys. Only the items of a map list have one.
pub struct OldItems<'a> {
    keys: &'a [String],
    by_key: HashMap<Vec<&'a Value>, &'a Value>,
}

impl<'a> OldItems<'a> {
    pub fn new(old: Option<&'a Value>, list: &'a Schema) -> Self {
        let mut items = Self { keys: &list.list_keys, by_key: HashMap::new() };
        let old = old.and_then(Value::as_array).filter(|_| list.list_type == Some(ListType::Map));
        // Of two items with one key, the first counts.
        for item in old.into_iter().flatten().rev() {
            items.by_key.extend(items.key(item).map(|key| (key, item)));
        }
        items
    }

    pub fn get(&self, new: &'a Value) -> Option<&'a Value> {
        if self.by_key.is_empty() { None } else { self.by_key.get(&self.key(new)?).copied() }
    }

    fn key(&self, item: &'a Value) -> Option<Vec<&'a Value>> {
        let is_scalar = |value: &&Value| value.is_string() || value.is_number() || value.is_boolean();
        self.keys.iter().map(|key| item.get(key).filter(is_scalar)).collect()
    }
}

/// Compares values as ratcheting does: a map list may be in another order, and a field without a schema always differs.
pub fn is_unchanged(new: &Value, old: &Value, schema: &Schema) -> bool {
    match (new, old, &schema.items) {
        (Value::Object(new), Value::Object(old), _) => {
            let is_same = |(name, new): (&String, _)| {
                old.get(name).zip(schema.field(name)).is_some_and(|(old, field)| is_unchanged(new, old, field))
            };
            new.len() == old.len() && new.iter().all(is_same)
        }
        (Value::Array(items), Value::Array(old_items), Some(item_schema))
            if schema.list_type == Some(ListType::Map) =>
        {
            let by_key = OldItems::new(Some(old), schema);
            let is_same = |item| by_key.get(item).is_some_and(|old| is_unchanged(item, old, item_schema));
            items.len() == old_items.len() && items.iter().all(is_same)
        }
        _ => new == old,
    }
}
