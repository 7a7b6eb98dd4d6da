//! Checks the expressions that build or take apart values.

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Lit, Member, UnOp};

use super::Checker;
use super::coercion::borrow;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::{Kind, Node};
use crate::input::rust::eval::typing::{Class, Head, LISTS, MAPS, Type, operator_trait};

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

impl Checker<'_> {
    /// Checks an expression. `hint` is the type that it will be coerced to, or a hole.
    pub(super) fn expr(&mut self, expr: &Expr, hint: &Type) -> Node {
        match self.resolver.budget.descend().and_then(|_depth| self.expr_by_kind(expr, hint)) {
            Ok(node) => match location(expr) {
                Some(span) => node.at(self.files().origin(&span)),
                None => node,
            },
            Err(error) => self.refuse(error, expr),
        }
    }

    /// Checks an expression whose context says nothing of its type.
    pub(super) fn infer(&mut self, expr: &Expr) -> Node {
        self.expr(expr, &Type::hole())
    }

    fn expr_by_kind(&mut self, expr: &Expr, hint: &Type) -> Evaluated<Node> {
        match expr {
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) => self.path(path.qself.as_ref(), &path.path),
            Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
                Ok(self.expr(expr, hint))
            }
            Expr::Reference(reference) => Ok(self.reference(reference, hint)),
            Expr::Tuple(tuple) => Ok(self.tuple(tuple, hint)),
            Expr::Array(array) => {
                let (items, item) = self.items(&array.elems, hint);
                let length = Type::new(Head::Const(items.len() as i128), []);
                Ok(Node::new(Kind::List(items), Type::generic("array", [item, length])))
            }
            Expr::Repeat(repeat) => {
                let (kind, item) = self.repeat(repeat, hint);
                Ok(Node::new(kind, Type::generic("array", [item, self.resolver.constant(&repeat.len, &self.env)])))
            }
            Expr::Range(range) => {
                let item = self.inference.fresh();
                let [start, end] = [&range.start, &range.end].map(|it| Some(self.expect(it.as_ref()?, &item).into()));
                let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
                Ok(Node::new(Kind::Range { start, end, is_closed }, item.inside("Iterator")))
            }
            Expr::Struct(literal) => self.struct_literal(literal, hint),
            Expr::Call(call) => self.call(call, hint),
            Expr::MethodCall(call) => self.method_call(call, hint),
            Expr::Macro(call) => self.macro_call(&call.mac, hint),
            Expr::Closure(closure) => self.closure(closure, hint),
            Expr::Field(field) => self.field(field),
            Expr::Index(element) => self.index(element),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Unary(unary) => self.unary(unary),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Cast(cast) => Ok(self.cast(cast)),
            _ => self.control_flow(expr, hint),
        }
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Evaluated<Node> {
        let ty = match literal {
            Lit::Str(_) => Type::named("str").inside("&"),
            Lit::Char(_) => Type::named("char"),
            Lit::Bool(_) => Type::named("bool"),
            Lit::Byte(_) => Type::named("u8"),
            Lit::ByteStr(bytes) => {
                let length = Type::new(Head::Const(bytes.value().len() as i128), []);
                Type::generic("array", [Type::named("u8"), length]).inside("&")
            }
            Lit::Int(_) | Lit::Float(_) if !literal.suffix().is_empty() => Type::named(literal.suffix()),
            Lit::Int(_) => self.inference.fresh_of(Class::Integer),
            Lit::Float(_) => self.inference.fresh_of(Class::Float),
            _ => return Err(cannot("this kind of literal")),
        };
        Ok(Node::new(Kind::Literal(literal.clone()), ty))
    }

    fn reference(&mut self, reference: &syn::ExprReference, hint: &Type) -> Node {
        let hint = self.inference.resolve(hint);
        // No operand is a `str` or a slice itself, but a list can still take the type of its items from one.
        let is_list = matches!(*reference.expr, Expr::Array(_) | Expr::Repeat(_));
        let target = Some(hint.argument(0)).filter(|target| hint.is_reference() && (is_list || !target.is_unsized()));
        let operand = self.expr(&reference.expr, &target.unwrap_or_else(Type::hole));
        borrow(operand, if reference.mutability.is_some() { "&mut" } else { "&" })
    }

    fn tuple(&mut self, tuple: &syn::ExprTuple, hint: &Type) -> Node {
        let ty = Type::generic("tuple", tuple.elems.iter().map(|_| self.inference.fresh()));
        self.inference.unify(&ty, hint);
        let parts = tuple.elems.iter().zip(ty.arguments.iter()).map(|(part, ty)| self.expect(part, ty)).collect();
        Node::new(Kind::Tuple(parts), ty)
    }

    /// Checks the items of a list, and returns their type.
    pub(super) fn items<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>, hint: &Type) -> (Vec<Node>, Type) {
        let hint = self.inference.resolve(hint);
        let ty = if hint.is_any(&LISTS) { hint.argument(0) } else { self.inference.fresh() };
        (items.into_iter().map(|item| self.expect(item, &ty)).collect(), ty)
    }

    /// Checks `[item; count]`, and returns the type of the item.
    pub(super) fn repeat(&mut self, repeat: &syn::ExprRepeat, hint: &Type) -> (Kind, Type) {
        let (item, ty) = self.items([&*repeat.expr], hint);
        let (item, count) = (Node::new(Kind::Block(item), ty.clone()), self.expect(&repeat.len, &Type::named("usize")));
        (Kind::Repeat(item.into(), count.into()), ty)
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct, hint: &Type) -> Evaluated<Node> {
        let (ty, variant) = self.struct_path(&literal.path)?;
        self.inference.unify(&ty, hint);
        self.refuse_drop(&ty, variant)?;
        let mut fields = Vec::new();
        for field in &literal.fields {
            let (index, ty) = self.field_of(&ty, variant, &field.member)?.ok_or_else(no_such_field)?;
            fields.push((index, self.expect(&field.expr, &ty)));
        }
        let rest = literal.rest.as_ref().map(|rest| self.expect(rest, &ty).into());
        Ok(Node::new(Kind::Record { variant, fields, rest }, ty))
    }

    /// Returns the index and the type of a field of a struct or a variant.
    pub(super) fn field_of(&mut self, ty: &Type, variant: usize, member: &Member) -> Evaluated<Option<(usize, Type)>> {
        let (adt, env) = self.resolver.definition(ty)?;
        let Some(variant) = adt.variants.get(variant) else { return Ok(None) };
        let typed =
            |index: usize| (index, self.inference.fill(&self.resolver.resolve(&variant.fields[index].ty, &env)));
        Ok(variant.field_index(member).map(typed))
    }

    fn field(&mut self, field: &syn::ExprField) -> Evaluated<Node> {
        let base = self.infer(&field.base);
        let (owner, found) = self.autoderef(base, 0, |this, ty| match (this.known(ty)?, &field.member) {
            (ty, Member::Unnamed(index)) if ty.name() == "tuple" => {
                Ok(ty.arguments.get(index.index as usize).map(|part| (index.index as usize, part.clone())))
            }
            (ty, member) if ty.def().is_some() => this.field_of(&ty, 0, member),
            _ => Ok(None),
        });
        let (index, ty) = found?.ok_or_else(|| cannot(format_args!("this field of `{}`", self.current(&owner.ty))))?;
        Ok(Node::new(Kind::Field(owner.into(), index), ty))
    }

    fn index(&mut self, element: &syn::ExprIndex) -> Evaluated<Node> {
        let (base, index) = (self.infer(&element.expr), self.infer(&element.index));
        let is_indexed = |ty: &Type| ty.is_any(&LISTS) || ty.is_any(&MAPS) || ty.is_any(&["Json", "str"]);
        let (owner, ty) = self.autoderef(base, 0, |this, ty| Ok(Some(this.known(ty)?).filter(is_indexed)));
        let ty = ty?.ok_or_else(|| cannot(format_args!("an index into `{}`", self.current(&owner.ty))))?;
        let (key, result) = (self.current(&index.ty), self.inference.fresh());
        match ty.name() {
            "Json" => {
                // An integer can only be a position.
                if self.inference.class(&key) == Class::Integer {
                    self.unify(&key, &Type::named("usize"))?;
                }
                self.unify(&result, &ty)?;
            }
            "str" => self.unify(&key, &Type::named("usize").inside("Iterator")).and(self.unify(&result, &ty))?,
            _ if ty.is_any(&LISTS) => self.require("Element", &[&ty, &key, &result]),
            _ if key.is_reference() => {
                self.require("Borrow", &[&ty.argument(0), &key.argument(0)]);
                self.unify(&result, &ty.argument(1))?;
            }
            _ => return Err(cannot("a position in a map")),
        }
        Ok(Node::new(Kind::Index(owner.into(), index.into()), result))
    }

    fn assignment(&mut self, assignment: &syn::ExprAssign) -> Evaluated<Node> {
        if let Expr::Infer(_) = *assignment.left {
            return Ok(Node::new(Kind::Block(vec![self.infer(&assignment.right), Node::unit()]), Type::unit()));
        }
        let target = self.infer(&assignment.left);
        if matches!(target.kind, Kind::Tuple(_) | Kind::List(_) | Kind::Record { .. } | Kind::Call(..)) {
            return Err(cannot("an assignment that takes a value apart").help("use `let`"));
        }
        let value = self.expect(&assignment.right, &target.ty);
        Ok(Node::new(Kind::Assign(target.into(), value.into()), Type::unit()))
    }

    fn unary(&mut self, unary: &syn::ExprUnary) -> Evaluated<Node> {
        let operand = self.infer(&unary.expr);
        let name = match (unary.op, &operand.kind) {
            (UnOp::Deref(_), _) => return self.dereference(operand),
            (UnOp::Neg(_), Kind::Literal(literal)) => {
                return Ok(Node::new(Kind::NegativeLiteral(literal.clone()), operand.ty));
            }
            (UnOp::Neg(_), _) => "Neg",
            _ => "Not",
        };
        let result = self.inference.fresh();
        self.require(name, &[&operand.ty, &operand.ty, &result]);
        Ok(Node::new(Kind::Operator(name, vec![operand]), result))
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Evaluated<Node> {
        let boolean = Type::named("bool");
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            let [left, right] = [&binary.left, &binary.right].map(|side| Box::new(self.expect(side, &boolean)));
            let kind = match binary.op {
                BinOp::And(_) => Kind::If(left, right, Node::boolean(false).into()),
                _ => Kind::If(left, Node::boolean(true).into(), right),
            };
            return Ok(Node::new(kind, boolean));
        }
        let (left, right) = (self.infer(&binary.left), self.infer(&binary.right));
        let symbol = binary.op.to_token_stream().to_string();
        if let Some(comparison) = COMPARISONS.into_iter().find(|comparison| *comparison == symbol) {
            self.require("Compare", &[&left.ty, &right.ty]);
            return Ok(Node::new(Kind::Compare(comparison, left.into(), right.into()), boolean));
        }
        let name = operator_trait(symbol.trim_end_matches('=')).ok_or_else(|| cannot("this operator"))?;
        let result = self.inference.fresh();
        if symbol.ends_with('=') {
            self.require(&format!("{name}Assign"), &[&left.ty, &right.ty, &result]);
            return Ok(Node::new(Kind::Update(name, left.into(), right.into()), Type::unit()));
        }
        self.require(name, &[&left.ty, &right.ty, &result]);
        Ok(Node::new(Kind::Operator(name, vec![left, right]), result))
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Node {
        let target = self.written(&cast.ty);
        if self.inference.class(&target) == Class::Any && !target.is_variable() && target.name() != "char" {
            return self.expect(&cast.expr, &target);
        }
        let operand = self.infer(&cast.expr);
        if takes_type_of_cast(&operand) {
            self.inference
                .unify(&operand.ty, &if target.name() == "char" { Type::named("u8") } else { target.clone() });
        }
        Node::new(Kind::Cast(operand.into()), target)
    }
}

