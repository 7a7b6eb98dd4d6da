//! Maps the fields of a struct, or of a variant.

use crdsmith::conversion::plan::{Constant, Fill, Move, Place, StructMapping};
use serde_json::json;

use super::planner::{Planner, absence_carries_over};
use crate::model::declared::{
    Carry, Conversion, Declarations, Direction, Field, FieldId, FieldLink, ItemId, Missing, Shape, Style, VariantLink,
    Wire,
};
use crate::passes::relations::encoding::{Members, zero_value};

/// Returns `None` if only Rust can convert the struct.
pub(super) fn of_struct(
    planner: &mut Planner<'_>,
    conversion: &Conversion,
    links: &[FieldLink],
    direction: Direction,
) -> Option<StructMapping> {
    let (declarations, types) = (planner.declarations, [conversion.old, conversion.new]);
    let [source, target] = direction.order(types).map(|id| &declarations[id]);
    if [source, target].iter().any(|item| !matches!(item.body_at(0).style, Style::Named | Style::Newtype)) {
        return None;
    }
    let mut mapping = StructMapping { runs_code: conversion.functions.is_some(), ..StructMapping::default() };
    if conversion.kinds.is_none() {
        (source.constants == target.constants).then_some(())?;
        mapping.copies.extend(source.constants.iter().map(|(name, _)| name.clone()));
    }
    for link in links.iter().filter(|link| declarations[link.new].wire != Wire::Envelope) {
        let added = add_link(planner, [&link.old, &[link.new]], &link.carry, direction, &mut mapping);
        mapping.runs_code |= added.is_none();
    }
    // A field that has moved out of an object goes back into it, after the object itself.
    mapping.moves.sort_by_key(|moved| if let Place::At(path) = &moved.to { path.len() } else { 0 });
    if !mapping.runs_code {
        let targets = links.iter().map(|link| direction.order([link.old.clone(), vec![link.new]])).map(|[_, to]| to);
        let mut fills = Vec::new();
        match add_fills(planner, direction.order(types)[1], &[], &targets.collect::<Vec<_>>(), &mut fills) {
            Some(()) => mapping.fills = fills,
            None => mapping.runs_code = true,
        }
    }
    Some(mapping)
}

/// Returns `None` if only Rust can convert one of the fields.
pub(super) fn of_variant(
    planner: &mut Planner<'_>,
    conversion: &Conversion,
    link: &VariantLink,
    direction: Direction,
) -> Option<StructMapping> {
    let (declarations, mut mapping) = (planner.declarations, StructMapping::default());
    for ([old, new], carry) in link.fields(declarations, conversion) {
        if [old, new].iter().any(|id| declarations[*id].wire != Wire::Skipped) {
            add_link(planner, [&[old], &[new]], carry, direction, &mut mapping)?;
        }
    }
    Some(mapping)
}

/// `chains` lead to the old field and the new. Returns `None` if only Rust can convert between them.
fn add_link(
    planner: &mut Planner<'_>,
    chains: [&[FieldId]; 2],
    carry: &Carry,
    direction: Direction,
    mapping: &mut StructMapping,
) -> Option<()> {
    let declarations = planner.declarations;
    let fields = chains.map(|chain| &declarations[chain[chain.len() - 1]]);
    let ([source_chain, target_chain], [source, target]) = (direction.order(chains), direction.order(fields));
    let (from, to) = (place(declarations, source_chain)?, place(declarations, target_chain)?);
    // If the field has moved out of an optional object, that object is absent with it.
    let is_in_option = declarations.fields(target_chain).iter().any(|field| field.ty.is_option());
    if !is_in_option && !absence_carries_over(&declarations.fields(source_chain), target) {
        return None;
    }
    let via = planner.via(fields, carry)?;
    let drops_null = source.ty.is_option() && (!target.ty.is_option() || target_chain.len() > 1);
    let default = match (&source.missing, &target.missing) {
        (Missing::Default(own), Missing::Default(other)) if own == other => None,
        (Missing::Default(own), _) if source_chain.len() == 1 => Some(own.clone()),
        _ => None,
    };
    match &from {
        Place::At(path) if path.len() == 1 && from == to && via.is_copy() && !drops_null && default.is_none() => {
            mapping.copies.extend(path.clone());
        }
        _ => mapping.moves.push(Move { from, to, via, drops_null, default }),
    }
    Some(())
}

