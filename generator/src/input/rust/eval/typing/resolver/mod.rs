//! Resolves written types, and finds the `impl` blocks that apply to them. Each needs the other.

mod impls;

use std::cell::OnceCell;
use std::rc::Rc;

use crdsmith_schemas::{Origin, WorkCounter};
use syn::{GenericArgument, GenericParam, PathArguments, TypeParamBound};

use super::env::Env;
use super::library_types::library_type;
use super::stand_ins::StandIns;
use super::ty::{Head, Type};
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::limits::MAX_STEPS;
use crate::input::rust::names::{Def, LibraryPath, ModuleId, Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{self, ItemKind, last_name, name_of, path_text};
use crate::input::rust::types::{Adt, Scope, Ty, Types, parameter_names, primitive};
use crate::model::declared::{Pointer, Sequence};

pub struct Resolver<'t> {
    pub types: &'t Types<'t>,
    pub budget: StepBudget<'t>,
    /// The root of the crate in which the evaluation starts.
    root: ModuleId,
    /// The blocks that hold the stand-ins of kube and of schemars.
    stand_ins: [OnceCell<ModuleId>; 2],
}

impl<'t> Resolver<'t> {
    pub fn new(types: &'t Types<'t>, module: ModuleId) -> Self {
        let root = types.program.krate(module).root;
        Self { types, budget: StepBudget::new(&types.evaluation_budget), root, stand_ins: Default::default() }
    }

    pub fn env_of(&self, scope: &Scope) -> Env {
        let generics = scope.generics.iter().map(|(name, ty)| (name.clone(), self.exact(ty)));
        let env = Env::of(scope.module).with(generics);
        match scope.generic("Self").and_then(|ty| self.types.definition(ty).ok()) {
            Some((adt, _)) if adt.generics.const_params().all(|it| scope.generic(&name_of(&it.ident)).is_some()) => {
                env.declaring(&adt.generics)
            }
            _ => env,
        }
    }

    /// Converts a type of the reader. Only those that keep their library names say exactly what they are.
    pub fn exact(&self, ty: &Ty) -> Type {
        let all = |parts: &[Ty]| parts.iter().map(|part| self.exact(part)).collect::<Vec<_>>();
        let mut exact = match ty {
            Ty::Named(path, arguments, _) | Ty::Library(path, arguments) => self.library(path, all(arguments)),
            Ty::Adt(def, arguments) => Type::new(Head::Item(def.clone()), all(arguments)),
            Ty::Tuple(parts) => Type::generic("tuple", all(parts)),
            Ty::Pointer(Pointer::Shared, inner) => self.exact(inner).inside("&"),
            Ty::Sequence(Sequence::Array(length), item) => {
                Type::generic("array", [self.exact(item), Type::new(Head::Const((*length).into()), [])])
            }
            Ty::Configured(_, inner) => self.exact(inner),
            Ty::Const(integer) => Type::new(Head::Const(*integer), []),
            Ty::Unreadable(error) => Type::unknown(error.clone()),
            _ => Type::unknown(cannot("this, because a generic argument is not known")),
        };
        exact.declared = Some(ty.clone().into());
        exact
    }

    pub fn resolve(&self, ty: &syn::Type, env: &Env) -> Type {
        self.try_resolve(ty, env).unwrap_or_else(Type::unknown)
    }

    pub fn result_type(&self, output: &syn::ReturnType, env: &Env) -> Type {
        if let syn::ReturnType::Type(_, ty) = output { self.resolve(ty, env) } else { Type::unit() }
    }

