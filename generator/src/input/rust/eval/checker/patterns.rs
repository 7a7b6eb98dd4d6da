//! Checks patterns, with Rust's default binding modes.

use syn::punctuated::Punctuated;
use syn::{Pat, Token};

use super::Checker;
use super::expressions::no_such_field;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::{Callee, Kind, Node, Pattern};
use crate::input::rust::eval::typing::{Head, LISTS, Type};
use crate::input::rust::names::{Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{ItemKind, name_of};

/// What a part of a pattern inherits from the whole.
#[derive(Clone, Copy)]
struct Context {
    /// How a variable binds: empty, `&` or `&mut`.
    mode: &'static str,
    /// The number of variables that were in scope before the pattern.
    start: usize,
}

impl Checker<'_> {
    /// Checks a pattern against a value of the type `ty`, and declares its variables.
    pub(super) fn pattern(&mut self, pattern: &Pat, ty: &Type) -> Pattern {
        self.part(pattern, ty, Context { mode: "", start: self.variables.count() })
    }

    fn part(&mut self, pattern: &Pat, ty: &Type, context: Context) -> Pattern {
        let checked = self.resolver.budget.descend().and_then(|_depth| self.pattern_by_kind(pattern, ty, context));
        checked.unwrap_or_else(|error| {
            let error = self.files().locate(error, pattern);
            self.inference.doubt(ty, &error);
            Pattern::Refused(error)
        })
    }

    fn pattern_by_kind(&mut self, pattern: &Pat, ty: &Type, context: Context) -> Evaluated<Pattern> {
        let current = self.current(ty);
        Ok(match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Pattern::Any,
            Pat::Ident(binding) if !self.names_a_constant(binding) => self.binding(binding, ty, context)?,
            Pat::Paren(inner) => self.part(&inner.pat, ty, context),
            Pat::Guard(guarded) => {
                let inner = self.part(&guarded.pat, ty, context);
                Pattern::Guard(inner.into(), self.expect(&guarded.guard, &Type::named("bool")).into())
            }
            Pat::Or(choices) => Pattern::Or(choices.cases.iter().map(|case| self.part(case, ty, context)).collect()),
            Pat::Reference(reference) => {
                let (target, is_mutable) = (self.inference.fresh(), reference.mutability.is_some());
                self.unify(ty, &target.inside(if is_mutable { "&mut" } else { "&" }))?;
                let inner = self.part(&reference.pat, &target, Context { mode: "", ..context });
                if is_mutable { Pattern::Deref(inner.into()) } else { inner }
            }
            _ if current.name() == "&" => self.part(pattern, &current.argument(0), Context { mode: "&", ..context }),
            _ if current.name() == "&mut" => {
                let mode = if context.mode == "&" { "&" } else { "&mut" };
                Pattern::Deref(self.part(pattern, &current.argument(0), Context { mode, ..context }).into())
            }
            _ => self.value_pattern(pattern, &current, context)?,
        })
    }

    /// Checks a pattern that looks at a value, whose type is not a reference.
    fn value_pattern(&mut self, pattern: &Pat, ty: &Type, context: Context) -> Evaluated<Pattern> {
        match pattern {
            Pat::Lit(literal) => self.literal(&literal.lit).and_then(|node| self.constant_pattern(node, ty)),
            Pat::Ident(name) => {
                self.path(None, &name.ident.clone().into()).and_then(|node| self.constant_pattern(node, ty))
            }
            Pat::Path(path) => {
                self.path(path.qself.as_ref(), &path.path).and_then(|node| self.constant_pattern(node, ty))
            }
            Pat::Range(range) => {
                let [start, end] = [&range.start, &range.end].map(|it| Some(self.expect(it.as_ref()?, ty).into()));
                let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
                Ok(Pattern::Range(Node::new(Kind::Range { start, end, is_closed }, ty.inside("Iterator")).into()))
            }
            Pat::Tuple(tuple) => {
                if ty.name() != "tuple" {
                    let parts = Type::generic("tuple", tuple.elems.iter().map(|_| self.inference.fresh()));
                    self.unify(ty, &parts)?;
                }
                let types = self.known(ty)?.arguments;
                Ok(Pattern::Fields(None, self.positional(&tuple.elems, &types, context)?))
            }
            Pat::TupleStruct(tuple) => self.tuple_struct(tuple, ty, context),
            Pat::Struct(named) => {
                let (owner, variant) = self.struct_path(&named.path)?;
                self.unify(ty, &owner)?;
                let mut fields = Vec::new();
                for field in &named.fields {
                    let (index, ty) = self.field_of(&owner, variant, &field.member)?.ok_or_else(no_such_field)?;
                    fields.push((index, self.part(&field.pat, &ty, context)));
                }
                Ok(Pattern::Fields(Some(variant), fields))
            }
            Pat::Slice(slice) if self.known(ty)?.is_any(&LISTS) => Ok(self.slice(&slice.elems, ty, context)),
            _ => Err(cannot("this kind of pattern")),
        }
    }

    fn names_a_constant(&self, binding: &syn::PatIdent) -> bool {
        let (program, name) = (self.resolver.types.program, name_of(&binding.ident));
        let is_plain = binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        let is_uppercase = name.starts_with(char::is_uppercase);
        if !is_plain || !is_uppercase && !program.table(self.env.module).has_name(&name) {
            return false;
        }
        match program.resolve(self.env.module, &SimplePath::parse(&name), Namespace::Values) {
            Ok(Resolved::Item(def)) => def.raw.kind == ItemKind::Const || def.is_adt(),
            Ok(Resolved::Member(..)) => true,
            // A name in capitals that is not found may come from a glob import that is not modelled.
            _ => is_uppercase,
        }
    }

    fn binding(&mut self, binding: &syn::PatIdent, ty: &Type, context: Context) -> Evaluated<Pattern> {
        let mode = match (binding.by_ref, binding.mutability) {
            (Some(_), Some(_)) => "&mut",
            (Some(_), None) => "&",
            (None, Some(_)) => "",
            (None, None) => context.mode,
        };
        let own = if mode.is_empty() { ty.clone() } else { ty.inside(mode) };
        let (slot, declared) = self.variables.declare(&binding.ident, &own, context.start, self.files());
        self.unify(&own, &declared)?;
        let inner = binding.subpat.as_ref().map_or(Pattern::Any, |(_, inner)| self.part(inner, ty, context));
        Ok(Pattern::Bind { slot, borrows_mutably: mode == "&mut", inner: inner.into() })
    }

    fn constant_pattern(&mut self, constant: Node, ty: &Type) -> Evaluated<Pattern> {
        let own = self.inference.resolve(&constant.ty);
        if self.inference.is_open(ty) || !own.is_reference() {
            self.unify(&own, ty)?;
        }
        Ok(match constant.kind {
            Kind::Record { variant, .. } => Pattern::Fields(Some(variant), Vec::new()),
            _ => Pattern::Equal(constant.into()),
        })
    }

    fn tuple_struct(&mut self, tuple: &syn::PatTupleStruct, ty: &Type, context: Context) -> Evaluated<Pattern> {
        let constructor = self.path(tuple.qself.as_ref(), &tuple.path)?;
        let signature = self.known(&constructor.ty)?;
        let (types, result) = signature.signature().ok_or_else(|| cannot("this kind of pattern"))?;
        self.unify(ty, result)?;
        let mut fields = self.positional(&tuple.elems, types, context)?;
        match constructor.kind {
            Kind::Function(Callee::Constructor(variant)) => Ok(Pattern::Fields(Some(variant), fields)),
            Kind::Function(Callee::Library { name, .. }) if result.is_any(&["Option", "Result", "Json"]) => {
                Ok(Pattern::LibraryVariant(name, fields.pop().map_or(Pattern::Any, |(_, inner)| inner).into()))
            }
            _ => Err(cannot(format_args!("a pattern on `{result}`"))),
        }
    }

    /// Pairs the patterns of a tuple with the indices of its fields, which `..` skips.
    fn positional(
        &mut self,
        patterns: &Punctuated<Pat, Token![,]>,
        types: &[Type],
        context: Context,
    ) -> Evaluated<Vec<(usize, Pattern)>> {
        let (mut fields, mut index) = (Vec::new(), 0);
        for pattern in patterns {
            if let Pat::Rest(_) = pattern {
                index += (types.len() + 1).saturating_sub(patterns.len());
            } else {
                fields.push((index, self.part(pattern, types.get(index).ok_or_else(no_such_field)?, context)));
                index += 1;
            }
        }
        Ok(fields)
    }

    fn slice(&mut self, patterns: &Punctuated<Pat, Token![,]>, ty: &Type, context: Context) -> Pattern {
        let is_rest = |pattern: &Pat| match pattern {
            Pat::Ident(binding) => matches!(&binding.subpat, Some((_, inner)) if matches!(**inner, Pat::Rest(_))),
            other => matches!(other, Pat::Rest(_)),
        };
        let item = ty.argument(0);
        let middle = match ty.argument(1).head {
            Head::Const(length) => {
                Type::generic("array", [item.clone(), Type::new(Head::Const(length + 1 - patterns.len() as i128), [])])
            }
            _ => item.inside("slice"),
        };
        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for pattern in patterns {
            if is_rest(pattern) {
                rest = Some(self.part(pattern, &middle, context).into());
            } else {
                if rest.is_some() { &mut after } else { &mut before }.push(self.part(pattern, &item, context));
            }
        }
        Pattern::Slice { before, rest, after }
    }
}
