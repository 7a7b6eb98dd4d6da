//! Resolves the paths of `from` and `dropped`, which lead into the old version of a struct.

use std::collections::HashSet;

use crate::diagnostics::{Code, Diagnostic};
use crate::model::FieldPath;
use crate::model::declared::{Declarations, FieldId, ItemId, Name};

/// Follows wire names through structs, options and boxes, and returns the fields on the way. The Rust name of a field
/// of `root` is a path too.
pub(super) fn resolve(declarations: &Declarations, root: ItemId, written: &Name) -> Result<Vec<FieldId>, Diagnostic> {
    let fields = || declarations.serialized_fields(root);
    let by_wire_name = fields().find(|(_, field)| field.wire_name() == Some(&written.text));
    if let Some((id, _)) = by_wire_name.or_else(|| fields().find(|(_, field)| field.rust_name() == written.text)) {
        return Ok(vec![id]);
    }
    let error = |message: String| Diagnostic::of(Code::Conversion, message).at(written.origin);
    let (mut owner, mut rest, mut chain) = (root, FieldPath::parse(&written.text), Vec::new());
    loop {
        let properties = properties(declarations, owner, &[], &mut HashSet::new());
        // In reverse, so that the first of two fields with one name is chosen.
        let Some((fields, after)) = rest.split_first(properties.iter().rev().map(|(name, fields)| (*name, fields)))
        else {
            let (owner, word) = (&declarations[owner], rest.first_word());
            return Err(error(format!("`{}` has no field `{word}`", owner.name))
                .related(owner.origin, "the path has reached this type")
                .suggest(word, properties.iter().map(|(name, _)| *name)));
        };
        chain.extend(fields);
        if after.is_root() {
            return Ok(chain);
        }
        let parent = &declarations[chain[chain.len() - 1]];
        let Some(inner) = parent.ty.item_inside().filter(|_| after.has_field()) else {
            let name = parent.rust_name();
            let message = if after.has_field() {
                format!("`{name}` is not a struct, so the path cannot go on to `{}`", after.first_word())
            } else {
                format!("the path ends at `{name}[*]`, which is not a field")
            };
            return Err(error(message).help("convert the whole field, or move the part in a function given as `with`"));
        };
        (owner, rest) = (inner, after);
    }
}

/// Lists the wire names of a struct's fields, flattened ones included, each with the chain of fields that leads to it.
///
/// `flattened` ends the search at a struct that is flattened again, which adds no names.
fn properties<'a>(
    declarations: &'a Declarations,
    item: ItemId,
    through: &[FieldId],
    flattened: &mut HashSet<ItemId>,
) -> Vec<(&'a str, Vec<FieldId>)> {
    let found = declarations.serialized_fields(item).flat_map(|(id, field)| {
        let chain = [through, &[id]].concat();
        match (field.wire_name(), field.ty.item_inside()) {
            (Some(name), _) => vec![(name, chain)],
            (None, Some(inner)) if flattened.insert(inner) => properties(declarations, inner, &chain, flattened),
            _ => Vec::new(),
        }
    });
    found.collect()
}
