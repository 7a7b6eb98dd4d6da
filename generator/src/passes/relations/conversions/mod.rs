//! `converts_from(Old)`: finds the source of each field of the new version, and checks that no data is lost silently.

mod pair;
mod structs;
mod twins;
mod variants;

use std::collections::HashMap;

use super::paths;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::{Body, Conversion, Declarations, Field, Item, Kind, Links};
use pair::VersionPair;

pub(crate) fn resolve(declarations: &Declarations, diagnostics: &Diagnostics) -> Vec<Conversion> {
    let mut conversions = Vec::new();
    for new in declarations.ids() {
        let item = &declarations[new];
        diagnostics.extend(item.struct_fields().iter().filter_map(|field| check_from(declarations, item, field)));
        for marker in &item.converts_from {
            let pair = VersionPair { declarations, old: marker.source, new, marker, kinds: None };
            conversions.extend(link(&pair, diagnostics));
        }
    }
    conversions.extend(pairs_of_kinds(declarations).iter().filter_map(|pair| link(pair, diagnostics)));
    twins::add_kinds(declarations, &mut conversions);
    twins::add_held_types(declarations, &mut conversions);
    conversions
}

/// Pairs each kind with every other version of it whose spec its own spec converts from.
fn pairs_of_kinds<'a>(declarations: &'a Declarations) -> Vec<VersionPair<'a>> {
    let spec_of = |kind: &Kind| {
        let spec = declarations[kind.root].struct_fields().iter().find(|field| field.member == "spec");
        spec.and_then(|field| field.ty.item_inside())
    };
    let key = |kind: &'a Kind, spec| (&kind.resource.group, &kind.resource.names.kind, spec);
    let kinds = || declarations.kinds.iter().enumerate();
    let by_spec: HashMap<_, _> = kinds().map(|(index, kind)| (key(kind, spec_of(kind)), index)).collect();
    let mut pairs = Vec::new();
    for (index, kind) in kinds() {
        for marker in spec_of(kind).iter().flat_map(|spec| &declarations[*spec].converts_from) {
            if let Some(&older) = by_spec.get(&key(kind, Some(marker.source))) {
                let (old, new) = (declarations.kinds[older].root, kind.root);
                pairs.push(VersionPair { declarations, old, new, marker, kinds: Some([older, index]) });
            }
        }
    }
    pairs
}

/// Checks that a `from` names a field in at least one of the older versions.
fn check_from(declarations: &Declarations, owner: &Item, field: &Field) -> Option<Diagnostic> {
    let source = field.source.as_ref()?;
    let attempts = owner.converts_from.iter().map(|marker| paths::resolve(declarations, marker.source, source));
    match attempts.reduce(|first, next| if next.is_ok() { next } else { first }) {
        Some(result) => result.err(),
        None => {
            let message = format!("`{}` has `from`, but `{}` converts from nothing", field.rust_name(), owner.name);
            let help = format!("put `#[crd(converts_from(..))]` on `{}`", owner.name);
            Some(Diagnostic::of(Code::Conversion, message).at(source.origin).help(help))
        }
    }
}

fn link(pair: &VersionPair<'_>, diagnostics: &Diagnostics) -> Option<Conversion> {
    if let Err(error) = pair.check_marker() {
        diagnostics.push(error);
        return None;
    }
    let (links, left_to_functions) = match (&pair.old_item().body, &pair.new_item().body) {
        (Body::Struct(_), Body::Struct(_)) => {
            let (links, left) = structs::link_fields(pair, diagnostics);
            (Links::Fields(links), left)
        }
        (Body::Enum { variants: old, .. }, Body::Enum { variants: new, .. }) => {
            (Links::Variants(variants::link_variants(pair, old, new, diagnostics)), Vec::new())
        }
        _ => {
            let error = pair.error("a struct converts only from a struct, and an enum from an enum".into());
            diagnostics
                .push(error.help("convert this field in the functions that its parent gives as `with` and `back`"));
            return None;
        }
    };
    Some(Conversion {
        old: pair.old,
        new: pair.new,
        links,
        functions: pair.functions().map(|paths| paths.map(str::to_owned)),
        left_to_functions,
        kinds: pair.kinds,
        origin: pair.marker.origin,
    })
}
