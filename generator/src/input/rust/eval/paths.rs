//! Finds what a path in an expression or a pattern names. Nothing here runs the user's code.

use std::rc::Rc;

use syn::parse::ParseStream;
use syn::visit_mut::VisitMut;
use syn::{PathArguments, Token};

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use super::library;
use super::value::{Frame, Function, Value};
use crate::input::rust::names::{Def, LibraryPath, Namespace, Program, Resolved, SimplePath};
use crate::input::rust::syntax::{self, ItemKind, last_name, path_text};
use crate::input::rust::types::{ImplSearch, Scope, Ty, Types};
use crate::model::declared::Style;

/// The names that `#[derive(KubeSchema)]` imports for the expressions in `#[x_kube]`.
const KUBE_NAMES: [&str; 6] = ["Rule", "Message", "Reason", "ListMerge", "MapMerge", "StructMerge"];

pub enum PathTarget {
    Value(Value),
    /// A `const` or a `static`, which the caller has to evaluate.
    Constant(Def, Scope),
}

impl From<Function> for PathTarget {
    fn from(function: Function) -> Self {
        Self::Value(Value::Function(function.into()))
    }
}

pub fn resolve(expr: &syn::ExprPath, frame: &Frame, types: &Types<'_>) -> Evaluated<PathTarget> {
    let (path, scope) = (&expr.path, &frame.scope);
    let (name, simple) = (last_name(path), SimplePath::of(path));
    let turbofish = || match path.segments.last().map(|last| &last.arguments) {
        Some(arguments @ PathArguments::AngleBracketed(_)) => types.resolve_arguments(arguments, scope),
        _ => Vec::new(),
    };
    if let Some(qself) = &expr.qself {
        return member(types, types.resolve(&qself.ty, scope), &name, turbofish());
    }
    match simple.segments.as_slice() {
        [name] if let Some(local) = frame.local(name) => return Ok(PathTarget::Value(local.borrow().clone())),
        [name] if let Some(generic) = scope.generic(name) => return type_as_value(types, generic.clone()),
        [owner, _] if let Some(generic) = scope.generic(owner) => {
            return member(types, generic.without_names(), &name, turbofish());
        }
        [owner, _] if frame.sees_kube() && KUBE_NAMES.contains(&owner.as_str()) => {
            return member(types, Ty::Library(LibraryPath::new("kube", &[owner]), Rc::default()), &name, Vec::new());
        }
        _ => {}
    }
    let resolved = types.program.resolve(scope.module, &simple, Namespace::Values);
    let written_owner = || prefix(path).map(|owner| types.resolve_path(&owner, scope));
    match resolved.map_err(|unresolved| types.not_found(path, &unresolved))? {
        Resolved::Item(def) if def.is_adt() => type_as_value(types, types.resolve_path(path, scope)),
        Resolved::Item(def) => Ok(item(def.clone(), Scope::of(def.module), turbofish())),
        Resolved::Member(def, name) => {
            let owner = written_owner().filter(|owner| !matches!(owner, Ty::Unreadable(_)));
            member(types, owner.unwrap_or_else(|| types.resolve_item(&def)), &name, turbofish())
        }
        Resolved::Library(library) => {
            let owner = written_owner().unwrap_or_else(|| Ty::Library(library.parent(), Rc::default()));
            let is_module = |(_, owner): (&str, &str)| !owner.starts_with(char::is_uppercase);
            match owner.library_name().is_some_and(is_module) || matches!(owner, Ty::Unreadable(_)) {
                true if matches!(library.name(), "None" | "PhantomData") => Ok(PathTarget::Value(Value::Null)),
                true => Ok(Function::Library(library, turbofish()).into()),
                false => member(types, owner, library.name(), turbofish()),
            }
        }
        Resolved::Module(_) => Err(cannot(format_args!("the module `{}`", path_text(path)))),
    }
}

/// Resolves a const parameter, a unit struct, or the constructor of a tuple struct.
fn type_as_value(types: &Types<'_>, ty: Ty) -> Evaluated<PathTarget> {
    match ty.underlying() {
        Ty::Const(integer) => Ok(PathTarget::Value(Value::Int(*integer))),
        Ty::Unreadable(error) => Err(error.clone()),
        ty => variant(types, ty.clone(), 0),
    }
}

