//! The values that an enum allows.

use std::collections::HashSet;

use crdsmith_schemas::{JsonType, Schema, whole_as_integer};
use serde_json::Value;

/// Returns the values of `enum`, which a nullable node has inside `allOf`. No enum lets null pass, or a value
/// of another type, such as the `false` that kubectl makes of an unquoted `Off`.
pub(super) fn allowed_values(node: &Schema) -> Option<Vec<Value>> {
    let mut lists = [node].into_iter().chain(&node.all_of).filter_map(|node| node.values.as_ref());
    let first = lists.find(|values| !values.is_empty())?;
    let others: Vec<HashSet<_>> = lists.map(HashSet::from_iter).collect();
    let has_type = |value: &Value| node.ty != Some(JsonType::String) || value.is_string();
    let is_allowed =
        |value: &&Value| !value.is_null() && has_type(value) && others.iter().all(|list| list.contains(value));
    Some(first.iter().filter(is_allowed).cloned().map(whole_as_integer).collect())
}
