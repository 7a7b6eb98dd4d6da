//! Expressions, statements and control flow.

use quote::ToTokens;
use syn::{Block, Expr, Lit, Stmt};

use super::{Evaluation, Flow, Frame, Outcome, Stop, Value, cannot};
use crate::input::rust::limits::MAX_STEPS;
use crate::input::rust::syntax::all_tokens;

impl Evaluation<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, frame: &mut Frame) -> Flow {
        let flow = self.descend().map_err(Stop::Error).and_then(|_depth| self.unplaced(expr, frame));
        flow.map_err(|stop| match stop {
            Stop::Error(error) => Stop::Error(self.placed(error, expr)),
            returning => returning,
        })
    }

    pub(super) fn exprs<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        frame: &mut Frame,
    ) -> Flow<Vec<Value>> {
        exprs.into_iter().map(|expr| self.expr(expr, frame)).collect()
    }

    fn unplaced(&mut self, expr: &Expr, frame: &mut Frame) -> Flow {
        Ok(match expr {
            Expr::Lit(literal) => self.literal(&literal.lit)?,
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
            Expr::Repeat(repeat) => self.repeat(&repeat.expr, &repeat.len, frame)?,
            Expr::Range(range) => self.range(range, frame)?,
            Expr::Struct(literal) => self.struct_literal(literal, frame)?,
            Expr::Call(call) => {
                let (callee, arguments) = (self.expr(&call.func, frame)?, self.exprs(&call.args, frame)?);
                self.call(&callee, arguments)?
            }
            Expr::MethodCall(call) => self.method_call(call, frame)?,
            Expr::Macro(call) => self.macro_call(&call.mac, frame)?,
            Expr::Closure(closure) => {
                self.charge(frame.locals.len() + all_tokens(closure.to_token_stream()).count())?;
                Value::Function(super::value::Function::Closure(closure.clone(), frame.clone()).into())
            }
            Expr::Field(_) | Expr::Index(_) => self.read_place(expr, frame)?,
            Expr::Assign(assignment) => {
                let value = self.expr(&assignment.right, frame)?;
                self.assign(&assignment.left, value, frame)?
            }
            Expr::Unary(unary) => self.unary(unary, frame)?,
            Expr::Binary(binary) => self.binary(binary, frame)?,
            Expr::Cast(cast) => self.cast(cast, frame)?,
            Expr::If(branch) => self.branch(branch, frame)?,
            Expr::Let(condition) => {
                let value = self.expr(&condition.expr, frame)?;
                Value::Bool(self.matches(&condition.pat, value, frame)?)
            }
            Expr::Match(choice) => self.choose(choice, frame)?,
            Expr::ForLoop(each) => self.for_each(each, frame)?,
            Expr::Return(exit) => {
                return Err(Stop::Return(exit.expr.as_ref().map_or(Ok(Value::Null), |expr| self.expr(expr, frame))?));
            }
            Expr::Try(attempt) => match self.expr(&attempt.expr, frame)? {
                Value::Ok(value) | Value::Some(value) => (*value).clone(),
                failure => return Err(Stop::Return(failure)),
            },
            Expr::While(_) | Expr::Loop(_) | Expr::Break(_) | Expr::Continue(_) => {
                return Err(cannot("this loop").into());
            }
            _ => return Err(cannot("this kind of expression").into()),
        })
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Outcome {
        let number = |_| cannot("a number of this size");
        match literal {
            Lit::Str(text) => self.new_text(text.value()),
            Lit::Char(character) => Ok(Value::text(character.value())),
            Lit::Bool(flag) => Ok(Value::Bool(flag.value)),
            Lit::Byte(byte) => Ok(Value::Int(byte.value().into())),
            Lit::ByteStr(bytes) => {
                Ok(Value::list(bytes.value().into_iter().map(|byte| Value::Int(byte.into())).collect()))
            }
            Lit::Int(float) if float.suffix().starts_with('f') => {
                float.base10_parse().map(Value::Float).map_err(number)
            }
            Lit::Int(integer) => integer.base10_parse().map(Value::Int).map_err(number),
            Lit::Float(float) => float.base10_parse().map(Value::Float).map_err(number),
            _ => Err(cannot("this kind of literal")),
        }
    }

    pub(super) fn repeat(&mut self, item: &Expr, count: &Expr, frame: &mut Frame) -> Flow {
        let (item, count) = (self.expr(item, frame)?, self.expr(count, frame)?.integer()?);
        Ok(Value::list((0..count).map(|_| self.deep_copy(&item)).collect::<Outcome<_>>()?))
    }

    fn range(&mut self, range: &syn::ExprRange, frame: &mut Frame) -> Flow {
        let (Some(start), Some(end)) = (&range.start, &range.end) else { return Err(cannot("an open range").into()) };
        let (start, end) = (self.expr(start, frame)?.integer()?, self.expr(end, frame)?.integer()?);
        let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
        let numbers: Vec<_> =
            (start..=end).filter(|&at| is_closed || at < end).take(MAX_STEPS).map(Value::Int).collect();
        self.charge(numbers.len())?;
        Ok(Value::list(numbers))
    }

    /// Runs `work`, and then forgets the variables that it bound.
    pub(super) fn scoped<T>(&mut self, frame: &mut Frame, work: impl FnOnce(&mut Self, &mut Frame) -> T) -> T {
        let (locals, module) = (frame.locals.len(), frame.scope.module);
        let result = work(self, frame);
        frame.locals.truncate(locals);
        frame.scope.module = module;
        result
    }

    pub(super) fn block(&mut self, block: &Block, frame: &mut Frame) -> Flow {
        self.charge(block.stmts.len() / 64)?;
        self.scoped(frame, |this, frame| {
            let items = || block.stmts.iter().filter(|statement| matches!(statement, Stmt::Item(_)));
            if items().next().is_some() {
                let program = this.types.program;
                let origin = program.files.origin(&block.brace_token.span.join());
                let tokens = || items().map(ToTokens::to_token_stream).collect();
                frame.scope.module = program.block(frame.scope.module, origin, tokens);
            }
            block.stmts.iter().try_fold(Value::Null, |last, statement| match statement {
                Stmt::Item(_) => Ok(last),
                _ => this.statement(statement, frame),
            })
        })
    }

    fn statement(&mut self, statement: &Stmt, frame: &mut Frame) -> Flow {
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

    fn local(&mut self, local: &syn::Local, frame: &mut Frame) -> Flow {
        let value = local.init.as_ref().map_or(Ok(Value::Null), |init| self.expr(&init.expr, frame))?;
        let is_moved = local
            .init
            .as_ref()
            .is_some_and(|init| matches!(*init.expr, Expr::Path(_) | Expr::Field(_) | Expr::Unary(_)));
        let value = match &value {
            Value::Record(record) if is_moved && self.types.open(&record.ty)?.0.derives_any(&["Copy"]) => {
                self.deep_copy(&value)?
            }
            _ => value,
        };
        match (self.matches(&local.pat, value, frame)?, local.init.as_ref().and_then(|init| init.diverge.as_ref())) {
            (true, _) => Ok(Value::Null),
            (false, Some((_, otherwise))) => self.expr(otherwise, frame),
            (false, None) => Err(self.placed(cannot("this pattern"), &local.pat).into()),
        }
    }

    fn branch(&mut self, branch: &syn::ExprIf, frame: &mut Frame) -> Flow {
        let taken = self.scoped(frame, |this, frame| match this.expr(&branch.cond, frame)?.boolean()? {
            true => this.block(&branch.then_branch, frame).map(Some),
            false => Ok(None),
        })?;
        match (taken, &branch.else_branch) {
            (None, Some((_, otherwise))) => self.expr(otherwise, frame),
            (taken, _) => Ok(taken.unwrap_or(Value::Null)),
        }
    }

    fn choose(&mut self, choice: &syn::ExprMatch, frame: &mut Frame) -> Flow {
        let value = self.expr(&choice.expr, frame)?;
        for arm in &choice.arms {
            let result = self.scoped(frame, |this, frame| match this.matches(&arm.pat, value.clone(), frame)? {
                true => this.expr(&arm.body, frame).map(Some),
                false => Ok(None),
            })?;
            if let Some(result) = result {
                return Ok(result);
            }
        }
        Err(cannot("this `match`: no arm fits").into())
    }

    fn for_each(&mut self, each: &syn::ExprForLoop, frame: &mut Frame) -> Flow {
        let source = self.expr(&each.expr, frame)?;
        for item in self.items(&source)? {
            self.scoped(frame, |this, frame| {
                this.matches(&each.pat, item, frame)?;
                this.block(&each.body, frame)
            })?;
        }
        Ok(Value::Null)
    }
}
