//! The evaluator. It counts cost as it goes, as the server does.

mod access;
mod actual_cost;
mod loops;
mod steps;

use std::collections::BTreeMap;

use super::call_cost::{LIST_COST, MAP_COST};
use super::library::{self, Overload, Run};
use super::limits::{MAX_COST, spend, within_memory};
use super::syntax::{Call, Element, Expr, Kind, Literal};
use super::value::{EvalError, EvalResult, Key, Value};
use crate::Release;
use crate::budget::Budget;
use crate::release::Server;

/// Evaluates `expr`, and returns its result and cost. A cost above `MAX_COST` means that the evaluation was cancelled.
pub(super) fn run<'a>(
    expr: &'a Expr,
    variables: &[(&'a str, EvalResult<'a>)],
    server: &Server,
    budget: &Budget,
) -> (EvalResult<'a>, u64) {
    let mut evaluator = Evaluator {
        variables: variables.to_vec(),
        deferred_costs: Vec::new(),
        cost: 0,
        is_free: false,
        server,
        budget,
    };
    (evaluator.eval(expr), evaluator.cost)
}

/// Evaluates an expression that is marked constant. Whether it fails is the same on every release.
pub(super) fn constant<'a>(expr: &'a Expr, budget: &Budget) -> EvalResult<'a> {
    run(expr, &[], &Server::new(Release::default()), budget).0
}

struct Evaluator<'a, 'b> {
    /// The variables in scope, with the innermost last.
    variables: Vec<(&'a str, EvalResult<'a>)>,
    /// The cost that the first use of a variable adds, by the variable's index.
    deferred_costs: Vec<(usize, u64)>,
    cost: u64,
    /// This is set while a constant is evaluated, which costs nothing.
    is_free: bool,
    server: &'b Server,
    /// The budget counts the work that the server's cost overlooks.
    budget: &'b Budget,
}