    fn try_resolve(&self, ty: &syn::Type, env: &Env) -> Evaluated<Type> {
        let _depth = self.budget.descend()?;
        Ok(match ty {
            syn::Type::Group(syn::TypeGroup { elem, .. }) | syn::Type::Paren(syn::TypeParen { elem, .. }) => {
                self.resolve(elem, env)
            }
            syn::Type::Reference(reference) => {
                self.resolve(&reference.elem, env).inside(if reference.mutability.is_some() { "&mut" } else { "&" })
            }
            syn::Type::Slice(slice) => self.resolve(&slice.elem, env).inside("slice"),
            syn::Type::Array(array) => {
                Type::generic("array", [self.resolve(&array.elem, env), self.constant(&array.len, env)])
            }
            syn::Type::Tuple(tuple) => Type::generic("tuple", tuple.elems.iter().map(|ty| self.resolve(ty, env))),
            syn::Type::FnPtr(function) => Type::function(
                function.inputs.iter().map(|input| self.resolve(&input.ty, env)),
                self.result_type(&function.output, env),
            ),
            syn::Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) => {
                bounds.iter().find_map(|bound| self.bound_as_type(bound, env)).unwrap_or_else(Type::hole)
            }
            syn::Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => bounds
                .iter()
                .find_map(|bound| self.bound_as_type(bound, env))
                .ok_or_else(|| cannot("a trait object"))?,
            syn::Type::Path(syn::TypePath { qself: Some(qself), path, .. }) => {
                self.associated(&self.resolve(&qself.ty, env), &last_name(path))?
            }
            syn::Type::Path(path) => self.path(&path.path, env, false)?,
            syn::Type::Macro(syn::TypeMacro { mac, .. }) => {
                let program = self.types.program;
                let rules = program.find_macro(env.module, &SimplePath::of(&mac.path).segments);
                let work = WorkCounter::new(MAX_STEPS / 8);
                let tokens = rules.and_then(|rules| program.expand(env.module, &rules, &mac.tokens, &work));
                let tokens = tokens.ok_or_else(|| cannot(format_args!("the macro `{}!`", path_text(&mac.path))))?;
                self.resolve(&program.files.parsed(syntax::parse(tokens))?, env)
            }
            syn::Type::Infer(_) | syn::Type::Never(_) => Type::hole(),
            _ => return Err(cannot("a type of this form")),
        })
    }

    /// Returns the one type that stands for all the closures, iterators, serializers or errors that meet a bound.
    pub fn bound_as_type(&self, bound: &TypeParamBound, env: &Env) -> Option<Type> {
        let TypeParamBound::Trait(bound) = bound else { return None };
        match &bound.path.segments.last()?.arguments {
            PathArguments::Parenthesized(function) => Some(Type::function(
                function.inputs.iter().map(|input| self.resolve(&input.ty, env)),
                self.result_type(&function.output, env),
            )),
            _ if ["Iterator", "DoubleEndedIterator", "ExactSizeIterator"].contains(&&*last_name(&bound.path)) => {
                Some(self.bound_argument(&bound.path, env).inside("Iterator"))
            }
            _ if ["Serializer", "Error"].contains(&&*last_name(&bound.path)) => {
                Some(Type::named(&last_name(&bound.path)))
            }
            _ => None,
        }
    }

    /// Returns the `T` of `Into<T>` or of `IntoIterator<Item = T>`.
    pub fn bound_argument(&self, bound: &syn::Path, env: &Env) -> Type {
        let Some(PathArguments::AngleBracketed(list)) = bound.segments.last().map(|last| &last.arguments) else {
            return Type::hole();
        };
        match list.args.first() {
            Some(GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. })) => {
                self.resolve(ty, env)
            }
            _ => Type::hole(),
        }
    }

    /// Evaluates the length of an array, or the argument of a const parameter.
    pub fn constant(&self, expr: &syn::Expr, env: &Env) -> Type {
        if let syn::Expr::Path(path) = expr
            && let Some(generic) = env.generic(&path_text(&path.path))
        {
            return generic.clone();
        }
        if let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(literal), .. }) = expr
            && let Ok(integer) = literal.base10_parse()
        {
            return Type::new(Head::Const(integer), []);
        }
        let arguments = PathArguments::AngleBracketed(syn::parse_quote!(<{ #expr }>));
        let resolved = self.types.resolve_arguments(&arguments, &env.scope());
        self.exact(resolved.first().unwrap_or(&Ty::Unknown))
    }

    /// Resolves a path to a type. In an expression, omitted arguments are inferred even if they have defaults.
    pub fn path(&self, path: &syn::Path, env: &Env, is_in_expression: bool) -> Evaluated<Type> {
        let simple = SimplePath::of(path);
        if let Some((first, rest)) = simple.segments.split_first()
            && let Some(generic) = env.generic(first)
        {
            return rest.iter().try_fold(generic.clone(), |owner, name| self.associated(&owner, name));
        }
        let arguments = path.segments.last().map_or_else(Vec::new, |last| self.arguments(&last.arguments, env));
        match self.types.program.resolve(env.module, &simple, Namespace::Types) {
            Ok(Resolved::Item(def)) => self.item(&def, arguments, is_in_expression),
            Ok(Resolved::Library(library)) => Ok(self.library(&library, arguments)),
            Ok(_) if primitive(&path_text(path)).is_some() => Ok(Type::named(&path_text(path))),
            Ok(_) => Err(cannot(format_args!("`{}` as a type", path_text(path)))),
            Err(_) if self.is_stand_in(env.module) => Ok(Type::named(&path_text(path))),
            Err(unresolved) => Err(self.types.not_found(path, &unresolved)),
        }
    }

    pub fn arguments(&self, arguments: &PathArguments, env: &Env) -> Vec<Type> {
        let PathArguments::AngleBracketed(arguments) = arguments else { return Vec::new() };
        let resolve = |argument: &GenericArgument| match argument {
            GenericArgument::Type(ty) => Some(match (self.resolve(ty, env), ty) {
                // A constant's name parses as a type.
                (unknown @ Type { head: Head::Unknown(_), .. }, syn::Type::Path(path)) => {
                    let constant = self.constant(&syn::parse_quote!(#path), env);
                    if constant.error().is_some() { unknown } else { constant }
                }
                (ty, _) => ty,
            }),
            GenericArgument::Const(expr) => Some(self.constant(expr, env)),
            _ => None,
        };
        arguments.args.iter().filter_map(resolve).collect()
    }

    pub fn item(&self, def: &Def, arguments: Vec<Type>, is_in_expression: bool) -> Evaluated<Type> {
        let infers = is_in_expression && arguments.is_empty();
        if def.raw.kind == ItemKind::Type {
            let alias = self.types.program.files.parsed(self.types.program.alias(def))?;
            return Ok(self.resolve(&alias.ty, &self.bind(&alias.generics, arguments, def.module, infers)));
        }
        if !def.is_adt() {
            return Err(cannot(format_args!("`{}` as a type", def.name)));
        }
        if !syntax::is_punct(def.raw.tail().first(), '<') {
            return Ok(Type::new(Head::Item(def.clone()), []));
        }
        let env = self.bind(&self.types.adt(def)?.generics, arguments, def.module, infers);
        Ok(Type::new(Head::Item(def.clone()), env.generics.iter().map(|(_, ty)| ty.clone())))
    }

    /// Gives each parameter its argument, or else its default.
    fn bind(&self, generics: &syn::Generics, arguments: Vec<Type>, module: ModuleId, infers: bool) -> Env {
        let (mut arguments, mut env) = (arguments.into_iter(), Env::of(module));
        let parameters = generics.params.iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
        for (parameter, name) in parameters.zip(parameter_names(generics)) {
            let ty = arguments.next().unwrap_or_else(|| match parameter {
                _ if infers => Type::hole(),
                GenericParam::Type(syn::TypeParam { default: Some((_, ty)), .. }) => self.resolve(ty, &env),
                GenericParam::Const(syn::ConstParam { default: Some((_, expr)), .. }) => self.constant(expr, &env),
                _ => Type::hole(),
            });
            env = env.with([(name, ty)]);
        }
        env
    }

    pub fn library(&self, path: &LibraryPath, arguments: Vec<Type>) -> Type {
        // The argument of a generator is the type of its schemas, which depends on the version of schemars.
        let generator = || {
            let version = path.package.map(|id| &self.types.program.workspace.packages[id].version);
            let is_0_8 = path.parent().name() == "gen" || version.is_some_and(|version| version.starts_with("0.8"));
            if is_0_8 { self.stand_in("Schema", Vec::new()) } else { Type::named("schemars::Schema") }
                .inside("Generator")
        };
        match (path.library, path.name()) {
            ("schemars", "SchemaGenerator") => generator(),
            ("schemars", "SchemaSettings") => self.stand_in("SchemaSettings", vec![generator()]),
            (_, name) if StandIns::cover(path) => self.stand_in(name, arguments),
            _ => library_type(path, &arguments),
        }
    }

    /// Returns a type of [`StandIns`].
    pub fn stand_in(&self, name: &str, arguments: Vec<Type>) -> Type {
        let (program, library) = (self.types.program, StandIns::holding(name));
        let declare = || program.block(self.root, Origin::default(), || library.source());
        let path = SimplePath::parse(&format!("stand_ins::{name}"));
        match program.resolve(*self.stand_ins[library as usize].get_or_init(declare), &path, Namespace::Types) {
            Ok(Resolved::Item(def)) => self.item(&def, arguments, false).unwrap_or_else(Type::unknown),
            _ => Type::unknown(cannot(format_args!("the type `{name}`"))),
        }
    }

    fn is_stand_in(&self, module: ModuleId) -> bool {
        let parent = self.types.program.module(module).parent;
        self.stand_ins.iter().any(|block| block.get().is_some_and(|block| Some(*block) == parent))
    }

    /// Returns the name of a type that stands in for one of schemars.
    pub fn schemars_name<'n>(&self, ty: &'n Type) -> Option<&'n str> {
        let block = *self.stand_ins[StandIns::Schemars as usize].get()?;
        let def = ty.def().filter(|def| self.types.program.module(def.module).parent == Some(block))?;
        Some(&def.name)
    }

    /// Returns the definition of a struct or an enum, and the environment of its fields.
    pub fn definition(&self, ty: &Type) -> Evaluated<(Rc<Adt>, Env)> {
        let def = ty.def().ok_or_else(|| ty.error().unwrap_or_else(|| cannot(format_args!("`{ty}` as a struct"))))?;
        let adt = self.types.adt(def)?;
        let generics = parameter_names(&adt.generics).zip(ty.arguments.iter().cloned());
        let env = Env::of(def.module).with(generics.chain([("Self".to_owned(), ty.clone())])).declaring(&adt.generics);
        Ok((adt, env))
    }

    pub fn field_types(&self, ty: &Type, variant: usize) -> Evaluated<Vec<Type>> {
        let (adt, env) = self.definition(ty)?;
        let variant = adt.variants.get(variant).ok_or_else(|| cannot("an enum without variants"))?;
        Ok(variant.fields.iter().map(|field| self.resolve(&field.ty, &env)).collect())
    }

    pub fn derives(&self, ty: &Type, traits: &[&str]) -> bool {
        ty.def().and_then(|def| self.types.adt(def).ok()).is_some_and(|adt| adt.derives_any(traits))
    }
}
