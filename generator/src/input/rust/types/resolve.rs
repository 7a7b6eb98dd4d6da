//! Resolves a type as it is written to a [`Ty`].

use std::rc::Rc;

use crdsmith_schemas::WorkCounter;
use syn::spanned::Spanned;
use syn::{GenericArgument, GenericParam, PathArguments, PathSegment, Type};

use super::{Implied, Scope, Ty, Types, library, parameter_names};
use crate::config::schemas::SchemaTarget;
use crate::diagnostics::Code;
use crate::input::rust::limits::{self, MAX_TYPE_SIZE};
use crate::input::rust::names::{Def, Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{self, ItemKind, name_of, path_text};
use crate::model::declared::{Pointer, Sequence};

impl Types<'_> {
    pub fn resolve(&self, ty: &Type, scope: &Scope) -> Ty {
        self.bounded(ty, |resolver| resolver.ty(ty, scope))
    }

    pub fn resolve_path(&self, path: &syn::Path, scope: &Scope) -> Ty {
        self.bounded(path, |resolver| resolver.path(path, scope))
    }

    /// Resolves the arguments in a segment's angle brackets.
    pub fn resolve_arguments(&self, arguments: &PathArguments, scope: &Scope) -> Vec<Ty> {
        match self.bounded(arguments, |resolver| Ok(Ty::Tuple(resolver.arguments(arguments, scope)?.into()))) {
            Ty::Tuple(arguments) => arguments.to_vec(),
            unreadable => vec![unreadable],
        }
    }

    /// Returns the type that an item defines, with no generic arguments given.
    pub fn resolve_item(&self, def: &Def) -> Ty {
        self.bounded(&def.raw.span(), |resolver| resolver.item(def, Vec::new()))
    }

    fn bounded(&self, node: &impl Spanned, work: impl FnOnce(&mut TypeResolver<'_, '_>) -> Result<Ty, TooLarge>) -> Ty {
        let entered = self.evaluation_budget.enter();
        let resolved = entered
            .as_ref()
            .map_err(|_| TooLarge)
            .and_then(|_| work(&mut TypeResolver { types: self, size: 0, keeps_names: false }));
        resolved.unwrap_or_else(|TooLarge| {
            let message = format!("this type has more than {MAX_TYPE_SIZE} parts, or leads back to itself");
            Ty::Unreadable(limits::exceeded(message).at(self.program.files.origin(node)))
        })
    }
}

struct TooLarge;

struct TypeResolver<'t, 'a> {
    types: &'t Types<'a>,
    size: usize,
    /// The resolver is inside the arguments of an item: see [`Ty::Named`].
    keeps_names: bool,
}

impl TypeResolver<'_, '_> {
    fn grow(&mut self, parts: usize) -> Result<(), TooLarge> {
        self.size += parts;
        if self.size > MAX_TYPE_SIZE { Err(TooLarge) } else { Ok(()) }
    }

    fn unreadable(&self, node: &impl Spanned, message: impl Into<String>) -> Ty {
        Ty::Unreadable(self.types.program.files.error(Code::UnreadableType, node, message))
    }

