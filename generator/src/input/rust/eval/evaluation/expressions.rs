//! Evaluates expressions and statements.

use quote::ToTokens;
use syn::{BinOp, Block, Expr, PathArguments, Stmt};

use super::{EarlyExit, Evaluation, Flow, returned};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::interpreter::Interpreter;
use crate::input::rust::eval::iteration::items;
use crate::input::rust::eval::macros::{self, Expansion, JsonLiteral};
use crate::input::rust::eval::paths::{self, PathTarget};
use crate::input::rust::eval::value::{Frame, Function, MapValue, Value};
use crate::input::rust::eval::{fields, literals, operators};
use crate::input::rust::syntax::{all_tokens, name_of};
use crate::input::rust::types::Ty;

impl Evaluation<'_> {
    pub(super) fn expr(&self, expr: &Expr, frame: &mut Frame) -> Flow {
        let flow = self.budget.descend().map_err(EarlyExit::Error).and_then(|_depth| self.expr_by_kind(expr, frame));
        flow.map_err(|stop| match stop {
            EarlyExit::Error(error) => EarlyExit::Error(self.locate(error, expr)),
            returning => returning,
        })
    }

    fn exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>, frame: &mut Frame) -> Flow<Vec<Value>> {
        exprs.into_iter().map(|expr| self.expr(expr, frame)).collect()
    }

    fn expr_by_kind(&self, expr: &Expr, frame: &mut Frame) -> Flow {
        Ok(match expr {
            Expr::Lit(literal) => literals::literal(&literal.lit, &self.budget)?,
            Expr::Path(path) => self.path(path, frame)?,
            Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. }) => self.expr(expr, frame)?,
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Const(syn::ExprConst { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block, frame)?,
            Expr::Tuple(tuple) if tuple.elems.is_empty() => Value::Null,
            Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                Value::list(self.exprs(elems, frame)?)
            }
            Expr::Repeat(repeat) => {
                let (item, count) = (self.expr(&repeat.expr, frame)?, self.expr(&repeat.len, frame)?.integer()?);
                literals::repeat(&item, count, &self.budget)?
            }
            Expr::Range(range) => {
                let (Some(start), Some(end)) = (&range.start, &range.end) else {
                    return Err(cannot("an open range").into());
                };
                let (start, end) = (self.expr(start, frame)?.integer()?, self.expr(end, frame)?.integer()?);
                literals::range(start, end, &range.limits, &self.budget)?
            }
            Expr::Struct(literal) => self.struct_literal(literal, frame)?,
            Expr::Call(call) => {
                let (callee, arguments) = (self.expr(&call.func, frame)?, self.exprs(&call.args, frame)?);
                self.call(&callee, arguments)?
            }
            Expr::MethodCall(call) => self.method_call(call, frame)?,
            Expr::Macro(call) => self.macro_call(&call.mac, frame)?,
            Expr::Closure(closure) => {
                self.budget.charge(frame.local_count() + all_tokens(closure.to_token_stream()).count())?;
                Value::Function(Function::Closure(closure.clone(), frame.clone()).into())
            }
            Expr::Field(field) => {
                fields::get(&self.expr(&field.base, frame)?, &field.member, self.types, &self.converter())?
            }
            Expr::Index(element) => {
                let (owner, index) = (self.expr(&element.expr, frame)?, self.expr(&element.index, frame)?);
                fields::get_element(&owner, &index, &self.converter())?
            }
            Expr::Assign(assignment) => {
                let value = self.expr(&assignment.right, frame)?;
                self.assign(&assignment.left, value, frame)?
            }
            Expr::Unary(unary) => operators::unary(unary.op, self.expr(&unary.expr, frame)?)?,
            Expr::Binary(binary) => self.binary(binary, frame)?,
            Expr::Cast(cast) => {
                let value = match self.expr(&cast.expr, frame)? {
                    Value::Record(record) => Value::Int(self.discriminant(&record.ty, record.variant)?),
                    value => value,
                };
                operators::cast(value, &self.types.resolve(&cast.ty, &frame.scope))?
            }
            Expr::If(branch) => self.if_expr(branch, frame)?,
            Expr::Let(condition) => {
                let value = self.expr(&condition.expr, frame)?;
                Value::Bool(self.match_pattern(&condition.pat, value, frame)?)
            }
            Expr::Match(choice) => self.match_expr(choice, frame)?,
            Expr::ForLoop(each) => self.for_loop(each, frame)?,
            Expr::Return(exit) => {
                return Err(EarlyExit::Return(
                    exit.expr.as_ref().map_or(Ok(Value::Null), |expr| self.expr(expr, frame))?,
                ));
            }
            Expr::Try(attempt) => match self.expr(&attempt.expr, frame)? {
                Value::Ok(value) | Value::Some(value) => (*value).clone(),
                failure => return Err(EarlyExit::Return(failure)),
            },
            Expr::While(_) | Expr::Loop(_) | Expr::Break(_) | Expr::Continue(_) => {
                return Err(cannot("this loop").into());
            }
            _ => return Err(cannot("this kind of expression").into()),
        })
    }

    pub(super) fn path(&self, path: &syn::ExprPath, frame: &Frame) -> Evaluated<Value> {
        self.budget.charge(frame.local_count() / 64)?;
        match paths::resolve(path, frame, self.types)? {
            PathTarget::Value(value) => Ok(value),
            PathTarget::Constant(def, scope) => {
                let (ty, expr) = paths::parse_constant(&def, self.types.program, &self.budget)?;
                let value = self.value(&expr, &scope)?;
                self.converter()
                    .with_type(value, &self.types.resolve(&ty, &scope))
                    .map_err(|error| self.locate(error, &expr))
            }
        }
    }

    fn struct_literal(&self, literal: &syn::ExprStruct, frame: &mut Frame) -> Flow {
        let (ty, variant) = paths::resolve_struct(&literal.path, frame, self.types)?;
        let built = match (&literal.rest, &ty) {
            (Some(rest), _) => {
                let rest = self.expr(rest, frame)?;
                let rest = self.converter().with_type(rest, &ty)?;
                rest.deep_copy(&self.budget)?
            }
            (None, Ty::Adt(..)) => {
                let count = self.types.definition(&ty)?.0.variants[variant].fields.len();
                Value::record(ty, variant, vec![Value::Null; count])
            }
            (None, _) => self.converter().default_of(&ty)?,
        };
        for field in &literal.fields {
            let value = self.expr(&field.expr, frame)?;
            fields::set(&built, &field.member, value, self.types, &self.converter())
                .map_err(|error| self.locate(error, &field.expr))?;
        }
        Ok(built)
    }

    fn method_call(&self, call: &syn::ExprMethodCall, frame: &mut Frame) -> Flow {
        let (receiver, arguments) = (self.expr(&call.receiver, frame)?, self.exprs(&call.args, frame)?);
        let turbofish = call.turbofish.clone().map(PathArguments::AngleBracketed);
        let turbofish =
            turbofish.map(|arguments| self.types.resolve_arguments(&arguments, &frame.scope)).unwrap_or_default();
        let name = name_of(&call.method);
        // `None` has no shared contents, so a method that fills it has to assign to the receiver.
        if let (Value::Null, Some(fallback)) = (&receiver, name.strip_prefix("get_or_insert")) {
            let filled = self.methods().call(
                Value::Null,
                &format!("unwrap_or{}", fallback.replace("with", "else")),
                &[],
                arguments,
            )?;
            self.assign(&call.receiver, Value::Some(filled.into()), frame)?;
            let filled = self.expr(&call.receiver, frame)?;
            return Ok(self.methods().call(filled, "unwrap", &[], Vec::new())?);
        }
        Ok(self
            .methods()
            .call(receiver, &name, &turbofish, arguments)
            .map_err(|error| self.locate(error, &call.method))?)
    }

    fn binary(&self, binary: &syn::ExprBinary, frame: &mut Frame) -> Flow {
        let left = self.expr(&binary.left, frame)?;
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            let is_decided = left.boolean()? == matches!(binary.op, BinOp::Or(_));
            return if is_decided { Ok(left) } else { self.expr(&binary.right, frame) };
        }
        let right = self.expr(&binary.right, frame)?;
        let operator = binary.op.to_token_stream().to_string();
        if let Some(holds) = operators::comparison(&operator, &left, &right, &self.converter())? {
            return Ok(Value::Bool(holds));
        }
        let result = operators::arithmetic(operator.trim_end_matches('='), &left, &right, &self.budget)?;
        if operator.ends_with('=') { self.assign(&binary.left, result, frame) } else { Ok(result) }
    }

    fn assign(&self, target: &Expr, value: Value, frame: &mut Frame) -> Flow {
        match target {
            Expr::Path(path) if let Some(slot) = path.path.get_ident().and_then(|name| frame.local(&name_of(name))) => {
                let old = slot.borrow().clone();
                slot.replace(if let Value::Record(old) = old {
                    self.converter().with_type(value, &old.ty)?
                } else {
                    value
                });
            }
            Expr::Field(field) => {
                let owner = self.expr(&field.base, frame)?;
                fields::set(&owner, &field.member, value, self.types, &self.converter())?;
            }
            Expr::Index(element) => {
                let (owner, index) = (self.expr(&element.expr, frame)?, self.expr(&element.index, frame)?);
                fields::set_element(&owner, index, value, &self.converter())?;
            }
            Expr::Unary(dereference) => self.expr(&dereference.expr, frame)?.overwrite(&value)?,
            Expr::Infer(_) => {}
            _ => return Err(cannot("an assignment to this expression").into()),
        }
        Ok(Value::Null)
    }

    pub(super) fn block(&self, block: &Block, frame: &mut Frame) -> Flow {
        self.budget.charge(block.stmts.len() / 64)?;
        frame.nested(|frame| {
            let items = || block.stmts.iter().filter(|statement| matches!(statement, Stmt::Item(_)));
            if items().next().is_some() {
                let program = self.types.program;
                let origin = program.files.origin(&block.brace_token.span.join());
                let tokens = || items().map(ToTokens::to_token_stream).collect();
                frame.scope.module = program.block(frame.scope.module, origin, tokens);
            }
            block.stmts.iter().try_fold(Value::Null, |last, statement| match statement {
                Stmt::Item(_) => Ok(last),
                _ => self.statement(statement, frame),
            })
        })
    }

    fn statement(&self, statement: &Stmt, frame: &mut Frame) -> Flow {
        let (value, semicolon) = match statement {
            Stmt::Expr(expr, semicolon) => (self.expr(expr, frame)?, *semicolon),
            Stmt::Macro(call) => {
                let expr = Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.mac.clone() });
                (self.expr(&expr, frame)?, call.semi_token)
            }
            Stmt::Local(local) => return self.local(local, frame),
            Stmt::Item(_) => (Value::Null, None),
        };
        Ok(if semicolon.is_some() { Value::Null } else { value })
    }

    fn local(&self, local: &syn::Local, frame: &mut Frame) -> Flow {
        let value = local.init.as_ref().map_or(Ok(Value::Null), |init| self.expr(&init.expr, frame))?;
        let is_moved = local
            .init
            .as_ref()
            .is_some_and(|init| matches!(*init.expr, Expr::Path(_) | Expr::Field(_) | Expr::Unary(_)));
        let value = match &value {
            Value::Record(record) if is_moved && self.types.definition(&record.ty)?.0.derives_any(&["Copy"]) => {
                value.deep_copy(&self.budget)?
            }
            _ => value,
        };
        match (
            self.match_pattern(&local.pat, value, frame)?,
            local.init.as_ref().and_then(|init| init.diverge.as_ref()),
        ) {
            (true, _) => Ok(Value::Null),
            (false, Some((_, otherwise))) => self.expr(otherwise, frame),
            (false, None) => Err(self.locate(cannot("this pattern"), &local.pat).into()),
        }
    }

    fn if_expr(&self, branch: &syn::ExprIf, frame: &mut Frame) -> Flow {
        let taken = frame.nested(|frame| match self.expr(&branch.cond, frame)?.boolean()? {
            true => self.block(&branch.then_branch, frame).map(Some),
            false => Ok(None),
        })?;
        match (taken, &branch.else_branch) {
            (None, Some((_, otherwise))) => self.expr(otherwise, frame),
            (taken, _) => Ok(taken.unwrap_or(Value::Null)),
        }
    }

    fn match_expr(&self, choice: &syn::ExprMatch, frame: &mut Frame) -> Flow {
        let value = self.expr(&choice.expr, frame)?;
        for arm in &choice.arms {
            let result = frame.nested(|frame| match self.match_pattern(&arm.pat, value.clone(), frame)? {
                true => self.expr(&arm.body, frame).map(Some),
                false => Ok(None),
            })?;
            if let Some(result) = result {
                return Ok(result);
            }
        }
        Err(cannot("this `match`: no arm matches").into())
    }

    fn for_loop(&self, each: &syn::ExprForLoop, frame: &mut Frame) -> Flow {
        let source = self.expr(&each.expr, frame)?;
        for item in items(&source, &self.budget)? {
            frame.nested(|frame| {
                self.match_pattern(&each.pat, item, frame)?;
                self.block(&each.body, frame)
            })?;
        }
        Ok(Value::Null)
    }

    fn macro_call(&self, call: &syn::Macro, frame: &mut Frame) -> Flow {
        let (program, module) = (self.types.program, frame.scope.module);
        Ok(match macros::expand(call, module, program, &self.budget)? {
            Expansion::Value(value) => value,
            Expansion::Expr(expr) => self.expr(&expr, frame)?,
            Expansion::Block(block) => self.block(&block, frame)?,
            Expansion::Map(pairs) => {
                self.converter().convert(Value::list(self.exprs(&pairs, frame)?), &Ty::AnyObject)?
            }
            Expansion::Json(literal) => self.json_literal(&literal, frame)?,
            Expansion::Format(arguments) => self.format(&arguments, frame)?,
            Expansion::Write(target, arguments) => {
                let (target, text) = (self.expr(&target, frame)?, self.format(&arguments, frame)?);
                self.methods().call(target, "write_str", &[], vec![text])?
            }
            Expansion::Concat(parts) => self.formatter().join(&self.exprs(&parts, frame)?, "")?,
            Expansion::Env(arguments) => {
                let variable = arguments.first().map(|name| self.string(name, &frame.scope)).transpose()?;
                let value = variable.and_then(|variable| program.cargo_variable(module, &variable));
                Value::text(value.ok_or_else(|| cannot("a value that comes from the environment"))?)
            }
        })
    }

    fn format(&self, arguments: &[Expr], frame: &mut Frame) -> Evaluated<Value> {
        let (template, arguments) = arguments.split_first().ok_or_else(|| cannot("a format without a string"))?;
        let template = self.string(template, &frame.scope)?;
        let text = self.formatter().format(&template, |name| {
            let argument = macros::format_argument(arguments, name).ok_or_else(|| cannot("this format string"))?;
            returned(self.expr(&argument, frame))
        })?;
        Value::charged_text(text, &self.budget)
    }

    pub(super) fn json_literal(&self, json: &JsonLiteral, frame: &mut Frame) -> Flow {
        Ok(match json {
            JsonLiteral::Null => Value::Null,
            JsonLiteral::Array(items) => {
                Value::list(items.iter().map(|item| self.json_literal(item, frame)).collect::<Flow<_>>()?)
            }
            JsonLiteral::Object(members) => {
                let map = MapValue::default();
                for (key, value) in members {
                    let (key, value) = (self.expr(key, frame)?, self.json_literal(value, frame)?);
                    map.insert(key, value, &self.converter())?;
                }
                Value::Map(map)
            }
            JsonLiteral::Expr(expr) => {
                let value = self.expr(expr, frame)?;
                Value::from_json(&self.serialize(value, &Ty::Unknown).map_err(|error| self.locate(error, expr))?)
            }
        })
    }
}
