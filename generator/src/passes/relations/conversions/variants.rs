//! Pairs the variants of two versions of an enum.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::pair::VersionPair;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::declared::{Carry, Item, Variant, VariantLink};
use crate::passes::relations::carry::carry_between;
use crate::passes::relations::types::qualified;

/// Links variants of the same name. Any other variant converts to the other enum's default.
pub(super) fn link_variants(
    pair: &VersionPair<'_>,
    old: &[Variant],
    new: &[Variant],
    diagnostics: &Diagnostics,
) -> Vec<VariantLink> {
    let names: IndexSet<_> = old.iter().map(|variant| variant.ident.trim_start_matches("r#")).collect();
    let unknown = pair.marker.dropped.iter().filter(|name| !names.contains(name.text.as_str())).map(|name| {
        let message = format!("`{}` has no variant `{}`", qualified(pair.old_item()), name.text);
        pair.error(message).at(name.origin).suggest(&name.text, names.iter().copied())
    });
    let mut errors: Vec<_> = unknown.collect();
    let dropped: HashSet<_> = pair.marker.dropped.iter().map(|name| name.text.as_str()).collect();
    let by_ident: HashMap<_, _> = new.iter().enumerate().map(|(index, variant)| (&variant.ident, index)).collect();
    let by_wire_name: HashMap<_, _> =
        new.iter().enumerate().filter_map(|(index, variant)| Some((variant.wire.as_ref()?, index))).collect();
    let mut links = Vec::new();
    for (index, variant) in old.iter().enumerate() {
        if dropped.contains(variant.ident.trim_start_matches("r#")) {
            continue;
        }
        let link = match by_ident.get(&variant.ident).or_else(|| by_wire_name.get(variant.wire.as_ref()?)) {
            Some(&target) => {
                carries(pair, variant, &new[target]).map(|carries| VariantLink { old: index, new: target, carries })
            }
            None => Err(lost_variant(pair, variant)),
        };
        match link {
            Ok(link) => links.push(link),
            Err(_) if pair.functions().is_some() => {}
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        errors.extend(check_fallback(pair, old, pair.new_item(), links.iter().map(|link| link.old).collect()));
        errors.extend(check_fallback(pair, new, pair.old_item(), links.iter().map(|link| link.new).collect()));
    }
    diagnostics.extend(errors);
    links
}

fn lost_variant(pair: &VersionPair<'_>, old: &Variant) -> Diagnostic {
    let source = qualified(pair.old_item());
    pair.error(format!("the conversion from `{source}` neither carries nor drops `{}`", old.ident))
        .related(old.origin, "this would be lost")
        .help(format!("add the variant, or declare it in `dropped({})`", old.ident))
        .help("or convert it in functions given as `with` and `back`")
}

fn carries(pair: &VersionPair<'_>, old: &Variant, new: &Variant) -> Result<Vec<Carry>, Diagnostic> {
    let carries = new.fields.fields.iter().map(|new| {
        let old = old.fields.fields.iter().find(|old| old.member == new.member)?;
        carry_between(pair.declarations, &old.ty, &new.ty)
    });
    carries.collect::<Option<Vec<_>>>().filter(|carries| carries.len() == old.fields.fields.len()).ok_or_else(|| {
        pair.error(format!("the fields of `{}` differ from those of the old variant", new.ident))
            .at(new.origin)
            .related(old.origin, "the old variant")
            .help(pair.help_for_different_types())
    })
}

/// Checks that `to` has a default if some variant of `from` is not `linked`.
fn check_fallback(pair: &VersionPair<'_>, from: &[Variant], to: &Item, linked: HashSet<usize>) -> Option<Diagnostic> {
    let unlinked = (0..from.len()).find(|index| !linked.contains(index)).filter(|_| !to.implements("Default"))?;
    let (variant, target) = (&from[unlinked], qualified(to));
    let error = pair.error(format!("`{target}` has no variant `{}`, and no default", variant.ident));
    let help = format!("implement `Default` for `{target}`");
    Some(error.related(variant.origin, "this variant cannot be converted").help(help))
}
