//! Finds the `impl` blocks that apply to a type.

use std::rc::Rc;

use super::{Scope, Ty, Types, parameter_names};
use crate::input::rust::k8s_openapi::is_core;
use crate::input::rust::names::{Def, Impl};
use crate::input::rust::syntax::ItemKind;

/// How far to look for an `impl`.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum ImplSearch {
    /// In a dependency, search only the type's module. This suits an `impl` that usually does not exist.
    SameModule,
    WholeCrate,
}

impl Types<'_> {
    /// Returns the blocks that may be for `def`. Other modules are searched only if the iterator gets that far.
    fn candidates(&self, def: &Def, search: ImplSearch) -> impl Iterator<Item = Rc<Impl>> {
        let package = self.program.package(def.module);
        let is_wide = package.is_member || search == ImplSearch::WholeCrate && !is_core(package);
        let elsewhere = is_wide.then_some(def).into_iter().flat_map(|def| self.program.impls_elsewhere(def));
        self.program.impls_beside(def).into_iter().chain(elsewhere)
    }

    /// Returns the blocks for `ty` that `is_wanted` accepts, each with the scope of its members.
    pub fn impls(
        &self,
        ty: &Ty,
        search: ImplSearch,
        is_wanted: impl Fn(&Impl) -> bool,
    ) -> impl Iterator<Item = (Rc<Impl>, Scope)> {
        let def = if let Ty::Adt(def, _) = ty { Some(def) } else { None };
        let wanted =
            def.into_iter().flat_map(move |def| self.candidates(def, search)).filter(move |block| is_wanted(block));
        wanted.filter_map(move |block| self.match_header(&block, &block.self_type, ty).map(|scope| (block, scope)))
    }

    /// Finds an associated function or constant of `ty`.
    pub fn member(&self, ty: &Ty, name: &str, search: ImplSearch) -> Option<(Def, Scope)> {
        let (block, scope) = self.impls(ty, search, |block| block.member(name).is_some()).next()?;
        Some((block.member(name)?.clone(), scope))
    }

    pub fn trait_member(&self, ty: &Ty, trait_name: &str, name: &str, search: ImplSearch) -> Option<(Def, Scope)> {
        let (block, scope) = self.impls(ty, search, |block| block.is_of(trait_name)).next()?;
        Some((block.member(name)?.clone(), scope))
    }

    pub(super) fn associated_type(&self, ty: &Ty, trait_name: Option<&str>, name: &str) -> Option<(Def, Scope)> {
        let of_trait =
            trait_name.and_then(|trait_name| self.trait_member(ty, trait_name, name, ImplSearch::WholeCrate));
        of_trait
            .or_else(|| self.member(ty, name, ImplSearch::WholeCrate))
            .filter(|(def, _)| def.raw.kind == ItemKind::Type)
    }

    /// Matches `pattern`, a type in the block's header, against `ty`, and returns the scope of the block's members.
    fn match_header(&self, block: &Impl, pattern: &syn::Type, ty: &Ty) -> Option<Scope> {
        let outside = Scope::of(block.module);
        let parameters =
            |ty: fn(String) -> Ty| parameter_names(&block.generics).map(move |name| (name.clone(), ty(name)));
        let mut bound: Vec<_> = parameters(|_| Ty::Unknown).collect();
        unify(&self.resolve(pattern, &outside.with(parameters(Ty::Parameter))), ty, &mut bound).then(|| {
            let scope = outside.with(bound);
            scope.with([("Self".to_owned(), self.resolve(&block.self_type, &scope).underlying().clone())])
        })
    }
}

fn unify(pattern: &Ty, ty: &Ty, bound: &mut Vec<(String, Ty)>) -> bool {
    if let Ty::Parameter(name) = pattern {
        bound.push((name.clone(), ty.clone()));
        return true;
    }
    let (pattern, ty) = (pattern.underlying(), ty.underlying());
    let is_alike = match (pattern, ty) {
        (Ty::Parameter(_), _) => return unify(pattern, ty, bound),
        (_, Ty::Unknown) => return true,
        (Ty::Adt(wanted, _), Ty::Adt(found, _)) => wanted == found,
        _ if pattern.parts().is_empty() => pattern == ty,
        _ => std::mem::discriminant(pattern) == std::mem::discriminant(ty),
    };
    is_alike && pattern.parts().into_iter().zip(ty.parts()).all(|(pattern, ty)| unify(pattern, ty, bound))
}
