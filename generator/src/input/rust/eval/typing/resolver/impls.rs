//! Finds the `impl` blocks that apply to a type.

use std::rc::Rc;

use super::Resolver;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::typing::env::{Env, Item};
use crate::input::rust::eval::typing::inference::Inference;
use crate::input::rust::eval::typing::ty::Type;
use crate::input::rust::k8s_openapi::is_core;
use crate::input::rust::names::{Impl, Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::ItemKind;
use crate::input::rust::types::parameter_names;

/// In a dependency, these traits are looked for only beside their type, because most types do not implement them.
const RARE_TRAITS: [&str; 2] = ["Drop", "Deref"];

/// The header of an `impl`, with a variable for each of its parameters.
struct Header {
    env: Env,
    self_type: Type,
    /// The argument of the trait, or else `Self`.
    argument: Type,
}

impl Resolver<'_> {
    /// Returns the blocks that mention a struct or an enum and that `is_wanted` accepts. The rest of a dependency is
    /// read only if `reads_dependency`, and the type's module has none.
    pub fn blocks(&self, ty: &Type, reads_dependency: bool, is_wanted: impl Fn(&Impl) -> bool) -> Vec<Rc<Impl>> {
        let Some(def) = ty.without_references().def() else { return Vec::new() };
        let (program, package) = (self.types.program, self.types.program.package(def.module));
        let mut blocks = program.impls_beside(def);
        blocks.retain(|block| is_wanted(block));
        if package.is_member || reads_dependency && blocks.is_empty() && !is_core(package) {
            blocks.extend(program.impls_elsewhere(def).into_iter().filter(|block| is_wanted(block)));
        }
        blocks
    }

    fn header(&self, block: &Impl, inference: &mut Inference) -> Header {
        let env = Env::of(block.module).with(parameter_names(&block.generics).map(|name| (name, inference.fresh())));
        let self_type = self.resolve(&block.self_type, &env);
        let env = env.with([("Self".to_owned(), self_type.clone())]).declaring(&block.generics);
        let argument = block.trait_argument.as_ref().map_or(self_type.clone(), |ty| self.resolve(ty, &env));
        Header { env, self_type, argument }
    }

    /// Returns whether a block implements the library's trait `name`, and not the user's trait of that name.
    pub fn implements(&self, block: &Impl, name: &str) -> bool {
        let resolved = || self.types.program.resolve(block.module, &SimplePath::parse(name), Namespace::Types);
        block.is_of(name) && !matches!(resolved(), Ok(Resolved::Item(def)) if def.raw.kind == ItemKind::Trait)
    }

    /// Unifies the header of a block with `impl _<argument> for ty`, and returns the environment of its members.
    pub fn apply(&self, block: &Impl, ty: &Type, argument: Option<&Type>, inference: &mut Inference) -> Option<Env> {
        inference.attempt(|inference| {
            let header = self.header(block, inference);
            let mut pairs = [(&header.self_type, Some(ty)), (&header.argument, argument)].into_iter();
            let fits = pairs.all(|(written, wanted)| {
                wanted.is_none_or(|wanted| {
                    // An unreadable type unifies with any other, but is not the same type.
                    let is_readable = |ty: &Type| ty.without_references().error().is_none();
                    is_readable(written) && is_readable(wanted) && inference.unify(written, wanted)
                })
            });
            // `Self` keeps what the reader knows of the type.
            fits.then(|| header.env.with([("Self".to_owned(), ty.clone())]))
        })
    }

    /// Returns the blocks that can be `impl name<argument> for ty`.
    pub fn candidates(
        &self,
        name: &str,
        ty: &Type,
        argument: Option<&Type>,
        inference: &mut Inference,
    ) -> Vec<Rc<Impl>> {
        let mut blocks: Vec<Rc<Impl>> = Vec::new();
        for owner in [ty].into_iter().chain(argument) {
            for block in self.blocks(owner, !RARE_TRAITS.contains(&name), |block| self.implements(block, name)) {
                let is_new = !blocks.iter().any(|known| is_same(known, &block));
                if is_new && inference.would(|inference| self.apply(&block, ty, argument, inference).is_some()) {
                    blocks.push(block);
                }
            }
        }
        blocks
    }

    /// Finds `impl name<argument> for ty`, where both types are fully known.
    pub fn find_impl(&self, name: &str, ty: &Type, argument: Option<&Type>) -> Evaluated<Option<(Rc<Impl>, Env)>> {
        let inference = &mut Inference::default();
        match self.candidates(name, ty, argument, inference).as_slice() {
            [] => Ok(None),
            [block] => {
                let env = self.apply(block, ty, argument, inference);
                Ok(env.map(|env| (Rc::clone(block), env.map(|ty| inference.finish(ty)))))
            }
            _ => Err(cannot(format_args!("this, because several impls of `{name}` may apply to `{ty}`"))),
        }
    }

    /// Finds the function `member` of `impl name<argument> for ty`.
    pub fn trait_function(
        &self,
        name: &str,
        member: &str,
        ty: &Type,
        argument: Option<&Type>,
    ) -> Evaluated<Option<Item>> {
        let found = self.find_impl(name, ty, argument)?;
        Ok(found.and_then(|(block, env)| Some(Item { def: block.member(member)?.clone(), env })))
    }

    /// Resolves `owner::name`, where that is a type.
    pub fn associated(&self, owner: &Type, name: &str) -> Evaluated<Type> {
        match (owner.name(), name) {
            (_, "Ok") if owner.def().is_none() => return Ok(Type::named("Json")),
            (_, "Err" | "Error") if owner.def().is_none() => return Ok(Type::named("Error")),
            ("Iterator", "Item") => return Ok(owner.argument(0)),
            _ => {}
        }
        let mut found = Vec::new();
        for block in
            self.blocks(owner, true, |block| block.member(name).is_some_and(|it| it.raw.kind == ItemKind::Type))
        {
            // The variables of `owner` belong to another inference, so they are matched as holes.
            let inference = &mut Inference::default();
            if let Some(env) = self.apply(&block, &without_variables(owner), None, inference) {
                found.push(self.member_type(&block, name, &env.map(|ty| without_variables(&inference.resolve(ty))))?);
            }
        }
        match found.as_slice() {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => Ok(first.clone()),
            [] => Err(cannot(format_args!("the type `{owner}::{name}`"))),
            _ => Ok(Type::hole()),
        }
    }

    /// Resolves an associated type of a block.
    pub fn member_type(&self, block: &Impl, name: &str, env: &Env) -> Evaluated<Type> {
        let def = block.member(name).ok_or_else(|| cannot(format_args!("an `impl` without `{name}`")))?;
        Ok(self.resolve(&self.types.program.files.parsed(self.types.program.alias(def))?.ty, env))
    }
}

/// Returns whether two blocks were read from the same source.
fn is_same<'i>(one: &'i Impl, other: &'i Impl) -> bool {
    let header = |block: &'i Impl| (block.module, &block.self_type, &block.trait_name, &block.trait_argument);
    header(one) == header(other)
}

fn without_variables(ty: &Type) -> Type {
    if ty.is_variable() { Type::hole() } else { ty.map_arguments(without_variables) }
}