pub(super) fn no_such_field() -> Diagnostic {
    cannot("a field that the type does not have")
}

/// Returns whether a node is a literal that has the type that it is cast to, as in `!0 as u64`.
fn takes_type_of_cast(node: &Node) -> bool {
    match &node.kind {
        Kind::Literal(_) | Kind::NegativeLiteral(_) => true,
        Kind::Operator("Neg" | "Not", nodes) | Kind::Block(nodes) => nodes.last().is_some_and(takes_type_of_cast),
        _ => false,
    }
}

/// Returns where an expression that can fail is reported. The span of a whole one would take a walk over its tokens.
fn location(expr: &Expr) -> Option<Span> {
    let until = |start: Span, end: Span| start.join(end).unwrap_or(start);
    Some(match expr {
        Expr::Lit(_) | Expr::Path(_) => expr.span(),
        Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
            until(call.func.span(), call.paren_token.span.close())
        }
        Expr::MethodCall(call) => call.method.span(),
        Expr::Macro(call) => until(call.mac.path.span(), call.mac.delimiter.span().close()),
        Expr::Binary(binary) => binary.op.span(),
        Expr::Unary(unary) => unary.op.span(),
        Expr::Index(element) => element.bracket_token.span.join(),
        Expr::Cast(cast) => cast.as_token.span,
        Expr::Try(attempt) => attempt.question_token.span,
        Expr::Assign(assignment) => assignment.eq_token.span,
        Expr::ForLoop(each) => each.for_token.span,
        Expr::Match(choice) => choice.match_token.span,
        _ => return None,
    })
}
