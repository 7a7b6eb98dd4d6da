//! Checks the uses and the bodies of functions and constants.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{FnArg, ReceiverKind, ReturnType, Signature, TypeParamBound, WherePredicate};

use super::Checker;
use crate::diagnostics::Code;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::{Callee, Kind, Node, Pattern};
use crate::input::rust::eval::typing::{Env, Head, Item, Type};
use crate::input::rust::names::{Def, Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{self, ItemKind, all_tokens, is_punct, is_word, last_name, name_of};
use crate::input::rust::types::parameter_names;

impl Checker<'_> {
    /// Checks a use of a function or a constant.
    pub(super) fn item(&mut self, item: Item, turbofish: &[Type]) -> Evaluated<Node> {
        if item.def.raw.kind == ItemKind::Const {
            let ty = self.constant_type(&item)?;
            // `lazy_static!` hides the type that it declares behind a `Deref`.
            let ty = if has_keyword(&item.def, "ref") { ty.inside("Lazy") } else { ty };
            return Ok(Node::new(Kind::Constant(item), ty));
        }
        let function = self.files().parsed(self.resolver.types.program.function(&item.def))?;
        let signature = &function.sig;
        if signature.asyncness.is_some() {
            return Err(cannot("an async function"));
        }
        let mut given = turbofish.iter().cloned();
        let generics = parameter_names(&signature.generics)
            .map(|name| (name, given.next().unwrap_or_else(|| self.inference.fresh())));
        let item = Item { env: item.env.with(generics), def: item.def };
        let parameters = self.parameter_types(signature, &item.env);
        for (ty, bound) in self.bounds(signature, &parameters, &item.env) {
            self.require_bound(&ty, bound, &item.env);
        }
        let result = self.result_of(&item, &signature.output)?;
        Ok(Node::new(Kind::Function(Callee::Item(item)), Type::function(parameters, result)))
    }

    fn result_of(&mut self, item: &Item, output: &ReturnType) -> Evaluated<Type> {
        let written = self.resolver.result_type(output, &item.env);
        let is_opaque = matches!(output, ReturnType::Type(_, ty) if matches!(**ty, syn::Type::ImplTrait(_)));
        if !is_opaque || written.head != Head::Hole {
            return Ok(self.inference.fill(&written));
        }
        // Only the body says what this `impl Trait` stands for.
        let item = Item { def: item.def.clone(), env: item.env.map(|ty| self.inference.finish(ty)) };
        let body = Checker::new(self.resolver, &item.env).of_function(&item, None)?;
        Ok(body.inference.finish(&body.value.ty))
    }

    pub(super) fn function_body(&mut self, item: &Item, called_as: Option<&Type>) -> Evaluated<(Vec<Pattern>, Node)> {
        let function = self.files().parsed(self.resolver.types.program.function(&item.def))?;
        let signature = &function.sig;
        let missing = parameter_names(&signature.generics).filter(|name| item.env.generic(name).is_none());
        self.env = item.env.with(missing.map(|name| (name, self.inference.fresh()))).declaring(&signature.generics);
        self.has_opaque_parameter = signature
            .inputs
            .iter()
            .any(|input| all_tokens(input.to_token_stream()).any(|it| is_word(Some(&it), "impl")));
        let types = self.parameter_types(signature, &self.env.clone());
        for (ty, given) in types.iter().zip(called_as.iter().flat_map(|ty| ty.arguments.iter())) {
            self.inference.unify(ty, given);
        }
        for (ty, bound) in self.bounds(signature, &types, &self.env) {
            self.assume_bound(&ty, bound);
        }
        self.env = self.env.map(|ty| self.inference.resolve(ty));
        self.result = self.inference.fill(&self.resolver.result_type(&signature.output, &self.env));
        let parameter = |(input, ty): (&FnArg, &Type)| match input {
            FnArg::Typed(typed) => self.pattern(&typed.pat, ty),
            FnArg::Receiver(receiver) => {
                Pattern::binding(self.variables.declare(&Ident::from(receiver.self_token), ty, 0, self.files()).0)
            }
        };
        let parameters = signature.inputs.iter().zip(&types).map(parameter).collect();
        let origin = self.files().origin(&signature.ident);
        Ok((parameters, self.expect_block(&function.block, &self.result.clone()).at(origin)))
    }

    fn parameter_types(&mut self, signature: &Signature, env: &Env) -> Vec<Type> {
        let own = || env.generic("Self").cloned().unwrap_or_else(Type::hole);
        let written = |input: &FnArg| match input {
            FnArg::Typed(syn::PatType { ty, .. })
            | FnArg::Receiver(syn::Receiver { kind: ReceiverKind::Typed(_, ty), .. }) => self.resolver.resolve(ty, env),
            FnArg::Receiver(receiver) => match receiver_kind(receiver) {
                "" => own(),
                reference => own().inside(reference),
            },
        };
        let types: Vec<_> = signature.inputs.iter().map(written).collect();
        types.iter().map(|ty| self.inference.fill(ty)).collect()
    }

    /// Returns the bounds of a function, each with the type that it is on.
    fn bounds<'s>(&self, signature: &'s Signature, parameters: &[Type], env: &Env) -> Vec<(Type, &'s TypeParamBound)> {
        let declared = signature.generics.type_params();
        let declared = declared.filter_map(|it| Some((env.generic(&name_of(&it.ident))?.clone(), &it.bounds)));
        let clauses = signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let clauses = clauses.filter_map(|predicate| match predicate {
            WherePredicate::Type(it) => Some((self.resolver.resolve(&it.bounded_ty, env), &it.bounds)),
            _ => None,
        });
        let anonymous = signature.inputs.iter().zip(parameters).filter_map(|(input, ty)| match input {
            FnArg::Typed(typed) if let syn::Type::ImplTrait(it) = &*typed.ty => Some((ty.clone(), &it.bounds)),
            _ => None,
        });
        let all = declared.chain(clauses).chain(anonymous);
        all.flat_map(|(ty, bounds)| bounds.iter().map(move |bound| (ty.clone(), bound))).collect()
    }

    /// Infers from a bound at a call.
    fn require_bound(&mut self, ty: &Type, bound: &TypeParamBound, env: &Env) {
        if let Some(only) = self.resolver.bound_as_type(bound, env).filter(|only| only.name() != "Error") {
            let only = self.inference.fill(&only);
            self.inference.unify(ty, &only);
        } else if let TypeParamBound::Trait(bound) = bound {
            let (name, [ty, other]) = match last_name(&bound.path).as_str() {
                "Into" => ("From", [ty.clone(), self.resolver.bound_argument(&bound.path, env)]),
                "From" => ("From", [self.resolver.bound_argument(&bound.path, env), ty.clone()]),
                "IntoIterator" => ("Item", [ty.clone(), self.resolver.bound_argument(&bound.path, env)]),
                _ => return self.doubt_by_bound(ty, &bound.path, env),
            };
            let obligation = self.inference.fill(&Type::generic(name, [ty, other]));
            self.obligations.add(obligation);
        }
    }

    /// rustc gives a bare number the type of the only `impl` that fits, and the impls of a trait are not listed here.
    fn doubt_by_bound(&mut self, ty: &Type, bound: &syn::Path, env: &Env) {
        let has_types = |segment: &syn::PathSegment| !self.resolver.arguments(&segment.arguments, env).is_empty();
        let resolved = self.resolver.types.program.resolve(env.module, &SimplePath::of(bound), Namespace::Types);
        if matches!(resolved, Ok(Resolved::Item(_))) || bound.segments.iter().any(has_types) {
            let cause = cannot(format_args!("this number, whose type follows from `{}`", last_name(bound)));
            self.inference.doubt(ty, &cause.help("give it a suffix, as in `1_u32`"));
        }
    }

    /// Infers from a bound inside the function that has it.
    fn assume_bound(&mut self, ty: &Type, bound: &TypeParamBound) {
        let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound else { return };
        let ty = self.inference.resolve(ty);
        match last_name(path).as_str() {
            "Into" => self.obligations.promise(ty, self.resolver.bound_argument(path, &self.env)),
            "AsRef" => self.obligations.promise(ty.pointee().clone(), self.resolver.bound_argument(path, &self.env)),
            "Serializer" => drop(self.inference.unify(&ty, &Type::named("Serializer"))),
            _ => {}
        }
    }

    fn constant_type(&mut self, item: &Item) -> Evaluated<Type> {
        if has_keyword(&item.def, "mut") {
            return Err(cannot("a `static mut`"));
        }
        let ty = item.def.raw.tail().iter().skip(1).take_while(|token| !is_punct(Some(token), '='));
        let ty = self.resolver.resolve(&self.files().parsed(syntax::parse(ty.cloned().collect()))?, &item.env);
        // A type that leads back to its constant would do so again for each use, and for the initializer.
        let mut errors = ty.arguments.iter().chain([&ty]).filter_map(Type::error);
        errors.find(|error| error.is(Code::RustLimit)).map_or_else(|| Ok(self.inference.fill(&ty)), Err)
    }

    pub(super) fn constant_body(&mut self, item: &Item) -> Evaluated<Node> {
        let ty = self.constant_type(item)?;
        let after_type = item.def.raw.tail().iter().skip_while(|token| !is_punct(Some(token), '=')).skip(1);
        let tokens: TokenStream = after_type.take_while(|token| !is_punct(Some(token), ';')).cloned().collect();
        self.resolver.budget.charge(all_tokens(tokens.clone()).count())?;
        let mut expr: syn::Expr = self.files().parsed(syntax::parse(tokens))?;
        self.resolver.types.program.krate(item.def.module).cfg.stripper().visit_expr_mut(&mut expr);
        Ok(self.expect(&expr, &ty))
    }

    /// Refuses a value whose `Drop` could change another through a reference or a closure that it holds.
    pub(super) fn refuse_drop(&mut self, ty: &Type, variant: usize) -> Evaluated<()> {
        let has_drop = !self.resolver.candidates("Drop", ty, None, &mut self.inference).is_empty();
        let can_reach_out = |field: &Type| field.contains(&|part| part.is_any(&["&mut", "fn"]) || part.is_variable());
        if has_drop && self.resolver.field_types(ty, variant)?.iter().any(can_reach_out) {
            return Err(cannot(format_args!("the `Drop` of `{ty}`")));
        }
        Ok(())
    }
}

/// Returns how a method takes `self`: empty, `&` or `&mut`.
pub(super) fn receiver_kind(receiver: &syn::Receiver) -> &'static str {
    match &receiver.kind {
        ReceiverKind::Reference(_, _, Some(_)) => "&mut",
        ReceiverKind::Reference(..) => "&",
        _ => "",
    }
}

fn has_keyword(constant: &Def, keyword: &str) -> bool {
    is_word(constant.raw.head().get(1), keyword)
}