/// Returns `None` if the field at the end of `chain` has no place of its own in the JSON.
fn place(declarations: &Declarations, chain: &[FieldId]) -> Option<Place> {
    let (at, last) = (member_path(declarations, chain)?, chain[chain.len() - 1]);
    if declarations[last].wire != Wire::Flattened {
        return Some(Place::At(at));
    }
    let own = Members::of_type(declarations, &declarations[last].ty);
    if !own.is_open {
        return Some(Place::Members { at, only: own.names });
    }
    let mut except = Members::of_fields(declarations, declarations[last.item].body_at(last.variant)).names;
    except.extend(declarations[last.item].constants.iter().map(|(name, _)| name.clone()));
    except.retain(|name| !own.names.contains(name));
    Some(Place::Rest { at, except })
}

fn member_path(declarations: &Declarations, chain: &[FieldId]) -> Option<Vec<String>> {
    let mut path = Vec::new();
    for (position, id) in chain.iter().enumerate() {
        let (owner, field) = (&declarations[id.item], &declarations[*id]);
        let has_adapter = position + 1 < chain.len() && matches!(field.ty.shape, Shape::Described(_));
        match owner.body_at(id.variant).style {
            _ if has_adapter || owner.wire_as.is_some() || field.wire == Wire::Skipped => return None,
            Style::Named => path.extend(field.wire_name().map(str::to_owned)),
            Style::Newtype => {}
            Style::Tuple | Style::Unit => return None,
        }
    }
    Some(path)
}

/// Fills the fields of `item`, which `prefix` leads to, that are not among the `linked`.
///
/// Returns `None` if only Rust knows the value of one.
fn add_fills(
    planner: &mut Planner<'_>,
    item: ItemId,
    prefix: &[FieldId],
    linked: &[Vec<FieldId>],
    fills: &mut Vec<Fill>,
) -> Option<()> {
    let declarations = planner.declarations;
    for (id, field) in declarations.serialized_fields(item) {
        let chain = [prefix, &[id]].concat();
        let is_left_out = field.ty.is_option() || matches!(field.missing, Missing::Unset);
        if linked.contains(&chain) {
            continue;
        }
        if linked.iter().any(|link| link.starts_with(&chain)) {
            if !is_left_out && field.wire != Wire::Flattened {
                fills.push(Fill { at: member_path(declarations, &chain)?, value: Constant::Value(json!({})) });
            }
            add_fills(planner, field.ty.item_inside()?, &chain, linked, fills)?;
        } else if !is_left_out {
            let Place::At(at) = place(declarations, &chain)? else { return None };
            let value = fill_value(planner, field, (!prefix.is_empty()).then_some(item)).filter(|_| !at.is_empty())?;
            fills.push(Fill { at, value });
        }
    }
    Some(())
}

/// `parent` is the nested struct that holds the field. Converting back makes that from its `Default`.
fn fill_value(planner: &mut Planner<'_>, field: &Field, parent: Option<ItemId>) -> Option<Constant> {
    let has_own_default = |id: &ItemId| planner.declarations[*id].core.is_none();
    match (&field.missing, parent.filter(has_own_default)) {
        (Missing::Default(value), _) => Some(Constant::Value(value.clone())),
        (_, Some(parent)) => planner.default_of(parent, field.wire_name()),
        _ if matches!(field.ty.shape, Shape::Described(_)) => None,
        _ => zero_value(&field.ty).map(Constant::Value).or_else(|| planner.default_of(field.ty.item_inside()?, None)),
    }
}
