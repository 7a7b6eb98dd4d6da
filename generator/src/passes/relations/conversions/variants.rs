//! The variants of two versions of an enum.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::{Pair, VariantLink};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Item, Variant};
use crate::passes::relations::carry::Carry;
use crate::passes::relations::types::qualified;

impl<'a> Pair<'a, '_> {
    /// A variant without a namesake becomes the other enum's default.
    pub(super) fn link_variants(&self, old: &'a [Variant], new: &'a [Variant]) -> Vec<VariantLink<'a>> {
        let names: IndexSet<_> = old.iter().map(|variant| variant.ident.trim_start_matches("r#")).collect();
        let unknown = self.marker.dropped.iter().filter(|name| !names.contains(name.text.as_str())).map(|name| {
            let message = format!("`{}` has no variant `{}`", qualified(self.old), name.text);
            self.error(message).at(name.origin).suggest(&name.text, names.iter().copied())
        });
        let mut errors: Vec<_> = unknown.collect();
        let dropped: HashSet<_> = self.marker.dropped.iter().map(|name| name.text.as_str()).collect();
        let by_ident: HashMap<_, _> = new.iter().map(|variant| (&variant.ident, variant)).collect();
        let by_wire_name: HashMap<_, _> = new.iter().filter_map(|it| Some((it.wire.as_ref()?, it))).collect();
        let mut links = Vec::new();
        for variant in old.iter().filter(|variant| !dropped.contains(variant.ident.trim_start_matches("r#"))) {
            let namesake = by_ident.get(&variant.ident).or_else(|| by_wire_name.get(variant.wire.as_ref()?));
            match namesake.map_or_else(|| Err(self.lost_variant(variant)), |new| self.link_variant(variant, new)) {
                Ok(link) => links.push(link),
                Err(error) => errors.extend(self.functions().is_none().then_some(error)),
            }
        }
        if errors.is_empty() {
            errors.extend(self.no_fallback(old, self.new, links.iter().map(|link| &link.old.ident).collect()));
            errors.extend(self.no_fallback(new, self.old, links.iter().map(|link| &link.new.ident).collect()));
        }
        self.diagnostics.extend(errors);
        links
    }

    fn lost_variant(&self, old: &Variant) -> Diagnostic {
        self.error(format!("the conversion from `{}` neither carries nor drops `{}`", qualified(self.old), old.ident))
            .related(old.origin, "this would be lost")
            .help(format!("add the variant, or declare it in `dropped({})`", old.ident))
            .help("or convert it in functions given as `with` and `back`")
    }

    fn link_variant(&self, old: &'a Variant, new: &'a Variant) -> Result<VariantLink<'a>, Diagnostic> {
        let carries = new.fields.fields.iter().map(|new| {
            let namesake = old.fields.fields.iter().find(|old| old.member == new.member)?;
            Carry::between(self.declarations, &namesake.ty, &new.ty)
        });
        match carries.collect::<Option<Vec<_>>>().filter(|carries| carries.len() == old.fields.fields.len()) {
            Some(carries) => Ok(VariantLink { old, new, carries }),
            None => Err(self
                .error(format!("the fields of `{}` differ from those of the old variant", new.ident))
                .at(new.origin)
                .related(old.origin, "the old variant")
                .help(self.convert_or_handle())),
        }
    }

    fn no_fallback(&self, from: &[Variant], to: &Item, linked: HashSet<&String>) -> Option<Diagnostic> {
        let stranded = from.iter().find(|it| !linked.contains(&it.ident)).filter(|_| !to.implements("Default"))?;
        let target = qualified(to);
        let error = self.error(format!("`{}` has no namesake in `{target}`, which has no default", stranded.ident));
        let help = format!("implement `Default` for `{target}`");
        Some(error.related(stranded.origin, "this has nothing to become").help(help))
    }
}
