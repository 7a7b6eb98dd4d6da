//! Variables, selections, indexes and `?:`. The server runs a chain of them as one step, which shows in its cost.

use super::Evaluator;
use crate::cel::library::Run;
use crate::cel::limits::spend;
use crate::cel::syntax::{Expr, Kind, Selection};
use crate::cel::value::{EvalError, EvalResult, Value};
use crate::release::changes::TYPED_OPTIONALS;

/// The value of a chain of selections so far.
enum AccessResult<'a> {
    Plain(Value<'a>),
    /// The chain has passed a `?`, so a missing value is no error.
    Optional(Option<Value<'a>>),
}

impl<'a> From<AccessResult<'a>> for Value<'a> {
    fn from(reached: AccessResult<'a>) -> Self {
        match reached {
            AccessResult::Plain(value) => value,
            AccessResult::Optional(value) => value.into(),
        }
    }
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn access(&mut self, expr: &'a Expr) -> EvalResult<'a> {
        let is_presence = matches!(expr.kind, Kind::Select(_, _, Selection::Presence));
        self.charge(u64::from(!is_presence && !starts_with_choice(expr)))?;
        self.follow(expr).map(Value::from)
    }

    fn follow(&mut self, expr: &'a Expr) -> Result<AccessResult<'a>, EvalError> {
        match &expr.kind {
            Kind::Variable(name) => self.variable(name).map(AccessResult::Plain),
            Kind::Select(operand, field, Selection::Presence) => {
                let found = self.step(operand, true, |_| Ok(field.as_str().into()))?;
                let is_present = matches!(found, AccessResult::Optional(Some(_)));
                self.charge(u64::from(!is_present)).map(|()| AccessResult::Plain(is_present.into()))
            }
            Kind::Select(operand, field, selection) => {
                self.step(operand, *selection == Selection::Optional, |_| Ok(field.as_str().into()))
            }
            Kind::Call(call) => match call.overloads[0].run {
                Run::Choice => {
                    let branch = if self.test(&call.args[0])? { 1 } else { 2 };
                    self.follow(&call.args[branch])
                }
                Run::Index { optional } => {
                    self.step(&call.args[0], optional, |evaluator| evaluator.follow(&call.args[1]).map(Value::from))
                }
                _ => self.eval(expr).map(AccessResult::Plain),
            },
            _ => self.eval(expr).map(AccessResult::Plain),
        }
    }

    fn variable(&mut self, name: &str) -> EvalResult<'a> {
        let position = self.variables.iter().rposition(|(bound, _)| *bound == name);
        let position = position.ok_or_else(|| format!("no such attribute(s): {name}"))?;
        let due = self
            .deferred_costs
            .iter_mut()
            .find(|(variable, _)| *variable == position)
            .map_or(0, |(_, cost)| std::mem::take(cost));
        self.charge(due)?;
        self.variables[position].1.clone()
    }

    fn step(
        &mut self,
        operand: &'a Expr,
        optional: bool,
        key: impl FnOnce(&mut Self) -> EvalResult<'a>,
    ) -> Result<AccessResult<'a>, EvalError> {
        let (owner, optional) = match self.follow(operand)? {
            AccessResult::Optional(None) | AccessResult::Plain(Value::Optional(None)) => {
                return Ok(AccessResult::Optional(None));
            }
            AccessResult::Optional(Some(owner)) => (owner, true),
            AccessResult::Plain(Value::Optional(Some(owner))) if self.server.has(TYPED_OPTIONALS) => {
                ((*owner).clone(), true)
            }
            AccessResult::Plain(Value::Optional(Some(owner))) => (without_schema(&owner), true),
            AccessResult::Plain(owner) => (owner, optional),
        };
        let key = key(self)?;
        spend(self.budget, 3 + key.text().map_or(0, str::len) / 4)?;
        let found = lookup(&owner, &key)?;
        self.charge(u64::from(found.is_some() || !optional))?;
        // Reading `format: byte` decodes it.
        spend(self.budget, found.iter().flat_map(Value::bytes).map(<[u8]>::len).sum())?;
        match found {
            _ if optional => Ok(AccessResult::Optional(found)),
            Some(value) => Ok(AccessResult::Plain(value)),
            None if owner.list().is_ok() => Err(EvalError::new(format!("index out of bounds: {key}"))),
            None => Err(EvalError::new(format!("no such key: {key}"))),
        }
    }
}

fn starts_with_choice(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Select(operand, ..) => starts_with_choice(operand),
        Kind::Call(call) => match call.overloads[0].run {
            Run::Choice => true,
            Run::Index { .. } => starts_with_choice(&call.args[0]),
            _ => false,
        },
        _ => false,
    }
}

/// When an older server selects from a value that is an optional, as in `oldSelf.?a`, it sees the bare JSON inside.
fn without_schema<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::List(list) => Value::List(list.without_schema()),
        Value::Map(map) => Value::Map(map.without_schema()),
        other => other.clone(),
    }
}

fn lookup<'a>(owner: &Value<'a>, key: &Value<'a>) -> Result<Option<Value<'a>>, EvalError> {
    match (owner, key.number()) {
        (Value::Map(map), _) => map.get(key),
        (Value::List(list), Ok(index)) if index.fract() == 0.0 => {
            if index < 0.0 {
                Ok(None)
            } else {
                list.get(index as usize).transpose()
            }
        }
        (Value::List(_), Ok(_)) => Err(EvalError::new(format!("unsupported index value {key} in list"))),
        (Value::List(_), Err(_)) => {
            Err(EvalError::new(format!("unsupported index type '{}' in list", key.type_name())))
        }
        _ => Ok(None),
    }
}