impl<'a> Evaluator<'a, '_> {
    fn charge(&mut self, cost: u64) -> Result<(), EvalError> {
        self.cost = self.cost.saturating_add(if self.is_free { 0 } else { cost });
        if self.cost > MAX_COST { Err(EvalError::OVER_LIMIT) } else { Ok(()) }
    }

    fn eval(&mut self, expr: &'a Expr) -> EvalResult<'a> {
        spend(self.budget, 5)?;
        let was_free = self.is_free;
        self.is_free |= expr.constant;
        let result = match &expr.kind {
            Kind::Literal(literal) => Ok(literal_value(literal)),
            Kind::TypeName(name) => Ok(Value::Type(name)),
            Kind::Variable(_) | Kind::Select(..) => self.access(expr),
            Kind::Call(call) => match call.overloads[0].run {
                Run::Choice | Run::Index { .. } => self.access(expr),
                Run::Fallback { unwraps } => self.fallback(call, unwraps),
                // `x in []` does not look at `x`.
                Run::Eager(_) if expr.constant && call.name == "in" => Ok(false.into()),
                Run::Eager(_) | Run::Pattern(_) | Run::ByRelease(_) => self.call(call),
            },
            Kind::Logic { decisive, terms } => self.logic(*decisive, terms),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Loop(each) => self.each(each),
        };
        self.is_free = was_free;
        result.and_then(|value| within_memory(value.weight()).map(|()| value))
    }

    fn test(&mut self, expr: &'a Expr) -> Result<bool, EvalError> {
        self.eval(expr)?.bool().copied()
    }

    fn logic(&mut self, decisive: bool, terms: &'a [Expr]) -> EvalResult<'a> {
        let mut undecided = Ok(!decisive);
        for term in terms {
            if decides(self.test(term), decisive, &mut undecided)? {
                return Ok(decisive.into());
            }
        }
        undecided.map(Value::Bool)
    }

    fn fallback(&mut self, call: &'a Call, unwraps: bool) -> EvalResult<'a> {
        match self.eval(&call.args[0])? {
            Value::Optional(None) => self.eval(&call.args[1]),
            Value::Optional(Some(inside)) if unwraps => Ok((*inside).clone()),
            other => Ok(other),
        }
    }

    fn call(&mut self, call: &'a Call) -> EvalResult<'a> {
        let (mut args, mut failure) = (Vec::with_capacity(call.args.len()), None);
        for arg in &call.args {
            match self.eval(arg) {
                Ok(value) => args.push(value),
                Err(error) if error.is_fatal => return Err(error),
                Err(error) => {
                    failure.get_or_insert(error);
                    args.push(Value::Null);
                }
            }
        }
        spend(self.budget, steps::before(call, &args))?;
        let result = failure.map_or_else(|| dispatch(call, &args, self.server, self.budget), Err);
        spend(self.budget, result.as_ref().map_or_else(EvalError::message_bytes, steps::of_result))?;
        self.charge(actual_cost::cost(call, &args, &result, self.server))?;
        result
    }

    fn element(&mut self, element: &'a Element) -> Result<Option<Value<'a>>, EvalError> {
        let value = self.eval(&element.value)?;
        Ok(if element.optional { value.optional()?.as_deref().cloned() } else { Some(value) })
    }

    fn list(&mut self, items: &'a [Element]) -> EvalResult<'a> {
        self.charge(LIST_COST)?;
        items.iter().filter_map(|item| self.element(item).transpose()).collect::<Result<Vec<_>, _>>().map(Value::from)
    }

    fn map(&mut self, entries: &'a [(Expr, Element)]) -> EvalResult<'a> {
        self.charge(MAP_COST)?;
        let mut map = BTreeMap::new();
        for (key, value) in entries {
            let key = Key(self.eval(key)?);
            match self.element(value)? {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        Ok(map.into())
    }
}

/// Returns whether `term` decides a chain of `&&` or `||`. An error does not, and is kept as the result in case no other
/// term does.
fn decides(
    term: Result<bool, EvalError>,
    decisive: bool,
    undecided: &mut Result<bool, EvalError>,
) -> Result<bool, EvalError> {
    match term {
        Ok(truth) => return Ok(truth == decisive),
        Err(error) if error.is_fatal => return Err(error),
        Err(error) if undecided.is_ok() => *undecided = Err(error),
        Err(_) => {}
    }
    Ok(false)
}

/// Calls the first overload that takes these values.
fn dispatch<'a>(call: &Call, args: &[Value<'a>], server: &Server, budget: &Budget) -> EvalResult<'a> {
    let takes = |overload: &&Overload| {
        overload.parameters.len() == args.len() && args.iter().zip(&overload.parameters).all(|(arg, ty)| arg.fits(ty))
    };
    let is_operator = library::is_operator(&call.name);
    let others = || library::overloads(&call.name).iter().filter(|_| is_operator || call.overloads.len() > 1);
    match call.overloads.iter().copied().find(takes).or_else(|| others().find(takes)).map(|overload| overload.run) {
        Some(Run::Eager(function)) => function(args),
        Some(Run::Pattern(function)) => function(args, budget),
        Some(Run::ByRelease(function)) => function(args, server),
        _ if is_operator => Err(EvalError::NO_OVERLOAD),
        _ if matches!(call.name.as_str(), "size" | "matches") => Err(format!("no such overload: {}", call.name).into()),
        _ => {
            let types: Vec<&str> = args.iter().map(Value::type_name).collect();
            Err(format!("no such overload: {}({})", call.name, types.join(", ")).into())
        }
    }
}

fn literal_value(literal: &Literal) -> Value<'_> {
    match literal {
        Literal::Null => Value::Null,
        Literal::Bool(truth) => Value::Bool(*truth),
        Literal::Int(number) => Value::Int(*number),
        Literal::Uint(number) => Value::Uint(*number),
        Literal::Double(number) => Value::Double(*number),
        Literal::String(text) => text.as_str().into(),
        Literal::Bytes(bytes) => Value::Bytes(bytes.as_slice().into()),
    }
}
