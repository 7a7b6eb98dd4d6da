//! Turns syntax into a [`Body`]: it resolves names, expands macros, and infers types as rustc does.
//!
//! The source is taken to compile, so this checks only what decides a value. An expression that is not modelled
//! becomes [`Kind::Refused`], which is an error only if it runs.

mod calls;
mod coercion;
mod control;
mod expressions;
mod formats;
mod items;
mod json;
mod macros;
mod methods;
mod paths;
mod patterns;
mod variables;

use std::collections::HashSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;

use self::control::BreakTarget;
use self::variables::Variables;
use super::error::{Evaluated, cannot};
use super::tree::{Body, Kind, Node, Pattern};
use super::typing::{Env, Head, Inference, Item, Obligations, Resolver, Type};
use crate::diagnostics::Diagnostic;
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{Files, all_tokens, name_of};

pub struct Checker<'c> {
    resolver: &'c Resolver<'c>,
    env: Env,
    inference: Inference,
    obligations: Obligations,
    variables: Variables,
    /// The type that `return` takes.
    result: Type,
    /// The loops and labelled blocks around the current expression.
    targets: Vec<BreakTarget>,
    /// The function takes an `impl Trait`.
    has_opaque_parameter: bool,
    /// The statics on which the function calls `get_or_init`.
    filled_cells: HashSet<Def>,
}

impl<'c> Checker<'c> {
    pub fn new(resolver: &'c Resolver<'c>, env: &Env) -> Self {
        let mut inference = Inference::default();
        let (env, result) = (env.clone(), inference.fresh());
        let (obligations, variables, targets, has_opaque_parameter, filled_cells) = Default::default();
        Self { resolver, env, inference, obligations, variables, result, targets, has_opaque_parameter, filled_cells }
    }

    /// Checks an expression, which is coerced to `expected` if it can be. A hole expects nothing.
    pub fn of_expr(mut self, expr: &Expr, expected: &Type) -> Body {
        let hint = self.inference.fill(expected);
        let node = self.expr(expr, &hint);
        let node = self.try_coerce(node, &hint).unwrap_or_else(|node| *node);
        self.finish(Vec::new(), node, expected.head == Head::Hole)
    }

    /// Checks the input of `json!`.
    pub fn of_json(mut self, tokens: TokenStream) -> Evaluated<Body> {
        let node = self.json(tokens)?;
        Ok(self.finish(Vec::new(), node, true))
    }

    /// Checks a call of `callee`, as a function whose parameters are the arguments of that call.
    pub fn of_call(mut self, callee: &Expr, types: &[Type], result: &Type) -> Evaluated<Body> {
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for ty in types {
            let (slot, ty) = (self.variables.anonymous(), self.inference.fill(ty));
            parameters.push(Pattern::binding(slot));
            arguments.push(Node::new(Kind::Local(slot), ty));
        }
        let result = self.inference.fill(result);
        let hint = Type::function(arguments.iter().map(|argument| argument.ty.clone()), result.clone());
        let function = self.callee(callee, &hint)?;
        let node = self.apply(function, arguments, &[], &result)?;
        let node = self.try_coerce(node, &result).unwrap_or_else(|node| *node);
        Ok(self.finish(parameters, node, false))
    }

    /// Checks a function. `called_as` is its type at the call, which says what each `impl Trait` stands for.
    pub fn of_function(mut self, item: &Item, called_as: Option<&Type>) -> Evaluated<Body> {
        let (parameters, node) = self.function_body(item, called_as)?;
        Ok(self.finish(parameters, node, false))
    }

    /// Checks the initializer of a `const` or a `static`.
    pub fn of_constant(mut self, item: &Item) -> Evaluated<Body> {
        let node = self.constant_body(item)?;
        Ok(self.finish(Vec::new(), node, false))
    }

    fn finish(mut self, parameters: Vec<Pattern>, value: Node, is_untyped: bool) -> Body {
        self.obligations.finish(self.resolver, &mut self.inference, is_untyped);
        Body { parameters, value, inference: self.inference }
    }

    fn files(&self) -> &'c Files<'c> {
        &self.resolver.types.program.files
    }

    fn solve(&mut self) {
        self.obligations.solve(self.resolver, &mut self.inference);
    }

    fn require(&mut self, name: &str, arguments: &[&Type]) {
        self.obligations.add(Type::generic(name, arguments.iter().copied().cloned()));
        self.solve();
    }

    /// Resolves a type that is written in the current function.
    fn written(&mut self, ty: &syn::Type) -> Type {
        let ty = self.resolver.resolve(ty, &self.env);
        self.inference.fill(&ty)
    }

    /// Returns what can be inferred of a type so far.
    fn current(&mut self, ty: &Type) -> Type {
        if self.inference.is_open(ty) {
            self.solve();
        }
        self.inference.resolve(ty)
    }

    /// Returns a type that rustc needs to know at this point, as it does that of a receiver.
    fn known(&mut self, ty: &Type) -> Evaluated<Type> {
        if self.inference.is_open(ty) {
            self.solve();
            self.obligations.use_promises(self.resolver, &mut self.inference);
        }
        let resolved = if self.inference.is_open(ty) { self.inference.finish(ty) } else { self.inference.resolve(ty) };
        resolved.error().map_or(Ok(resolved), Err)
    }

    fn unify(&mut self, found: &Type, expected: &Type) -> Evaluated<()> {
        if self.inference.unify(found, expected) { Ok(()) } else { Err(self.mismatch(found, expected)) }
    }

    /// Builds the error for two types that differ. In source that compiles, a coercion is then not modelled.
    fn mismatch(&mut self, found: &Type, expected: &Type) -> Diagnostic {
        let [found, expected] = [found, expected].map(|ty| self.inference.resolve(ty));
        let error = cannot(format_args!("this `{found}` as a `{expected}`"));
        self.inference.doubt(&Type::generic("tuple", [found, expected]), &error);
        error
    }

    /// Stands in for `source`. In rustc that code takes part in inference, so the variables in it become doubtful.
    fn refuse(&mut self, error: Diagnostic, source: &impl ToTokens) -> Node {
        let tokens = source.to_token_stream();
        let error = self.files().locate(error, &tokens);
        for token in all_tokens(tokens).take_while(|_| self.resolver.budget.charge(1).is_ok()) {
            if let TokenTree::Ident(ident) = token {
                for ty in self.variables.types_of(&name_of(&ident)) {
                    self.inference.doubt(ty, &error);
                }
            }
        }
        let ty = self.inference.fresh();
        self.inference.doubt(&ty, &error);
        Node::new(Kind::Refused(error), ty)
    }

    /// Runs `work`, and then forgets the variables and the items that it declared.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (count, module) = (self.variables.count(), self.env.module);
        let result = work(self);
        self.variables.truncate(count);
        self.env.module = module;
        result
    }
}
