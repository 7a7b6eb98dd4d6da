//! Pairs the fields of two versions of a struct, and checks what becomes of the others.

use std::collections::{HashMap, HashSet};

use super::pair::VersionPair;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::declared::{Field, FieldId, FieldLink, unaccounted, wire_path};
use crate::model::words::listed;
use crate::passes::relations::carry::{carry_between, has_default, is_required};
use crate::passes::relations::paths;
use crate::passes::relations::types::{describe, qualified};

/// A message lists at most this many names, and counts the rest.
const MAX_LISTED: usize = 8;

/// Returns the links, and the fields of the old struct that are neither linked nor dropped.
pub(super) fn link_fields(pair: &VersionPair<'_>, diagnostics: &Diagnostics) -> (Vec<FieldLink>, Vec<FieldId>) {
    let declarations = pair.declarations;
    let (dropped, mut errors) = dropped_fields(pair);
    let old_fields = OldFields::new(pair, &dropped);
    let mut links = Vec::new();
    for (id, new) in declarations.serialized_fields(pair.new) {
        let moved = new.source.as_ref().and_then(|source| paths::resolve(declarations, pair.old, source).ok());
        let Some(old) = moved.or_else(|| Some(vec![old_fields.named_like(new)?])) else { continue };
        match link(pair, id, old) {
            Ok(link) => links.push(link),
            Err(_) if pair.functions().is_some() && new.source.is_none() => {}
            Err(error) => errors.push(error),
        }
    }
    let accounted: Vec<&[FieldId]> = links.iter().map(|link| &link.old).chain(&dropped).map(Vec::as_slice).collect();
    // A broken link would also show as a field that is lost and one that is not filled.
    if errors.is_empty() {
        errors.extend(check_nothing_is_lost(pair, &accounted));
        errors.extend(check_new_is_filled(pair, &links));
        errors.extend(check_old_is_filled(pair, &links));
        errors.extend(links.iter().filter_map(|link| check_parents_have_defaults(pair, link)));
    }
    diagnostics.extend(errors);
    let outermost: HashSet<_> = accounted.iter().map(|chain| chain[0]).collect();
    let left = declarations.struct_fields(pair.old).map(|(id, _)| id).filter(|id| !outermost.contains(id)).collect();
    (links, left)
}

fn dropped_fields(pair: &VersionPair<'_>) -> (Vec<Vec<FieldId>>, Vec<Diagnostic>) {
    let (mut chains, mut errors) = (Vec::new(), Vec::new());
    for path in pair.marker.dropped.iter().filter(|_| !pair.are_kinds()) {
        match paths::resolve(pair.declarations, pair.old, path) {
            Ok(chain) => chains.push(chain),
            Err(error) => errors.push(error),
        }
    }
    (chains, errors)
}

fn link(pair: &VersionPair<'_>, new: FieldId, old: Vec<FieldId>) -> Result<FieldLink, Diagnostic> {
    let declarations = pair.declarations;
    let (source, target) = (&declarations[old[old.len() - 1]], &declarations[new]);
    match carry_between(declarations, source.ty.without_option(), target.ty.without_option()) {
        Some(carry) => Ok(FieldLink { new, old, carry }),
        None => {
            let [was, is] = [source, target].map(|field| describe(declarations, &field.ty));
            Err(pair
                .error(format!("`{}` was `{was}`, and nothing converts that to `{is}`", target.rust_name()))
                .at(target.origin)
                .related(source.origin, "the old field")
                .help(pair.help_for_different_types()))
        }
    }
}

fn check_nothing_is_lost(pair: &VersionPair<'_>, accounted: &[&[FieldId]]) -> Option<Diagnostic> {
    if pair.functions().is_some() || pair.are_kinds() {
        return None;
    }
    let accounted: Vec<_> = accounted.iter().map(|chain| pair.declarations.fields(chain)).collect();
    let lost = unaccounted(pair.declarations, pair.old_item(), &[], &Vec::from_iter(&accounted));
    let name = |chain: &Vec<&Field>| match wire_path(chain) {
        path if path.is_root() => chain[0].member.clone(),
        path => path.into(),
    };
    let names: Vec<_> = lost.iter().map(name).collect();
    let (first, names) = (names.first()?, listed(&names, MAX_LISTED));
    let error = pair
        .error(format!("the conversion from `{}` neither carries nor drops {names}", qualified(pair.old_item())))
        .help(format!("put `#[crd(from = {first:?})]` on the field that replaces it"))
        .help(format!("or declare it, or an object around it, as in `dropped({first:?})`"))
        .help("or convert it in functions given as `with` and `back`");
    let fields = lost.iter().take(MAX_LISTED).filter_map(|chain| chain.last());
    Some(fields.fold(error, |error, field| error.related(field.origin, "this would be lost")))
}

