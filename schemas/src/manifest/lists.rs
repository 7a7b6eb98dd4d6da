//! Expands a `List`, such as the output of `kubectl get -o yaml`, into its items.

use super::{Data, Node, Quota};
use crate::Finding;

/// Returns the objects in `documents`, with each `List` replaced by its items.
pub fn objects(documents: Vec<Node>) -> Vec<Node> {
    let mut all = Vec::new();
    for mut document in documents {
        match items_of(&mut document).map(|items| &mut items.data) {
            Some(Data::List(items)) => all.extend(objects(std::mem::take(items))),
            Some(Data::Null) => {}
            _ => all.push(document),
        }
    }
    all
}

/// Restores `apiVersion` and `kind`, which the server leaves out of the items of a list of one kind.
pub(super) fn type_items(document: &mut Node, quota: &Quota) -> Result<(), Box<Finding>> {
    let Some(kind) = document.text("kind").strip_suffix("List") else { return Ok(()) };
    let ty = [("apiVersion", document.text("apiVersion")), ("kind", kind)].map(|(key, name)| (key, name.to_owned()));
    let Some(Node { data: Data::List(items), .. }) = items_of(document) else { return Ok(()) };
    for item in items {
        let is_untyped = item.get("kind").or(item.get("apiVersion")).is_none();
        if let (Data::Map(fields), true) = (&mut item.data, is_untyped) {
            for (key, name) in &ty {
                quota.count_values(2 + name.len() / size_of::<Node>(), item.origin)?;
                fields.insert((*key).to_owned(), Node::new(Data::String(name.clone()), item.origin));
            }
        }
        type_items(item, quota)?;
    }
    Ok(())
}

fn items_of(document: &mut Node) -> Option<&mut Node> {
    let is_list = document.text("kind").ends_with("List");
    match &mut document.data {
        Data::Map(fields) if is_list => fields.get_mut("items"),
        _ => None,
    }
}
