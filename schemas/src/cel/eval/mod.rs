//! The evaluator. It counts cost as it goes, as the server does.

mod access;
mod data;
mod list;
mod loops;
mod map;
mod meter;
mod steps;
mod value;

use std::collections::BTreeMap;

pub(super) use data::read;
pub(super) use list::{List, all};
pub(super) use map::{Key, Map};
pub(super) use value::{Fault, Outcome, Value};

use super::library::{self, LIST_COST, MAP_COST, Overload, Run};
use super::syntax::{Call, Element, Expr, Kind, Literal};
use crate::budget::Budget;

/// The server's limit on the actual cost of one evaluation.
pub(super) const MAX_COST: u64 = 1_000_000;
/// Our limit on one value. The server has none, and no cost that would stop a list from doubling again and again.
const MAX_VALUE_BYTES: usize = 64 << 20;

/// The result of `expr` and its cost. If that is above `MAX_COST`, it was cut short.
pub(super) fn run<'a>(expr: &'a Expr, variables: &[(&'a str, Outcome<'a>)], budget: &Budget) -> (Outcome<'a>, u64) {
    let mut machine = Machine { variables: variables.to_vec(), unpaid: Vec::new(), cost: 0, is_free: false, budget };
    (machine.eval(expr), machine.cost)
}

/// The value of an expression that is marked constant.
pub(super) fn constant<'a>(expr: &'a Expr, budget: &Budget) -> Outcome<'a> {
    run(expr, &[], budget).0
}

pub(super) fn spend(budget: &Budget, steps: usize) -> Result<(), Fault> {
    if budget.spend(steps) { Ok(()) } else { Err(Fault::fatal("the rule takes too much work".into())) }
}

pub(super) fn within_memory(bytes: usize) -> Result<(), Fault> {
    if bytes > MAX_VALUE_BYTES {
        return Err(Fault::fatal(format!("a value takes more than {} MiB", MAX_VALUE_BYTES >> 20)));
    }
    Ok(())
}

struct Machine<'a, 'b> {
    /// Innermost last.
    variables: Vec<(&'a str, Outcome<'a>)>,
    /// What the first use of a variable costs, by its place among the variables.
    unpaid: Vec<(usize, u64)>,
    cost: u64,
    /// A constant is being worked out.
    is_free: bool,
    /// For the work that the server's cost overlooks.
    budget: &'b Budget,
}

impl<'a> Machine<'a, '_> {
    fn charge(&mut self, cost: u64) -> Result<(), Fault> {
        self.cost = self.cost.saturating_add(if self.is_free { 0 } else { cost });
        if self.cost > MAX_COST { Err(Fault::OVER_LIMIT) } else { Ok(()) }
    }

    fn eval(&mut self, expr: &'a Expr) -> Outcome<'a> {
        spend(self.budget, 5)?;
        let was_free = self.is_free;
        self.is_free |= expr.constant;
        let outcome = match &expr.kind {
            Kind::Literal(literal) => Ok(literal_value(literal)),
            Kind::TypeName(name) => Ok(Value::Type(name)),
            Kind::Variable(_) | Kind::Select(..) => self.access(expr),
            Kind::Call(call) => match call.overloads[0].run {
                Run::Choice | Run::Index { .. } => self.access(expr),
                Run::Fallback { unwraps } => self.fallback(call, unwraps),
                // `x in []` does not look at `x`.
                Run::Eager(_) if expr.constant && call.name == "in" => Ok(false.into()),
                Run::Eager(_) | Run::Pattern(_) => self.call(call),
            },
            Kind::Logic { decisive, terms } => self.logic(*decisive, terms),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Loop(each) => self.each(each),
        };
        self.is_free = was_free;
        outcome.and_then(|value| within_memory(value.weight()).map(|()| value))
    }

    fn test(&mut self, expr: &'a Expr) -> Result<bool, Fault> {
        self.eval(expr)?.bool().copied()
    }

    fn logic(&mut self, decisive: bool, terms: &'a [Expr]) -> Outcome<'a> {
        let mut undecided = Ok(!decisive);
        for term in terms {
            if decides(self.test(term), decisive, &mut undecided)? {
                return Ok(decisive.into());
            }
        }
        undecided.map(Value::Bool)
    }

    fn fallback(&mut self, call: &'a Call, unwraps: bool) -> Outcome<'a> {
        match self.eval(&call.args[0])? {
            Value::Optional(None) => self.eval(&call.args[1]),
            Value::Optional(Some(inside)) if unwraps => Ok((*inside).clone()),
            other => Ok(other),
        }
    }

    fn call(&mut self, call: &'a Call) -> Outcome<'a> {
        let (mut args, mut failure) = (Vec::with_capacity(call.args.len()), None);
        for arg in &call.args {
            match self.eval(arg) {
                Ok(value) => args.push(value),
                Err(fault) if fault.is_fatal => return Err(fault),
                Err(fault) => {
                    failure.get_or_insert(fault);
                    args.push(Value::Null);
                }
            }
        }
        spend(self.budget, steps::before(call, &args))?;
        let outcome = failure.map_or_else(|| dispatch(call, &args, self.budget), Err);
        spend(self.budget, outcome.as_ref().map_or_else(Fault::message_bytes, steps::of_result))?;
        self.charge(meter::cost(call, &args, &outcome))?;
        outcome
    }

    fn element(&mut self, element: &'a Element) -> Result<Option<Value<'a>>, Fault> {
        let value = self.eval(&element.value)?;
        Ok(if element.optional { value.optional()?.as_deref().cloned() } else { Some(value) })
    }

    fn list(&mut self, items: &'a [Element]) -> Outcome<'a> {
        self.charge(LIST_COST)?;
        items.iter().filter_map(|item| self.element(item).transpose()).collect::<Result<Vec<_>, _>>().map(Value::from)
    }

    fn map(&mut self, entries: &'a [(Expr, Element)]) -> Outcome<'a> {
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

/// Whether `term` settles a run of `&&` or `||`. An error does not: it is kept for when no other term does.
fn decides(term: Result<bool, Fault>, decisive: bool, undecided: &mut Result<bool, Fault>) -> Result<bool, Fault> {
    match term {
        Ok(truth) => return Ok(truth == decisive),
        Err(fault) if fault.is_fatal => return Err(fault),
        Err(fault) if undecided.is_ok() => *undecided = Err(fault),
        Err(_) => {}
    }
    Ok(false)
}

/// Calls the first overload that takes these values.
fn dispatch<'a>(call: &Call, args: &[Value<'a>], budget: &Budget) -> Outcome<'a> {
    let takes = |overload: &&Overload| {
        overload.parameters.len() == args.len() && args.iter().zip(&overload.parameters).all(|(arg, ty)| arg.fits(ty))
    };
    let is_operator = library::is_operator(&call.name);
    let others = || library::overloads(&call.name).iter().filter(|_| is_operator || call.overloads.len() > 1);
    match call.overloads.iter().copied().find(takes).or_else(|| others().find(takes)).map(|overload| overload.run) {
        Some(Run::Eager(function)) => function(args),
        Some(Run::Pattern(function)) => function(args, budget),
        _ if is_operator => Err(Fault::NO_OVERLOAD),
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
