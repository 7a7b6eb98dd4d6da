//! What a path evaluates to, and calls.

use std::rc::Rc;

use syn::parse::ParseStream;
use syn::visit_mut::VisitMut;
use syn::{FnArg, PathArguments, Token};

use super::value::Function;
use super::{Evaluation, Frame, Outcome, Value, cannot, returned};
use crate::input::rust::names::{Def, LibraryPath, Meaning, Namespace, SimplePath};
use crate::input::rust::syntax::{self, Keyword, last_name, name_of, path_text};
use crate::input::rust::types::{Reach, Scope, Ty, parameter_names};
use crate::model::declared::Style;

/// The names that `#[derive(KubeSchema)]` imports for the expressions in `#[x_kube]`.
const KUBE_NAMES: [&str; 6] = ["Rule", "Message", "Reason", "ListMerge", "MapMerge", "StructMerge"];

impl Evaluation<'_> {
    pub(super) fn path(&mut self, expr: &syn::ExprPath, frame: &Frame) -> Outcome {
        self.charge(frame.locals.len() / 64)?;
        let (path, scope) = (&expr.path, &frame.scope);
        let (name, simple) = (last_name(path), SimplePath::of(path));
        let turbofish = || match path.segments.last().map(|last| &last.arguments) {
            Some(arguments @ PathArguments::AngleBracketed(_)) => self.types.resolve_arguments(arguments, scope),
            _ => Vec::new(),
        };
        if let Some(qself) = &expr.qself {
            return self.member(self.types.resolve(&qself.ty, scope), &name, turbofish());
        }
        match simple.segments.as_slice() {
            [name] if let Some(local) = frame.local(name) => return Ok(local.borrow().clone()),
            [name] if let Some(generic) = scope.generic(name) => return self.as_value(generic.clone()),
            [owner, _] if let Some(generic) = scope.generic(owner) => {
                return self.member(generic.unnamed(), &name, turbofish());
            }
            [owner, _] if frame.sees_kube && KUBE_NAMES.contains(&owner.as_str()) => {
                return self.member(Ty::Library(LibraryPath::new("kube", &[owner]), Rc::default()), &name, Vec::new());
            }
            _ => {}
        }
        let meaning = self.types.program.resolve(scope.module, &simple, Namespace::Values);
        let written_owner = || prefix(path).map(|owner| self.types.resolve_path(&owner, scope));
        match meaning.map_err(|unresolved| self.types.not_found(path, &unresolved))? {
            Meaning::Item(def) if def.is_adt() => self.as_value(self.types.resolve_path(path, scope)),
            Meaning::Item(def) => self.item(&def, &Scope::of(def.module), turbofish()),
            Meaning::Member(def, name) => {
                let owner = written_owner().filter(|owner| !matches!(owner, Ty::Unreadable(_)));
                self.member(owner.unwrap_or_else(|| self.types.resolve_item(&def)), &name, turbofish())
            }
            Meaning::Library(library) => {
                let owner = written_owner().unwrap_or_else(|| Ty::Library(library.parent(), Rc::default()));
                let is_module = |(_, owner): (&str, &str)| !owner.starts_with(char::is_uppercase);
                match owner.library_name().is_some_and(is_module) || matches!(owner, Ty::Unreadable(_)) {
                    true if matches!(library.name(), "None" | "PhantomData") => Ok(Value::Null),
                    true => Ok(Value::Function(Function::Library(library, turbofish()).into())),
                    false => self.member(owner, library.name(), turbofish()),
                }
            }
            Meaning::Module(_) => Err(cannot(format_args!("the module `{}`", path_text(path)))),
        }
    }

    /// A const parameter, a unit struct, or the constructor of a tuple struct.
    fn as_value(&mut self, ty: Ty) -> Outcome {
        match ty.held() {
            Ty::Const(integer) => Ok(Value::Int(*integer)),
            Ty::Unreadable(error) => Err(error.clone()),
            ty => self.variant(ty.clone(), 0),
        }
    }

    fn variant(&mut self, ty: Ty, index: usize) -> Outcome {
        match self.types.open(&ty)?.0.variants.get(index).map(|variant| variant.style) {
            Some(Style::Unit) => Ok(Value::record(ty, index, Vec::new())),
            Some(_) => Ok(Value::Function(Function::Constructor(ty, index).into())),
            None => Err(cannot("an enum without variants")),
        }
    }

    /// The type and the variant that a struct literal or a struct pattern names.
    pub(super) fn constructed(&mut self, path: &syn::Path, frame: &Frame) -> Outcome<(Ty, usize)> {
        let scope = &frame.scope;
        if frame.sees_kube && path.is_ident("Rule") {
            return Ok((Ty::Library(LibraryPath::new("kube", &["Rule"]), Rc::default()), 0));
        }
        let imported = || match self.types.program.resolve(scope.module, &SimplePath::of(path), Namespace::Types) {
            Ok(Meaning::Member(def, name)) => Some((self.types.resolve_item(&def), name)),
            _ => None,
        };
        let written = prefix(path).map(|owner| (self.types.resolve_path(&owner, scope), last_name(path)));
        for (owner, name) in written.into_iter().chain(imported()) {
            if let Ok((adt, _)) = self.types.open(owner.held())
                && let Some(variant) = adt.variant_index(&name)
            {
                return Ok((owner.held().clone(), variant));
            }
        }
        match self.types.resolve_path(path, scope).held() {
            Ty::Unreadable(error) => Err(error.clone()),
            ty @ Ty::Adt(..) if self.types.open(ty)?.0.tagging.is_some() => Err(cannot("an enum as a struct")),
            ty => Ok((ty.clone(), 0)),
        }
    }

    /// `Owner::name`.
    fn member(&mut self, owner: Ty, name: &str, turbofish: Vec<Ty>) -> Outcome {
        let held = owner.held();
        if let Ty::Adt(..) = held
            && !matches!(name, "default" | "from" | "json_schema")
            && !matches!((&owner, name), (Ty::Pointer(..), "new" | "clone" | "Borrowed" | "Owned"))
        {
            if let Some(index) = self.types.open(held)?.0.variant_index(name) {
                return self.variant(held.clone(), index);
            }
            if let Some((def, scope)) = self.types.member(held, name, Reach::Crate) {
                return self.item(&def, &scope, turbofish);
            }
        }
        let function = || Value::Function(Function::Associated(owner.clone(), name.to_owned()).into());
        Ok(super::associated::constant(&owner, name).unwrap_or_else(function))
    }

    /// A function, or the value of a constant or a static.
    fn item(&mut self, def: &Def, scope: &Scope, turbofish: Vec<Ty>) -> Outcome {
        if def.raw.keyword == Keyword::Fn {
            return Ok(Value::Function(Function::Item(def.clone(), scope.clone(), turbofish).into()));
        }
        let declaration = |input: ParseStream<'_>| {
            let (_, ty, _): (Token![:], syn::Type, Token![=]) = (input.parse()?, input.parse()?, input.parse()?);
            let (expr, _): (syn::Expr, Token![;]) = (input.parse()?, input.parse()?);
            Ok((ty, expr))
        };
        let tokens: proc_macro2::TokenStream = def.raw.tail().iter().cloned().collect();
        self.charge(syntax::all_tokens(tokens.clone()).count())?;
        let parsed = syntax::parse_with(declaration, tokens);
        let (ty, mut expr) = parsed.map_err(|error| self.types.program.files.syntax_error(&error))?;
        self.types.program.krate(def.module).cfg.stripper().visit_expr_mut(&mut expr);
        let value = self.value(&expr, scope)?;
        self.settle(value, &self.types.resolve(&ty, scope)).map_err(|error| self.placed(error, &expr))
    }

    pub(super) fn call(&mut self, callee: &Value, arguments: Vec<Value>) -> Outcome {
        let _depth = self.descend()?;
        let Value::Function(function) = callee else { return Err(cannot(format_args!("a call of {}", callee.noun()))) };
        match &**function {
            Function::Item(def, scope, turbofish) => self.call_item(def, scope, turbofish, arguments),
            Function::Closure(closure, captured) => {
                self.charge(captured.locals.len())?;
                let mut frame = captured.clone();
                let mut parameters = closure.inputs.iter().zip(arguments);
                let bound =
                    parameters.try_for_each(|(pattern, value)| self.matches(pattern, value, &mut frame).map(drop));
                returned(bound.and_then(|()| self.expr(&closure.body, &mut frame)))
            }
            Function::Constructor(ty, variant) => {
                let (adt, scope) = self.types.open(ty)?;
                let declared = &adt.variants[*variant].fields;
                if declared.len() != arguments.len() {
                    return Err(cannot("a constructor with this number of fields"));
                }
                let fields = declared.iter().zip(arguments);
                let fields = fields.map(|(field, value)| self.settle(value, &self.types.resolve(&field.ty, &scope)));
                Ok(Value::record(ty.clone(), *variant, fields.collect::<Outcome<_>>()?))
            }
            Function::Associated(owner, name) => self.call_associated(owner, name, arguments),
            Function::Library(path, turbofish) => self.call_library(path, turbofish, arguments),
        }
    }

    pub fn call_item(&mut self, def: &Def, scope: &Scope, turbofish: &[Ty], arguments: Vec<Value>) -> Outcome {
        let _depth = self.descend()?;
        let function = self.function(def)?;
        let generics = turbofish.iter().cloned().chain(std::iter::repeat(Ty::Unknown));
        let mut frame = Frame::new(&scope.with(parameter_names(&function.sig.generics).zip(generics)));
        let bound = function.sig.inputs.iter().zip(arguments).try_for_each(|(parameter, value)| match parameter {
            FnArg::Receiver(_) => {
                frame.bind("self".to_owned(), value);
                Ok(())
            }
            FnArg::Typed(typed) => self.matches(&syn::Pat::Type(typed.clone()), value, &mut frame).map(drop),
        });
        let result = returned(bound.and_then(|()| self.block(&function.block, &mut frame)));
        let settled = result.and_then(|value| match &function.sig.output {
            syn::ReturnType::Type(_, ty) => self.settle(value, &self.types.resolve(ty, &frame.scope)),
            syn::ReturnType::Default => Ok(value),
        });
        settled.map_err(|error| self.placed(error, &function.sig.ident))
    }

    fn function(&self, def: &Def) -> Outcome<Rc<syn::ImplItemFn>> {
        let (program, functions) = (self.types.program, &self.types.evaluations.functions);
        if let Some(function) = functions.borrow().get(def) {
            return Ok(Rc::clone(function));
        }
        let mut function: syn::ImplItemFn =
            syntax::parse(def.raw.tokens()).map_err(|error| program.files.syntax_error(&error))?;
        if syntax::all_tokens(def.raw.tokens()).any(|token| syntax::is_word(Some(&token), "cfg")) {
            program.krate(def.module).cfg.stripper().visit_block_mut(&mut function.block);
        }
        Ok(Rc::clone(functions.borrow_mut().entry(def.clone()).or_insert(function.into())))
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall, frame: &mut Frame) -> super::Flow {
        let (receiver, arguments) = (self.expr(&call.receiver, frame)?, self.exprs(&call.args, frame)?);
        let turbofish = call.turbofish.clone().map(PathArguments::AngleBracketed);
        let turbofish =
            turbofish.map(|arguments| self.types.resolve_arguments(&arguments, &frame.scope)).unwrap_or_default();
        let name = name_of(&call.method);
        // An option is not shared, so a method that fills one has to write it back.
        if let (Value::Null, Some(fallback)) = (&receiver, name.strip_prefix("get_or_insert")) {
            let filled =
                self.method(Value::Null, &format!("unwrap_or{}", fallback.replace("with", "else")), &[], arguments)?;
            self.assign(&call.receiver, Value::Some(filled.into()), frame)?;
            let filled = self.expr(&call.receiver, frame)?;
            return Ok(self.method(filled, "unwrap", &[], Vec::new())?);
        }
        Ok(self.method(receiver, &name, &turbofish, arguments).map_err(|error| self.placed(error, &call.method))?)
    }
}

/// The path without its last segment.
fn prefix(path: &syn::Path) -> Option<syn::Path> {
    let length = path.segments.len().checked_sub(1).filter(|length| *length > 0)?;
    Some(syn::Path {
        leading_colon: path.leading_colon,
        segments: path.segments.iter().take(length).cloned().collect(),
    })
}
