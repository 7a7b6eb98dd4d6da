//! Variables, selections, indexes and `?:`. The server runs a chain of them as one step, which shows in its cost.

use super::{Fault, Machine, Outcome, Value, spend};
use crate::cel::library::Run;
use crate::cel::syntax::{Expr, Kind, Selection};

/// How far a chain has come.
enum Reached<'a> {
    Plain(Value<'a>),
    /// After a `?`, where what is missing is no error.
    Optional(Option<Value<'a>>),
}

impl<'a> From<Reached<'a>> for Value<'a> {
    fn from(reached: Reached<'a>) -> Self {
        match reached {
            Reached::Plain(value) => value,
            Reached::Optional(value) => value.into(),
        }
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn access(&mut self, expr: &'a Expr) -> Outcome<'a> {
        let is_presence = matches!(expr.kind, Kind::Select(_, _, Selection::Presence));
        self.charge(u64::from(!is_presence && !starts_with_choice(expr)))?;
        self.follow(expr).map(Value::from)
    }

    fn follow(&mut self, expr: &'a Expr) -> Result<Reached<'a>, Fault> {
        match &expr.kind {
            Kind::Variable(name) => self.variable(name).map(Reached::Plain),
            Kind::Select(operand, field, Selection::Presence) => {
                let found = self.step(operand, true, |_| Ok(field.as_str().into()))?;
                let is_present = matches!(found, Reached::Optional(Some(_)));
                self.charge(u64::from(!is_present)).map(|()| Reached::Plain(is_present.into()))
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
                    self.step(&call.args[0], optional, |machine| machine.follow(&call.args[1]).map(Value::from))
                }
                _ => self.eval(expr).map(Reached::Plain),
            },
            _ => self.eval(expr).map(Reached::Plain),
        }
    }

    fn variable(&mut self, name: &str) -> Outcome<'a> {
        let place = self.variables.iter().rposition(|(bound, _)| *bound == name);
        let place = place.ok_or_else(|| format!("no such attribute(s): {name}"))?;
        let due = self.unpaid.iter_mut().find(|(owed, _)| *owed == place).map_or(0, |(_, cost)| std::mem::take(cost));
        self.charge(due)?;
        self.variables[place].1.clone()
    }

    fn step(
        &mut self,
        operand: &'a Expr,
        optional: bool,
        key: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Result<Reached<'a>, Fault> {
        let (owner, optional) = match self.follow(operand)? {
            Reached::Optional(None) | Reached::Plain(Value::Optional(None)) => return Ok(Reached::Optional(None)),
            Reached::Optional(Some(owner)) => (owner, true),
            Reached::Plain(Value::Optional(Some(owner))) => (without_schema(&owner), true),
            Reached::Plain(owner) => (owner, optional),
        };
        let key = key(self)?;
        spend(self.budget, 3 + key.text().map_or(0, str::len) / 4)?;
        let found = lookup(&owner, &key)?;
        self.charge(u64::from(found.is_some() || !optional))?;
        // Reading `format: byte` decodes it.
        spend(self.budget, found.iter().flat_map(Value::bytes).map(<[u8]>::len).sum())?;
        match found {
            _ if optional => Ok(Reached::Optional(found)),
            Some(value) => Ok(Reached::Plain(value)),
            None if owner.list().is_ok() => Err(Fault::new(format!("index out of bounds: {key}"))),
            None => Err(Fault::new(format!("no such key: {key}"))),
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

/// When the server selects from a value that is an optional, as in `oldSelf.?a`, it sees the bare JSON inside.
fn without_schema<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::List(list) => Value::List(list.without_schema()),
        Value::Map(map) => Value::Map(map.without_schema()),
        other => other.clone(),
    }
}

fn lookup<'a>(owner: &Value<'a>, key: &Value<'a>) -> Result<Option<Value<'a>>, Fault> {
    match (owner, key.number()) {
        (Value::Map(map), _) => map.get(key),
        (Value::List(list), Ok(index)) if index.fract() == 0.0 => {
            if index < 0.0 {
                Ok(None)
            } else {
                list.get(index as usize).transpose()
            }
        }
        (Value::List(_), Ok(_)) => Err(Fault::new(format!("unsupported index value {key} in list"))),
        (Value::List(_), Err(_)) => Err(Fault::new(format!("unsupported index type '{}' in list", key.type_name()))),
        _ => Ok(None),
    }
}
