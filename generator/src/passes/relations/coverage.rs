//! Paths into the old version of a type, and the fields there that a conversion leaves unaccounted for.

use std::collections::{HashMap, HashSet};

use crate::diagnostics::Diagnostic;
use crate::model::declared::{Declarations, Field, Item, ItemId, Name};

/// The fields that lead to a value, from the outermost.
pub type Path<'a> = Vec<&'a Field>;

/// Follows dotted wire names through structs, options and boxes. A Rust name alone is a path too.
pub fn resolve<'a>(declarations: &'a Declarations, root: &'a Item, name: &Name) -> Result<Path<'a>, Diagnostic> {
    if let Some(field) = root.serialized_fields().find(|field| field.wire_name() == Some(&name.text)) {
        return Ok(vec![field]);
    }
    if let Some(field) = root.serialized_fields().find(|field| field.rust_name() == name.text) {
        return Ok(vec![field]);
    }
    let error = |message: String| Diagnostic::error("conversion", message).at(name.origin);
    let mut path = Path::new();
    for step in name.text.split('.') {
        let owner = match path.last() {
            None => root,
            Some(parent) => parent.ty.item_inside().map(|id| &declarations[id]).ok_or_else(|| {
                error(format!("`{}` is not a struct, so the path cannot go on to `{step}`", parent.rust_name()))
                    .help("carry the whole of it, or move the part in a function given as `with`")
            })?,
        };
        let properties = properties(declarations, owner, &[], &mut HashSet::new());
        let names = || properties.iter().map(|(name, _)| *name);
        let (_, fields) = properties.iter().find(|(name, _)| *name == step).ok_or_else(|| {
            error(format!("`{}` has no field `{step}`", owner.name))
                .related(owner.origin, "the path has reached this type")
                .suggest(step, names())
        })?;
        path.extend(fields);
    }
    Ok(path)
}

/// The wire names of a struct's fields, also of flattened ones, with the paths to them.
///
/// A struct that is flattened again has no new names, and could be so without end.
fn properties<'a>(
    declarations: &'a Declarations,
    item: &'a Item,
    through: &[&'a Field],
    flattened: &mut HashSet<ItemId>,
) -> Vec<(&'a str, Path<'a>)> {
    let paths = item.serialized_fields().flat_map(|field| {
        let path = [through, &[field]].concat();
        match (field.wire_name(), field.ty.item_inside()) {
            (Some(name), _) => vec![(name, path)],
            (None, Some(id)) if flattened.insert(id) => properties(declarations, &declarations[id], &path, flattened),
            _ => Vec::new(),
        }
    });
    paths.collect()
}

/// The outermost fields below `prefix` that no path in `accounted` ends at or goes through. Those all start
/// with `prefix`.
pub fn unaccounted<'a>(
    declarations: &'a Declarations,
    item: &'a Item,
    prefix: &[&'a Field],
    accounted: &[&Path<'a>],
) -> Vec<Path<'a>> {
    let mut by_field: HashMap<*const Field, Vec<&Path<'a>>> = HashMap::new();
    for &path in accounted.iter().filter(|path| path.len() > prefix.len()) {
        by_field.entry(path[prefix.len()]).or_default().push(path);
    }
    let paths = item.serialized_fields().flat_map(|field| {
        let path = [prefix, &[field]].concat();
        let below = by_field.remove(&std::ptr::from_ref(field)).unwrap_or_default();
        match field.ty.item_inside() {
            _ if below.iter().any(|other| other.len() == path.len()) => Vec::new(),
            Some(id) if !below.is_empty() => unaccounted(declarations, &declarations[id], &path, &below),
            _ => vec![path],
        }
    });
    paths.collect()
}