fn variant(types: &Types<'_>, ty: Ty, index: usize) -> Evaluated<PathTarget> {
    match types.definition(&ty)?.0.variants.get(index).map(|variant| variant.style) {
        Some(Style::Unit) => Ok(PathTarget::Value(Value::record(ty, index, Vec::new()))),
        Some(_) => Ok(Function::Constructor(ty, index).into()),
        None => Err(cannot("an enum without variants")),
    }
}

/// Resolves `Owner::name`.
fn member(types: &Types<'_>, owner: Ty, name: &str, turbofish: Vec<Ty>) -> Evaluated<PathTarget> {
    let underlying = owner.underlying();
    if let Ty::Adt(..) = underlying
        && !matches!(name, "default" | "from" | "json_schema")
        && !matches!((&owner, name), (Ty::Pointer(..), "new" | "clone" | "Borrowed" | "Owned"))
    {
        if let Some(index) = types.definition(underlying)?.0.variant_index(name) {
            return variant(types, underlying.clone(), index);
        }
        if let Some((def, scope)) = types.member(underlying, name, ImplSearch::WholeCrate) {
            return Ok(item(def, scope, turbofish));
        }
    }
    Ok(match library::constant(&owner, name) {
        Some(constant) => PathTarget::Value(constant),
        None => Function::Associated(owner, name.to_owned()).into(),
    })
}

fn item(def: Def, scope: Scope, turbofish: Vec<Ty>) -> PathTarget {
    if def.raw.kind == ItemKind::Fn {
        Function::Item(def, scope, turbofish).into()
    } else {
        PathTarget::Constant(def, scope)
    }
}

/// Returns the type and the variant that a struct literal or a struct pattern names.
pub fn resolve_struct(path: &syn::Path, frame: &Frame, types: &Types<'_>) -> Evaluated<(Ty, usize)> {
    let scope = &frame.scope;
    if frame.sees_kube() && path.is_ident("Rule") {
        return Ok((Ty::Library(LibraryPath::new("kube", &["Rule"]), Rc::default()), 0));
    }
    let imported = || match types.program.resolve(scope.module, &SimplePath::of(path), Namespace::Types) {
        Ok(Resolved::Member(def, name)) => Some((types.resolve_item(&def), name)),
        _ => None,
    };
    let written = prefix(path).map(|owner| (types.resolve_path(&owner, scope), last_name(path)));
    for (owner, name) in written.into_iter().chain(imported()) {
        if let Ok((adt, _)) = types.definition(owner.underlying())
            && let Some(variant) = adt.variant_index(&name)
        {
            return Ok((owner.underlying().clone(), variant));
        }
    }
    match types.resolve_path(path, scope).underlying() {
        Ty::Unreadable(error) => Err(error.clone()),
        ty @ Ty::Adt(..) if types.definition(ty)?.0.tagging.is_some() => Err(cannot("an enum as a struct")),
        ty => Ok((ty.clone(), 0)),
    }
}

/// Returns the type and the initializer of a `const` or a `static`.
pub fn parse_constant(def: &Def, program: &Program<'_>, budget: &StepBudget<'_>) -> Evaluated<(syn::Type, syn::Expr)> {
    let declaration = |input: ParseStream<'_>| {
        let (_, ty, _): (Token![:], syn::Type, Token![=]) = (input.parse()?, input.parse()?, input.parse()?);
        let (expr, _): (syn::Expr, Token![;]) = (input.parse()?, input.parse()?);
        Ok((ty, expr))
    };
    let tokens: proc_macro2::TokenStream = def.raw.tail().iter().cloned().collect();
    budget.charge(syntax::all_tokens(tokens.clone()).count())?;
    let (ty, mut expr) = program.files.parsed(syntax::parse_with(declaration, tokens))?;
    program.krate(def.module).cfg.stripper().visit_expr_mut(&mut expr);
    Ok((ty, expr))
}

/// Returns the path without its last segment.
fn prefix(path: &syn::Path) -> Option<syn::Path> {
    let length = path.segments.len().checked_sub(1).filter(|length| *length > 0)?;
    Some(syn::Path {
        leading_colon: path.leading_colon,
        segments: path.segments.iter().take(length).cloned().collect(),
    })
}
