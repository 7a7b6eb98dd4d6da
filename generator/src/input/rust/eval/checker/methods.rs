//! Finds the members of types, and checks method calls.

use std::rc::Rc;

use syn::{Expr, FnArg, PathArguments};

use super::Checker;
use super::coercion::borrow;
use super::items::receiver_kind;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::library;
use crate::input::rust::eval::tree::{Kind, Node};
use crate::input::rust::eval::typing::{Class, Item, Type};
use crate::input::rust::names::Impl;
use crate::input::rust::syntax::{ItemKind, name_of};

/// The traits whose functions the library has for any type. It picks the user's `impl` once all types are known.
pub const STANDARD_TRAITS: &str = "Clone Debug Default Display From FromIterator FromStr Into IntoIterator JsonSchema \
                                   Not Ord PartialEq PartialOrd Serialize ToOwned ToString TryFrom TryInto";
/// The traits of [`STANDARD_TRAITS`] whose `impl` is called as any other is.
const CALLED_DIRECTLY: [&str; 4] = ["FromIterator", "IntoIterator", "ToOwned", "ToString"];

/// A function or a constant of a type.
pub enum Member {
    Item(Item),
    /// The index of a library function, and its `Self`.
    Library(usize, Type),
}

impl Checker<'_> {
    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall, hint: &Type) -> Evaluated<Node> {
        let (receiver, name) = (self.infer(&call.receiver), name_of(&call.method));
        if let (Kind::Constant(cell), "get_or_init", Some(init)) = (&receiver.kind, name.as_str(), call.args.first()) {
            return self.get_or_init(cell, &receiver.ty, init);
        }
        let turbofish = call.turbofish.clone().map(|list| self.turbofish(&PathArguments::AngleBracketed(list)));
        let found = self.method(receiver, &name, &turbofish.unwrap_or_default());
        let (callee, receiver) = found.map_err(|error| self.files().locate(error, &call.method))?;
        self.apply(callee, vec![receiver], &Vec::from_iter(&call.args), hint)
    }

    /// Finds a method, and returns it with the receiver as it takes it.
    pub(super) fn method(&mut self, receiver: Node, name: &str, turbofish: &[Type]) -> Evaluated<(Node, Node)> {
        let ty = self.known(&receiver.ty)?;
        let (receiver, found) = self.autoderef(receiver, 0, |this, ty| {
            let ty = if this.inference.is_open(ty) && library::find("any", name).is_some() {
                ty.clone()
            } else {
                this.known(ty)?
            };
            let member = this.own_member(&ty, name, None)?;
            Ok(member.and_then(|member| Some((this.receiver_of(&member)?, member))))
        });
        let (receiver, found) = match found? {
            Some(found) => (receiver, Some(found)),
            None => self.trait_method(receiver, name)?,
        };
        let (kind, member) = found.ok_or_else(|| cannot(format_args!("the method `{name}` of `{ty}`")))?;
        // Such a call uses up a part of the iterator behind the reference.
        if kind.is_empty() && ty.name() == "&mut" && ty.pointee().name() == "Iterator" {
            return Err(cannot(format_args!("`{name}` through a reference to an iterator")));
        }
        Ok((self.member_node(member, name, turbofish)?, borrow(receiver, kind)))
    }

    /// Finds a method of a standard trait, or of the user's trait on a library type.
    fn trait_method(&mut self, receiver: Node, name: &str) -> Evaluated<(Node, Option<(&'static str, Member)>)> {
        let standard =
            library::find("any", name).and_then(|index| Some((index, library::signature(index).receiver()?)));
        let mut depth = 0;
        let (receiver, found) = self.autoderef(receiver, 0, |this, ty| {
            depth += 1;
            let Some((index, kind)) = standard else {
                let member = this.extension_member(ty, name)?;
                return Ok(member.and_then(|member| Some((this.receiver_of(&member)?, member))));
            };
            // A method of `&self` takes the first reference as its own, and neither `&mut` nor `Lazy` is `Clone`.
            let is_own_reference = depth == 1 && ty.name() == "&" && !(name == "clone" && ty.argument(0).is_unsized());
            let is_passed = ty.name() == "Lazy" || kind == "&" && (is_own_reference || ty.name() == "&mut");
            Ok((!is_passed).then(|| (kind, Member::Library(index, ty.clone()))))
        });
        Ok((receiver, found?))
    }

    /// Returns how a member takes `self`; `None` if it is not a method.
    fn receiver_of(&self, member: &Member) -> Option<&'static str> {
        match member {
            Member::Library(index, _) => library::signature(*index).receiver(),
            Member::Item(item) if item.def.raw.kind != ItemKind::Fn => None,
            Member::Item(item) => {
                match self.resolver.types.program.function(&item.def).as_ref().map(|it| it.sig.inputs.first()) {
                    Ok(Some(FnArg::Receiver(receiver))) => Some(receiver_kind(receiver)),
                    Ok(_) => None,
                    // The syntax error is reported when the function is used.
                    Err(_) => Some(""),
                }
            }
        }
    }

    pub(super) fn member_node(&mut self, member: Member, name: &str, turbofish: &[Type]) -> Evaluated<Node> {
        match member {
            Member::Item(item) => self.item(item, turbofish),
            Member::Library(index, owner) => self.library_item(index, name, &owner, turbofish),
        }
    }

    /// Finds a member that a type has by its own `impl` blocks, or in the library.
    pub(super) fn own_member(&mut self, owner: &Type, name: &str, of_trait: Option<&str>) -> Evaluated<Option<Member>> {
        let is_standard = name != "new" && library::find("any", name).is_some();
        let resolver = self.resolver;
        let is_picked_later = |block: &Impl| {
            let mut traits = STANDARD_TRAITS.split(' ').filter(|name| !CALLED_DIRECTLY.contains(name));
            is_standard && traits.any(|name| resolver.implements(block, name))
        };
        let blocks = resolver.blocks(owner, !is_standard, |block| {
            block.member(name).is_some() && of_trait.is_none_or(|name| block.is_of(name)) && !is_picked_later(block)
        });
        if let Some(member) = self.member_in(blocks, owner, name)? {
            return Ok(Some(member));
        }
        let group = match self.inference.class(owner) {
            Class::Integer if owner.is_variable() => "integer",
            Class::Float if owner.is_variable() => "float",
            _ => owner.name(),
        };
        Ok(library::find(group, name).filter(|_| of_trait.is_none()).map(|index| Member::Library(index, owner.clone())))
    }

    /// Finds a member that a trait of the current crate gives to a library type.
    pub(super) fn extension_member(&mut self, owner: &Type, name: &str) -> Evaluated<Option<Member>> {
        if owner.name().is_empty() {
            return Ok(None);
        }
        let mut blocks = self.resolver.types.program.impls_naming(self.env.module, owner.without_references().name());
        blocks.retain(|block| block.member(name).is_some());
        self.member_in(blocks, owner, name)
    }

    fn member_in(&mut self, mut blocks: Vec<Rc<Impl>>, owner: &Type, name: &str) -> Evaluated<Option<Member>> {
        let resolver = self.resolver;
        blocks
            .retain(|block| self.inference.would(|inference| resolver.apply(block, owner, None, inference).is_some()));
        // The type's own member hides a trait's, but not where the type is known only by its bounds.
        let is_generic =
            self.env.generics.iter().any(|(parameter, _)| parameter != "Self") || self.has_opaque_parameter;
        if !is_generic && blocks.iter().any(|block| block.trait_name.is_none()) {
            blocks.retain(|block| block.trait_name.is_none());
        }
        match &blocks[..] {
            [] => Ok(None),
            [block] => {
                let item = block.member(name).zip(resolver.apply(block, owner, None, &mut self.inference));
                Ok(item.map(|(def, env)| Member::Item(Item { def: def.clone(), env })))
            }
            _ => Err(cannot(format_args!("`{name}`, because `{owner}` has several members of that name"))),
        }
    }

    /// Checks `CELL.get_or_init(init)`. It has the value of `init` if no other code can fill the cell first.
    fn get_or_init(&mut self, cell: &Item, ty: &Type, init: &Expr) -> Evaluated<Node> {
        let ty = self.known(ty)?;
        let source = self.files().source_of(&cell.def.raw.span());
        let words =
            source.iter().flat_map(|source| source.text.split(|next: char| !next.is_alphanumeric() && next != '_'));
        let is_in_function = self.resolver.types.program.module(cell.def.module).name.is_none();
        let is_private = is_in_function
            || cell.def.raw.visibility().is_empty() && words.filter(|it| *it == cell.def.name).count() == 2;
        let init = self.expect(init, &Type::function([], ty.argument(0)));
        let has_inputs = matches!(&init.kind, Kind::Closure(code) if !code.captures.is_empty())
            || matches!(init.kind, Kind::Local(_));
        if ty.name() != "Once" || !is_private || has_inputs || !self.filled_cells.insert(cell.def.clone()) {
            return Err(cannot("a cell whose value depends on who fills it first").help("use a `LazyLock`"));
        }
        Ok(Node::new(Kind::Call(init.into(), Vec::new()), ty.argument(0).inside("&")))
    }
}
