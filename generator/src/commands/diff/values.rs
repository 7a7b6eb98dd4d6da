//! Values as the server compares them.

use std::collections::HashSet;

use crdsmith_schemas::Schema;
use serde_json::Value;

/// With `1.0` as `1`.
pub(super) fn normalized(value: &Value) -> Value {
    match value.as_f64() {
        Some(number) if value.is_f64() && number == number as i64 as f64 => (number as i64).into(),
        _ => value.clone(),
    }
}

/// Without null, which no enum lets through. A nullable node has its list inside `allOf`.
pub(super) fn allowed_values(node: &Schema) -> Option<Vec<Value>> {
    let mut lists = [node].into_iter().chain(&node.all_of).filter_map(|node| node.values.as_ref());
    let first = lists.find(|values| !values.is_empty())?;
    let others: Vec<HashSet<_>> = lists.map(HashSet::from_iter).collect();
    let is_allowed = |value: &&Value| !value.is_null() && others.iter().all(|list| list.contains(value));
    Some(first.iter().filter(is_allowed).map(normalized).collect())
}