    fn ty(&mut self, ty: &Type, scope: &Scope) -> Result<Ty, TooLarge> {
        self.grow(1)?;
        Ok(match ty {
            Type::Group(inner) => self.ty(&inner.elem, scope)?,
            Type::Paren(inner) => self.ty(&inner.elem, scope)?,
            Type::Reference(inner) => Ty::Pointer(Pointer::Shared, self.ty(&inner.elem, scope)?.into()),
            Type::Slice(slice) => Ty::Sequence(Sequence::OtherList, self.ty(&slice.elem, scope)?.into()),
            Type::Array(array) => match self.constant(&array.len, scope) {
                Ty::Const(length) if let Ok(length) = length.try_into() => {
                    Ty::Sequence(Sequence::Array(length), self.ty(&array.elem, scope)?.into())
                }
                Ty::Const(_) => self.unreadable(&array.len, "this is not a valid array length"),
                unreadable => unreadable,
            },
            Type::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(|ty| self.ty(ty, scope)).collect::<Result<_, _>>()?),
            Type::Path(syn::TypePath { qself: Some(qself), path, .. }) => {
                let owner = self.ty(&qself.ty, scope)?;
                self.associated(&owner, path)?
            }
            Type::Path(path) => self.path(&path.path, scope)?,
            Type::Macro(call) => self.macro_call(&call.mac, scope)?,
            Type::Infer(_) | Type::ImplTrait(_) => Ty::Unknown,
            _ => self.unreadable(ty, "a type of this form has no schema"),
        })
    }

    fn macro_call(&mut self, call: &syn::Macro, scope: &Scope) -> Result<Ty, TooLarge> {
        let (program, budget) = (self.types.program, WorkCounter::new(limits::MAX_MACRO_TOKENS / MAX_TYPE_SIZE));
        let rules = program.find_macro(scope.module, &SimplePath::of(&call.path).segments);
        let tokens = rules.and_then(|rules| program.expand(scope.module, &rules, &call.tokens, &budget));
        match tokens.and_then(|tokens| syntax::parse(tokens).ok()) {
            Some(ty) => self.ty(&ty, scope),
            None => Ok(self.unreadable(call, format!("cannot expand `{}!`", path_text(&call.path)))),
        }
    }

    fn constant(&self, expr: &syn::Expr, scope: &Scope) -> Ty {
        (self.types.evaluate_constant)(self.types, expr, scope).map_or_else(Ty::Unreadable, Ty::Const)
    }

    fn path(&mut self, path: &syn::Path, scope: &Scope) -> Result<Ty, TooLarge> {
        let (program, simple) = (self.types.program, SimplePath::of(path));
        if let Some(generic) = simple.segments.first().and_then(|first| scope.generic(first)) {
            self.grow(generic.size())?;
            return match simple.segments.len() {
                1 => Ok(if self.keeps_names { generic.clone() } else { generic.without_names() }),
                _ => self.associated(&generic.without_names(), path),
            };
        }
        let resolution = program.resolve(scope.module, &simple, Namespace::Types);
        let keeps_names = self.keeps_names;
        self.keeps_names |= matches!(resolution, Ok(Resolved::Item(_)));
        let arguments = match path.segments.last() {
            Some(PathSegment { arguments, .. }) => self.arguments(arguments, scope)?,
            None => Vec::new(),
        };
        self.keeps_names = keeps_names;
        let ty = match &resolution {
            Ok(Resolved::Item(def)) => self.item(def, arguments)?,
            Ok(Resolved::Library(library)) => {
                let ty = library::ty(library, arguments.iter().map(Ty::without_names).collect());
                if keeps_names { Ty::Named(library.clone(), arguments.into(), Implied(ty.into())) } else { ty }
            }
            Ok(Resolved::Module(_))
                if let [name] = simple.segments.as_slice()
                    && let Some(ty) = library::primitive(name) =>
            {
                ty
            }
            Ok(_) => self.unreadable(path, format!("`{}` is not a type", path_text(path))),
            Err(unresolved) => {
                let help = SchemaTarget::Type(program.canonical_path(&resolution)).offer();
                Ty::Unreadable(self.types.not_found(path, unresolved).help(help))
            }
        };
        let key = self.types.configured.of_type(|| program.canonical_path(&resolution));
        Ok(key.map_or(ty.clone(), |key| Ty::Configured(key.to_owned(), ty.into())))
    }

    fn arguments(&mut self, arguments: &PathArguments, scope: &Scope) -> Result<Vec<Ty>, TooLarge> {
        let PathArguments::AngleBracketed(arguments) = arguments else { return Ok(Vec::new()) };
        let mut all = Vec::new();
        for argument in &arguments.args {
            match argument {
                GenericArgument::Type(ty) => all.push(match (self.ty(ty, scope)?, ty) {
                    // A constant's name parses as a type.
                    (unreadable @ Ty::Unreadable(_), Type::Path(path)) => {
                        let constant = self.constant(&syn::parse_quote!(#path), scope);
                        if matches!(constant, Ty::Const(_)) { constant } else { unreadable }
                    }
                    (ty, _) => ty,
                }),
                GenericArgument::Const(expr) => all.push(self.constant(expr, scope)),
                _ => {}
            }
        }
        Ok(all)
    }

    fn item(&mut self, def: &Def, arguments: Vec<Ty>) -> Result<Ty, TooLarge> {
        let files = &self.types.program.files;
        if def.raw.kind == ItemKind::Type {
            return match self.types.program.alias(def) {
                Ok(alias) => {
                    let scope = self.bind(&alias.generics, arguments, Scope::of(def.module))?;
                    self.ty(&alias.ty, &scope)
                }
                Err(error) => Ok(Ty::Unreadable(files.syntax_error(&error))),
            };
        }
        if !def.is_adt() {
            return Ok(self.unreadable(&def.raw.span(), format!("`{}` is not a struct or an enum", def.name)));
        }
        if !syntax::is_punct(def.raw.tail().first(), '<') {
            return Ok(Ty::Adt(def.clone(), Rc::default()));
        }
        Ok(match self.types.adt(def) {
            Ok(adt) => {
                let scope = self.bind(&adt.generics, arguments, Scope::of(def.module))?;
                Ty::Adt(def.clone(), scope.generics.iter().map(|(_, ty)| ty.clone()).collect())
            }
            Err(error) => Ty::Unreadable(error),
        })
    }

    /// Gives each parameter its argument, or else its default.
    fn bind(&mut self, generics: &syn::Generics, arguments: Vec<Ty>, mut scope: Scope) -> Result<Scope, TooLarge> {
        let mut arguments = arguments.into_iter();
        let parameters = generics.params.iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
        for (parameter, name) in parameters.zip(parameter_names(generics)) {
            let ty = match (arguments.next(), parameter) {
                (Some(argument), _) => argument,
                (_, GenericParam::Type(syn::TypeParam { default: Some((_, ty)), .. })) => {
                    let keeps_names = std::mem::replace(&mut self.keeps_names, true);
                    let ty = self.ty(ty, &scope)?;
                    self.keeps_names = keeps_names;
                    ty
                }
                (_, GenericParam::Const(syn::ConstParam { default: Some((_, expr)), .. })) => {
                    self.constant(expr, &scope)
                }
                _ => Ty::Unknown,
            };
            scope = scope.with([(name, ty)]);
        }
        Ok(scope)
    }

    /// Resolves the associated type of `owner` that the last segment of `path` names.
    fn associated(&mut self, owner: &Ty, path: &syn::Path) -> Result<Ty, TooLarge> {
        let name = syntax::last_name(path);
        let trait_name = path.segments.iter().nth_back(1).map(|segment| name_of(&segment.ident));
        let found = self.types.associated_type(owner, trait_name.as_deref(), &name);
        match found.as_ref().and_then(|(def, scope)| Some((self.types.program.alias(def).ok()?, scope))) {
            Some((alias, scope)) => self.ty(&alias.ty, scope),
            None => Ok(self.unreadable(path, format!("cannot find the `impl` that defines this `{name}`"))),
        }
    }
}
