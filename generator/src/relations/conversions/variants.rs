//! The variants of two versions of an enum.

use super::{Pair, VariantLink};
use crate::declared::{Item, Variant};
use crate::diagnostics::Diagnostic;
use crate::relations::carry::Carry;
use crate::relations::types::qualified;

impl<'a> Pair<'a, '_> {
    /// A variant without a namesake becomes the other enum's default.
    pub(super) fn link_variants(&self, old: &'a [Variant], new: &'a [Variant]) -> Vec<VariantLink<'a>> {
        let names = || old.iter().map(|variant| variant.ident.trim_start_matches("r#"));
        let mut errors: Vec<_> = (self.marker.dropped.iter())
            .filter(|name| !names().any(|known| known == name.text))
            .map(|name| {
                let message = format!("`{}` has no variant `{}`", qualified(self.old), name.text);
                self.error(message).at(name.origin).suggest(&name.text, names())
            })
            .collect();
        let mut links = Vec::new();
        for (variant, name) in old.iter().zip(names()) {
            if self.marker.dropped.iter().all(|dropped| dropped.text != name) {
                match self.link_variant(variant, new) {
                    Ok(link) => links.push(link),
                    Err(error) => errors.extend(self.functions().is_none().then_some(error)),
                }
            }
        }
        if errors.is_empty() {
            errors.extend(self.no_fallback(old, self.new, |it| links.iter().any(|link| std::ptr::eq(link.old, it))));
            errors.extend(self.no_fallback(new, self.old, |it| links.iter().any(|link| std::ptr::eq(link.new, it))));
        }
        self.diagnostics.extend(errors);
        links
    }

    fn link_variant(&self, old: &'a Variant, candidates: &'a [Variant]) -> Result<VariantLink<'a>, Diagnostic> {
        let new = (candidates.iter().find(|new| new.ident == old.ident))
            .or_else(|| candidates.iter().find(|new| new.wire.is_some() && new.wire == old.wire))
            .ok_or_else(|| {
                self.error(format!(
                    "the conversion from `{}` neither carries nor drops `{}`",
                    qualified(self.old),
                    old.ident
                ))
                .related(old.origin, "this would be lost")
                .help(format!("add the variant, or declare it in `dropped({})`", old.ident))
                .help("or convert it in functions given as `with` and `back`")
            })?;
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

    fn no_fallback(&self, from: &[Variant], to: &Item, is_linked: impl Fn(&Variant) -> bool) -> Option<Diagnostic> {
        let stranded = from.iter().find(|variant| !is_linked(variant)).filter(|_| !to.implements("Default"))?;
        let target = qualified(to);
        let error = self.error(format!("`{}` has no namesake in `{target}`, which has no default", stranded.ident));
        Some(
            error
                .related(stranded.origin, "this has nothing to become")
                .help(format!("implement `Default` for `{target}`")),
        )
    }
}
