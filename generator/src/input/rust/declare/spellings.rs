//! How each crate's generated code names a type.

use std::collections::BTreeMap;

use super::Declarer;
use super::items::Subject;
use crate::input::rust::names::{ModuleId, Speller};
use crate::input::rust::syntax::named;
use crate::input::rust::types::Ty;
use crate::model::declared::{CrateId, Sequence, Spelling};

impl Declarer<'_> {
    pub(super) fn crate_id(&self, module: ModuleId) -> Option<CrateId> {
        let root = self.program.krate(module).root;
        self.spellers.iter().position(|speller| self.program.krate(speller.site).root == root).map(CrateId)
    }

    pub(super) fn spellings(&self, subject: &Subject<'_>) -> BTreeMap<CrateId, Spelling> {
        let spellings = self.spellers.iter().enumerate().filter_map(|(index, speller)| {
            let (path, arguments) = (speller.spell(subject.def)?, self.arguments(speller, subject.ty)?);
            Some((
                CrateId(index),
                Spelling { path, arguments, transparent: self.is_transparent(subject, speller.site) },
            ))
        });
        spellings.collect()
    }

    fn is_transparent(&self, Subject { def, adt, .. }: &Subject<'_>, site: ModuleId) -> bool {
        let program = self.program;
        let mut attrs = std::iter::once(&adt.attrs).chain(adt.variants.iter().map(|variant| &variant.attrs));
        let is_foreign = program.krate(def.module).root != program.krate(site).root;
        let may_grow = is_foreign && attrs.any(|attrs| named(attrs, "non_exhaustive").next().is_some());
        let mut fields = adt.variants.iter().flat_map(|variant| &variant.fields);
        let is_visible = |tokens| program.is_visible(program.visibility(tokens, def.module), site);
        !may_grow && (adt.tagging.is_some() || fields.all(|field| is_visible(&field.visibility)))
    }

    /// The generic arguments in their brackets, or nothing if there are none.
    fn arguments(&self, speller: &Speller<'_, '_>, ty: &Ty) -> Option<String> {
        let lifetimes = match ty {
            Ty::Adt(def, _) => self.types.adt(def).ok()?.generics.lifetimes().count(),
            Ty::Named(path, ..) => usize::from(path.name() == "Cow"),
            _ => 0,
        };
        let lifetimes = std::iter::repeat_n(Some("'static".to_owned()), lifetimes);
        let all: Vec<_> =
            lifetimes.chain(ty.parts().into_iter().map(|part| self.spell(speller, part))).collect::<Option<_>>()?;
        Some(if all.is_empty() { String::new() } else { format!("<{}>", all.join(", ")) })
    }

    fn spell(&self, speller: &Speller<'_, '_>, ty: &Ty) -> Option<String> {
        Some(match ty {
            Ty::Adt(def, _) => speller.spell(def)? + &self.arguments(speller, ty)?,
            Ty::Named(path, ..) => speller.spell_library(path)? + &self.arguments(speller, ty)?,
            Ty::Configured(_, inner) => self.spell(speller, inner)?,
            Ty::Const(number) => number.to_string(),
            // Those that have a path are `Named`, which leaves references, arrays and slices.
            Ty::Pointer(_, inner) => format!("&'static {}", self.spell(speller, inner)?),
            Ty::Sequence(Sequence::Array(length), item) => format!("[{}; {length}]", self.spell(speller, item)?),
            Ty::Sequence(_, item) => format!("[{}]", self.spell(speller, item)?),
            Ty::Tuple(parts) => {
                let parts =
                    parts.iter().map(|part| Some(self.spell(speller, part)? + ",")).collect::<Option<String>>()?;
                format!("({parts})")
            }
            _ => return None,
        })
    }
}