fn check_new_is_filled(pair: &VersionPair<'_>, links: &[FieldLink]) -> Vec<Diagnostic> {
    let always_has_value = |link: &&FieldLink| link.old.iter().all(|id| pair.declarations[*id].ty.optional().is_none());
    let filled: HashSet<_> = links.iter().filter(always_has_value).map(|link| link.new).collect();
    let others = pair.declarations.serialized_fields(pair.new).filter(|(id, _)| !filled.contains(id));
    others.filter_map(|(_, field)| check_can_be_unset(pair, field, "old", pair.functions().is_some())).collect()
}

fn check_old_is_filled(pair: &VersionPair<'_>, links: &[FieldLink]) -> Vec<Diagnostic> {
    // In reverse, so that the first link of a field is the one that stays.
    let whole_fields = links.iter().rev().filter(|link| link.old.len() == 1);
    let targets: HashMap<_, _> = whole_fields.map(|link| (link.old[0], &pair.declarations[link.new])).collect();
    let check = |(id, field)| match targets.get(&id) {
        Some(new) if new.ty.optional().is_none() => None,
        Some(_) => check_can_be_unset(pair, field, "new", pair.functions().is_some()),
        // The field is declared dropped, so nobody expects its value back.
        None => check_can_be_unset(pair, field, "new", true),
    };
    pair.declarations.serialized_fields(pair.old).filter_map(check).collect()
}

/// Checks a field for which the `other` version may have no value.
fn check_can_be_unset(pair: &VersionPair<'_>, field: &Field, other: &str, may_default: bool) -> Option<Diagnostic> {
    if !is_required(field) || (may_default && has_default(pair.declarations, &field.ty)) {
        return None;
    }
    let message = format!("`{}` is required, but the {other} version may have no value for it", field.rust_name());
    let alternative = if may_default {
        format!("or implement `Default` for `{}`", describe(pair.declarations, &field.ty))
    } else {
        "or set it in functions given as `with` and `back`".into()
    };
    let error = pair.error(message).at(field.origin).related(pair.marker.origin, "for this conversion");
    Some(error.help("give it a `#[serde(default)]`, or make it an `Option`").help(alternative))
}

/// Converting back has to build the objects around a moved field.
fn check_parents_have_defaults(pair: &VersionPair<'_>, link: &FieldLink) -> Option<Diagnostic> {
    let declarations = pair.declarations;
    let chain = declarations.fields(&link.old);
    let mut parents = chain[..chain.len() - 1].iter().filter_map(|field| field.ty.optional());
    let name = describe(declarations, parents.find(|ty| !has_default(declarations, ty))?);
    let message = format!("converting back has to make an empty `{name}` to hold `{}`", wire_path(&chain));
    Some(pair.error(message).at(declarations[link.new].origin).help(format!("implement `Default` for `{name}`")))
}

/// Finds the fields of the old version by their wire names and Rust names.
struct OldFields<'a> {
    by_wire_name: HashMap<&'a str, FieldId>,
    by_member: HashMap<&'a str, FieldId>,
    dropped: HashSet<FieldId>,
}

impl<'a> OldFields<'a> {
    fn new(pair: &VersionPair<'a>, dropped: &[Vec<FieldId>]) -> Self {
        let fields = || pair.declarations.serialized_fields(pair.old);
        Self {
            by_wire_name: fields().filter_map(|(id, field)| Some((field.wire_name()?, id))).collect(),
            by_member: fields().map(|(id, field)| (field.member.as_str(), id)).collect(),
            dropped: dropped.iter().filter(|chain| chain.len() == 1).map(|chain| chain[0]).collect(),
        }
    }

    /// A field that is declared dropped does not count, since its meaning has changed.
    fn named_like(&self, new: &Field) -> Option<FieldId> {
        let on_the_wire = new.wire_name().and_then(|name| self.by_wire_name.get(name));
        on_the_wire.or(self.by_member.get(new.member.as_str())).copied().filter(|id| !self.dropped.contains(id))
    }
}
