//! Checks blocks, statements, branches and loops.

use quote::ToTokens;
use syn::{Block, Expr, Pat, Stmt};

use super::Checker;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::{Kind, Label, Node};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::syntax::{all_tokens, is_punct, is_word};

/// A loop or a labelled block.
pub struct BreakTarget {
    name: Option<syn::Ident>,
    /// The type of its value.
    ty: Type,
    is_loop: bool,
}

impl Checker<'_> {
    pub(super) fn control_flow(&mut self, expr: &Expr, hint: &Type) -> Evaluated<Node> {
        // An expression that never ends fits any type, as this does if nothing is expected.
        let ty = self.inference.fill(hint);
        let kind = match expr {
            Expr::Block(syn::ExprBlock { label: None, block, .. })
            | Expr::Const(syn::ExprConst { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => return Ok(self.block(block, hint)),
            Expr::Block(syn::ExprBlock { label, block, .. }) => {
                let (label, body) = self.inside(label, &ty, false, |this, _| this.expect_block(block, &ty));
                Kind::Labelled(label, body.into())
            }
            Expr::If(branch) => return Ok(self.if_expr(branch, ty)),
            Expr::Let(condition) => {
                let value = self.infer(&condition.expr);
                return Ok(Node::new(
                    Kind::Let(self.pattern(&condition.pat, &value.ty), value.into()),
                    Type::named("bool"),
                ));
            }
            Expr::Match(choice) => {
                let value = self.infer(&choice.expr);
                let arm =
                    |this: &mut Self, arm: &syn::Arm| (this.pattern(&arm.pat, &value.ty), this.expect(&arm.body, &ty));
                let arms = choice.arms.iter().map(|it| self.scoped(|this| arm(this, it))).collect();
                Kind::Match(value.into(), arms)
            }
            Expr::Loop(forever) => {
                let (label, body) =
                    self.inside(&forever.label, &ty, true, |this, _| this.block(&forever.body, &Type::unit()));
                Kind::Loop(label, body.into())
            }
            Expr::While(each) => return Ok(self.while_loop(each)),
            Expr::ForLoop(each) => return Ok(self.for_loop(each)),
            Expr::Break(exit) => {
                let label = self.target(exit.label.as_ref())?;
                Kind::Break(label, self.exit_value(&exit.expr, &self.targets[label].ty.clone()).into())
            }
            Expr::Continue(next) => Kind::Continue(self.target(next.label.as_ref())?),
            Expr::Return(exit) => Kind::Return(self.exit_value(&exit.expr, &self.result.clone()).into()),
            Expr::Try(attempt) => return self.try_expr(attempt),
            _ => return Err(cannot("this kind of expression")),
        };
        Ok(Node::new(kind, ty))
    }

    pub(super) fn block(&mut self, block: &Block, hint: &Type) -> Node {
        self.scoped(|this| this.statements(block, hint))
    }

    pub(super) fn expect_block(&mut self, block: &Block, ty: &Type) -> Node {
        let node = self.block(block, ty);
        match block.stmts.last() {
            Some(tail) => self.coerce(node, ty, tail),
            None => self.coerce(node, ty, block),
        }
    }

    /// Checks the statements of a block, and leaves what they declare in scope.
    pub(super) fn statements(&mut self, block: &Block, hint: &Type) -> Node {
        let is_item = |statement: &&Stmt| matches!(statement, Stmt::Item(_));
        if block.stmts.iter().any(|statement| is_item(&statement)) {
            let origin = self.files().origin(&block.brace_token.span.join());
            let items = || block.stmts.iter().filter(is_item).map(ToTokens::to_token_stream).collect();
            self.env.module = self.resolver.types.program.block(self.env.module, origin, items);
        }
        let (mut nodes, mut tail) = (Vec::new(), None);
        for (index, statement) in block.stmts.iter().enumerate().filter(|(_, statement)| !is_item(statement)) {
            let is_tail = index + 1 == block.stmts.len()
                && matches!(statement, Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. }));
            let node = self.statement(statement, &if is_tail { hint.clone() } else { Type::hole() });
            tail = is_tail.then(|| node.ty.clone());
            nodes.push(node);
        }
        if tail.is_none() {
            nodes.push(Node::unit());
        }
        // A block without a tail is `()` or never ends. If it may be either, the context says which.
        let without_tail = || if may_diverge(block) { self.inference.fresh() } else { Type::unit() };
        Node::new(Kind::Block(nodes), tail.unwrap_or_else(without_tail))
    }

    fn statement(&mut self, statement: &Stmt, hint: &Type) -> Node {
        match statement {
            Stmt::Expr(expr, _) => self.expr(expr, hint),
            Stmt::Local(local) => self.local(local),
            Stmt::Macro(call) => match self.macro_statement(&call.mac, hint) {
                Ok(node) => node.at(self.files().origin(&call.mac.path)),
                Err(error) => self.refuse(error, &call.mac),
            },
            Stmt::Item(_) => Node::unit(),
        }
    }

    fn local(&mut self, local: &syn::Local) -> Node {
        let (pattern, ty) = match &local.pat {
            Pat::Type(annotated) => (&*annotated.pat, self.written(&annotated.ty)),
            pattern => (pattern, self.inference.fresh()),
        };
        let Some(init) = &local.init else {
            let value = Node::new(Kind::Uninitialized, ty.clone());
            return Node::new(Kind::Let(self.pattern(pattern, &ty), value.into()), Type::named("bool"));
        };
        let value = self.expect(&init.expr, &ty);
        let otherwise = init.diverge.as_ref().map(|(_, otherwise)| self.infer(otherwise));
        let binding = Node::new(Kind::Let(self.pattern(pattern, &ty), value.into()), Type::named("bool"));
        match otherwise {
            Some(otherwise) => Node::new(Kind::If(binding.into(), Node::unit().into(), otherwise.into()), Type::unit()),
            None => binding,
        }
    }

    fn if_expr(&mut self, branch: &syn::ExprIf, ty: Type) -> Node {
        let ty = if branch.else_branch.is_some() { ty } else { Type::unit() };
        let (condition, taken) = self.scoped(|this| {
            (this.expect(&branch.cond, &Type::named("bool")), this.expect_block(&branch.then_branch, &ty))
        });
        let otherwise =
            branch.else_branch.as_ref().map_or_else(Node::unit, |(_, otherwise)| self.expect(otherwise, &ty));
        Node::new(Kind::If(condition.into(), taken.into(), otherwise.into()), ty)
    }

    fn while_loop(&mut self, each: &syn::ExprWhile) -> Node {
        let (label, body) = self.inside(&each.label, &Type::unit(), true, |this, label| {
            let (condition, body) =
                (this.expect(&each.cond, &Type::named("bool")), this.block(&each.body, &Type::unit()));
            let exit = Node::new(Kind::Break(label, Node::unit().into()), Type::unit());
            Node::new(Kind::If(condition.into(), body.into(), exit.into()), Type::unit())
        });
        Node::new(Kind::Loop(label, body.into()), Type::unit())
    }

    fn for_loop(&mut self, each: &syn::ExprForLoop) -> Node {
        let (source, item) = (self.infer(&each.expr), self.inference.fresh());
        self.require("Item", &[&source.ty, &item]);
        let (label, (pattern, body)) = self.inside(&each.label, &Type::unit(), true, |this, _| {
            (this.pattern(&each.pat, &item), this.block(&each.body, &Type::unit()))
        });
        Node::new(Kind::For(label, pattern, source.into(), body.into()), Type::unit())
    }

    /// Runs `work` inside a loop or a labelled block, whose label is the number of those around it.
    fn inside<T>(
        &mut self,
        name: &Option<syn::Label>,
        ty: &Type,
        is_loop: bool,
        work: impl FnOnce(&mut Self, Label) -> T,
    ) -> (Label, T) {
        let label = self.targets.len();
        self.targets.push(BreakTarget { name: name.as_ref().map(|it| it.name.ident.clone()), ty: ty.clone(), is_loop });
        let result = self.scoped(|this| work(this, label));
        self.targets.pop();
        (label, result)
    }

    fn target(&self, name: Option<&syn::Lifetime>) -> Evaluated<Label> {
        let is_it =
            |target: &BreakTarget| name.map_or(target.is_loop, |name| target.name.as_ref() == Some(&name.ident));
        self.targets.iter().rposition(is_it).ok_or_else(|| cannot("this outside a loop"))
    }

    fn exit_value(&mut self, value: &Option<Box<Expr>>, ty: &Type) -> Node {
        value.as_ref().map_or_else(Node::unit, |value| self.expect(value, ty))
    }

    fn try_expr(&mut self, attempt: &syn::ExprTry) -> Evaluated<Node> {
        let operand = self.infer(&attempt.expr);
        let ty = self.known(&operand.ty)?;
        if !ty.is_any(&["Option", "Result"]) {
            return Err(cannot(format_args!("`?` on `{ty}`")));
        }
        let returned = Type::generic(ty.name(), ty.arguments.iter().map(|_| self.inference.fresh()));
        self.unify(&returned, &self.result.clone())?;
        Ok(Node::new(Kind::Try(operand.into(), returned), ty.argument(0)))
    }
}

/// Any macro may expand to a `return` or a panic.
fn may_diverge(block: &Block) -> bool {
    all_tokens(block.to_token_stream()).any(|token| {
        is_punct(Some(&token), '!')
            || ["return", "break", "continue", "loop"].iter().any(|word| is_word(Some(&token), word))
    })
}
