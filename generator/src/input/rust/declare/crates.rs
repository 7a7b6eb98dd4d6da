//! Works out how the generated code of each crate names a type or a function.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::item_source::ItemSource;
use crate::input::rust::discover::Discovered;
use crate::input::rust::names::{Def, ModuleId, PathSpeller};
use crate::input::rust::syntax::named;
use crate::input::rust::types::{Ty, Types};
use crate::model::declared::{Crate, CrateId, Sequence, Spelling};

/// The crates that declare a kind, and so get generated Rust.
pub struct KindCrates<'t> {
    types: &'t Types<'t>,
    /// The index of a crate's speller is its [`CrateId`].
    spellers: Vec<PathSpeller<'t, 't>>,
}

impl<'t> KindCrates<'t> {
    pub fn new(types: &'t Types<'t>, found: &Discovered) -> Self {
        let program = types.program;
        let roots: IndexSet<ModuleId> = found.kinds.iter().map(|root| program.krate(root.module).root).collect();
        let spellers = roots.iter().map(|root| PathSpeller::new(program, *found.sites.get(root).unwrap_or(root)));
        Self { types, spellers: spellers.collect() }
    }

    pub fn declared(&self) -> Vec<Crate> {
        let program = self.types.program;
        let declared = |site: ModuleId| {
            let mut dependencies = program.package(site).dependencies.iter();
            let runtime = dependencies.find(|(_, id)| program.workspace.packages[**id].name == "crdsmith");
            Crate { name: program.krate(site).target.name.clone(), runtime: runtime.map(|(name, _)| name.clone()) }
        };
        self.spellers.iter().map(|speller| declared(speller.site)).collect()
    }

    /// Returns the crate of a module, if it declares a kind.
    pub fn id_of(&self, module: ModuleId) -> Option<CrateId> {
        let program = self.types.program;
        let root = program.krate(module).root;
        self.spellers.iter().position(|speller| program.krate(speller.site).root == root).map(CrateId)
    }

    /// Returns the path by which a crate's generated code names an item, if the item is visible from there.
    pub fn path_from(&self, krate: CrateId, def: &Def) -> Option<String> {
        self.spellers.get(krate.0)?.spell(def)
    }

    pub fn spellings(&self, source: &ItemSource<'_>) -> BTreeMap<CrateId, Spelling> {
        let spellings = self.spellers.iter().enumerate().filter_map(|(index, speller)| {
            let (path, arguments) = (speller.spell(source.def)?, self.arguments(speller, source.ty)?);
            Some((CrateId(index), Spelling { path, arguments, transparent: has_visible_fields(source, speller.site) }))
        });
        spellings.collect()
    }

    /// Returns the generic arguments in their brackets, or an empty string if there are none.
    fn arguments(&self, speller: &PathSpeller<'_, '_>, ty: &Ty) -> Option<String> {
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

    fn spell(&self, speller: &PathSpeller<'_, '_>, ty: &Ty) -> Option<String> {
        Some(match ty {
            Ty::Adt(def, _) => speller.spell(def)? + &self.arguments(speller, ty)?,
            Ty::Named(path, ..) => speller.spell_library(path)? + &self.arguments(speller, ty)?,
            Ty::Configured(_, inner) => self.spell(speller, inner)?,
            Ty::Const(number) => number.to_string(),
            // A type with a path is `Named`, so these are references, arrays and slices.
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

/// Returns whether code at `site` can see every field and variant, now and in later versions of the type's crate.
fn has_visible_fields(ItemSource { types, def, adt, .. }: &ItemSource<'_>, site: ModuleId) -> bool {
    let program = types.program;
    let mut attrs = std::iter::once(&adt.attrs).chain(adt.variants.iter().map(|variant| &variant.attrs));
    let is_foreign = program.krate(def.module).root != program.krate(site).root;
    let may_grow = is_foreign && attrs.any(|attrs| named(attrs, "non_exhaustive").next().is_some());
    let mut fields = adt.variants.iter().flat_map(|variant| &variant.fields);
    let is_visible = |tokens| program.is_visible(program.visibility(tokens, def.module), site);
    !may_grow && (adt.tagging.is_some() || fields.all(|field| is_visible(&field.visibility)))
}
