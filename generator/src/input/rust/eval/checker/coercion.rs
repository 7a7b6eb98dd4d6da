//! Writes out the dereferences and the coercions that Rust leaves implicit.

use syn::Expr;

use super::Checker;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::{Kind, Node};
use crate::input::rust::eval::typing::{POINTERS, Type};

/// rustc stops at the same number of dereferences.
const MAX_DEREFERENCES: usize = 128;

#[derive(Clone, Copy)]
enum Step {
    /// The pointer is the value that it points to.
    Transparent,
    Mutable,
    Overloaded,
    /// The `Deref` derive of derive_more.
    Newtype,
}

impl Checker<'_> {
    /// Checks an expression at a place where Rust coerces it to `ty`.
    pub(super) fn expect(&mut self, expr: &Expr, ty: &Type) -> Node {
        let node = self.expr(expr, ty);
        self.coerce(node, ty, expr)
    }

    pub(super) fn coerce(&mut self, node: Node, ty: &Type, source: &impl quote::ToTokens) -> Node {
        self.try_coerce(node, ty).unwrap_or_else(|node| {
            let error = self.mismatch(&node.ty, ty);
            // The node runs first, because an error of its own says more.
            Node::new(Kind::Block(vec![*node, self.refuse(error, source)]), ty.clone())
        })
    }

    /// Gives the node back if it cannot have the type.
    pub(super) fn try_coerce(&mut self, node: Node, ty: &Type) -> Result<Node, Box<Node>> {
        let (found, wanted) = (self.current(&node.ty), self.inference.resolve(ty));
        if self.inference.unify(&found, &wanted) {
            return Ok(node);
        }
        if found.is_reference() && wanted.is_reference() {
            let target = wanted.argument(0);
            let (place, fits) = self.autoderef(node, 1, |this, ty| Ok(this.unsizes(ty, &target).then_some(())));
            return if matches!(fits, Ok(Some(()))) {
                Ok(borrow(place, wanted.name()).retyped(wanted))
            } else {
                Err(place.into())
            };
        }
        if wanted.name() == "fn" && found.pointee().name() == "fn" && self.inference.unify(found.pointee(), &wanted) {
            return Ok(self.autoderef(node, 0, |_, ty| Ok((ty.name() == "fn").then_some(()))).0);
        }
        let is_pointer = found.is_any(&POINTERS) && found.head == wanted.head;
        if self.unsizes(&found, &wanted) || is_pointer && self.unsizes(&found.argument(0), &wanted.argument(0)) {
            return Ok(node.retyped(wanted));
        }
        Err(node.into())
    }

    /// Unifies two types, or an array with a slice of its items.
    fn unsizes(&mut self, found: &Type, wanted: &Type) -> bool {
        let is_slice_of_array = (found.name(), wanted.name()) == ("array", "slice");
        if is_slice_of_array {
            self.inference.unify(&found.argument(0), &wanted.argument(0))
        } else {
            self.inference.unify(found, wanted)
        }
    }

    /// Dereferences a node, at least `skipped` times, until `pick` accepts its type. If it never does, the node comes
    /// back as it was.
    pub(super) fn autoderef<T>(
        &mut self,
        node: Node,
        skipped: usize,
        mut pick: impl FnMut(&mut Self, &Type) -> Evaluated<Option<T>>,
    ) -> (Node, Evaluated<Option<T>>) {
        let (mut steps, mut ty) = (Vec::new(), self.current(&node.ty));
        while steps.len() < MAX_DEREFERENCES {
            match if steps.len() < skipped { Ok(None) } else { pick(self, &ty) } {
                Ok(None) => {}
                Ok(picked) => return (steps.into_iter().fold(node, dereferenced), Ok(picked)),
                error => return (node, error),
            }
            ty = self.current(&ty);
            let Some((step, target)) = self.step(&ty) else { break };
            ty = self.current(&target);
            steps.push((step, target));
        }
        (node, Ok(None))
    }

    /// Applies `*`.
    pub(super) fn dereference(&mut self, node: Node) -> Evaluated<Node> {
        let ty = self.known(&node.ty)?;
        let step = self.step(&ty).ok_or_else(|| cannot(format_args!("`*` on `{ty}`")))?;
        Ok(dereferenced(node, step))
    }

    fn step(&mut self, ty: &Type) -> Option<(Step, Type)> {
        if let Some(target) = ty.dereferenced() {
            return Some((if ty.name() == "&mut" { Step::Mutable } else { Step::Transparent }, target));
        }
        let (adt, env) = self.resolver.definition(ty).ok()?;
        if let ([variant], true) = (&adt.variants[..], adt.derives_any(&["Deref"]))
            && let [field] = &variant.fields[..]
        {
            return Some((Step::Newtype, self.resolver.resolve(&field.ty, &env)));
        }
        let block = self.resolver.candidates("Deref", ty, None, &mut self.inference).pop()?;
        let env = self.resolver.apply(&block, ty, None, &mut self.inference)?;
        Some((Step::Overloaded, self.resolver.member_type(&block, "Target", &env).ok()?))
    }
}

fn dereferenced(node: Node, (step, target): (Step, Type)) -> Node {
    match step {
        Step::Transparent => node.retyped(target),
        Step::Mutable => Node::new(Kind::Deref(node.into()), target),
        Step::Overloaded => Node::new(Kind::OverloadedDeref(node.into()), target),
        Step::Newtype => Node::new(Kind::Field(node.into(), 0), target),
    }
}

/// Applies `&` or `&mut`; nothing if `kind` is empty.
pub(super) fn borrow(node: Node, kind: &str) -> Node {
    let ty = node.ty.inside(kind);
    match kind {
        "&mut" => Node::new(Kind::BorrowMut(node.into()), ty),
        "&" => node.retyped(ty),
        _ => node,
    }
}
