//! Checks calls and closures.

use std::rc::Rc;

use syn::{Expr, Pat};

use super::Checker;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::library;
use crate::input::rust::eval::tree::{Callee, ClosureCode, Kind, Node};
use crate::input::rust::eval::typing::Type;

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &syn::ExprCall, hint: &Type) -> Evaluated<Node> {
        let callee = self.callee(&call.func, &Type::hole())?;
        self.apply(callee, Vec::new(), &Vec::from_iter(&call.args), hint)
    }

    /// Checks what is called. An error in its path is one of the whole call.
    pub(super) fn callee(&mut self, callee: &Expr, hint: &Type) -> Evaluated<Node> {
        let node = match callee {
            Expr::Path(path) => self.path(path.qself.as_ref(), &path.path)?,
            other => self.expr(other, hint),
        };
        let (function, found) = self.autoderef(node, 0, |this, ty| Ok((this.known(ty)?.name() == "fn").then_some(())));
        found?.ok_or_else(|| cannot(format_args!("a call of `{}`", self.current(&function.ty))))?;
        Ok(function)
    }

    /// Calls a function with the arguments `checked`, and then `written`.
    pub(super) fn apply(
        &mut self,
        callee: Node,
        checked: Vec<Node>,
        written: &[&Expr],
        hint: &Type,
    ) -> Evaluated<Node> {
        let ty = self.known(&callee.ty)?;
        let signature = ty.signature().filter(|(parameters, _)| parameters.len() == checked.len() + written.len());
        let (parameters, result) = signature.ok_or_else(|| cannot("a call with this number of arguments"))?;
        let mut arguments = Vec::new();
        for (node, parameter) in checked.into_iter().zip(parameters) {
            arguments.push(self.try_coerce(node, parameter).map_err(|node| self.mismatch(&node.ty, parameter))?);
        }
        self.solve();
        self.inference.unify(result, hint);
        // As in rustc, closures come last, so that the other arguments can say what their parameters are.
        let mut pending: Vec<_> = written.iter().zip(&parameters[arguments.len()..]).enumerate().collect();
        pending.sort_by_key(|(_, (argument, _))| matches!(argument, Expr::Closure(_)));
        let mut rest = Vec::new();
        for (position, (argument, parameter)) in pending {
            self.solve();
            rest.push((position, self.expect(argument, parameter)));
        }
        rest.sort_by_key(|(position, _)| *position);
        arguments.extend(rest.into_iter().map(|(_, node)| node));
        self.solve();
        Ok(Node::new(Kind::Call(callee.into(), arguments), result.clone()))
    }

    /// Returns a function of the library, or the value of one of its constants.
    pub(super) fn library_item(
        &mut self,
        index: usize,
        name: &str,
        owner: &Type,
        turbofish: &[Type],
    ) -> Evaluated<Node> {
        let instance = library::signature(index).instantiate(owner, turbofish.first().cloned(), &mut self.inference);
        let instance = instance.ok_or_else(|| cannot(format_args!("`{name}`")))?;
        for obligation in instance.obligations {
            self.obligations.add(obligation);
        }
        let kind =
            Kind::Function(Callee::Library { index, name: name.into(), owner: owner.clone(), target: instance.target });
        Ok(match instance.ty {
            ty if ty.name() == "fn" => Node::new(kind, ty),
            ty => Node::new(Kind::Call(Node::new(kind, Type::function([], ty.clone())).into(), Vec::new()), ty),
        })
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, hint: &Type) -> Evaluated<Node> {
        if closure.asyncness.is_some() {
            return Err(cannot("an async closure"));
        }
        let mut annotated = |written: Option<&syn::Type>| match written {
            Some(ty) => self.written(ty),
            None => self.inference.fresh(),
        };
        let mut inputs = Vec::new();
        for input in &closure.inputs {
            inputs.push(match input {
                Pat::Type(typed) => (&*typed.pat, annotated(Some(&typed.ty))),
                pattern => (pattern, annotated(None)),
            });
        }
        let result = annotated(if let syn::ReturnType::Type(_, ty) = &closure.output { Some(ty) } else { None });
        let ty = Type::function(inputs.iter().map(|(_, ty)| ty.clone()), result.clone());
        self.inference.unify(&ty, hint);

        let start = self.variables.start_closure();
        let outer = (std::mem::replace(&mut self.result, result.clone()), std::mem::take(&mut self.targets));
        let (parameters, value) = self.scoped(|this| {
            let parameters = inputs.iter().map(|(pattern, ty)| this.pattern(pattern, ty)).collect();
            (parameters, this.expect(&closure.body, &result))
        });
        (self.result, self.targets) = outer;
        let (captures, is_move) = (self.variables.captures(&start), closure.capture.is_some());
        Ok(Node::new(Kind::Closure(Rc::new(ClosureCode { parameters, value, captures, is_move })), ty))
    }
}
