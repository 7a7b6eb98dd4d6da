//! The macros that bind variables. Their costs are those of the loops that the server expands them to.

use std::collections::BTreeMap;

use super::{Evaluator, actual_cost, decides};
use crate::cel::call_cost::LIST_COST;
use crate::cel::library;
use crate::cel::limits::spend;
use crate::cel::syntax::{Loop, Yield};
use crate::cel::value::{EvalError, EvalResult, Key, Value};

/// The values of the variables in one iteration: the item or key, or else the index or key and the value.
type Round<'a> = [EvalResult<'a>; 2];

impl<'a> Evaluator<'a, '_> {
    pub(super) fn each(&mut self, each: &'a Loop) -> EvalResult<'a> {
        let before = self.cost;
        let range = self.eval(&each.range)?;
        let outer = self.variables.len();
        self.variables.extend(each.variables.iter().map(|name| (name.as_str(), Ok(Value::Null))));
        let result = match each.yields {
            Yield::All => self.quantify(each, &range, false),
            Yield::Exists => self.quantify(each, &range, true),
            Yield::ExistsOne => self.exists_one(each, &range),
            Yield::List => self.collect_list(each, &range).map(Value::from),
            Yield::MapValues | Yield::MapEntries => self.collect_map(each, &range),
            Yield::Sorted => self.sort_by(each, &range),
            Yield::Optional | Yield::FlatOptional => self.map_optional(each, &range, self.cost - before),
        };
        self.variables.truncate(outer);
        self.charge(1)?;
        result
    }

    /// Binds the variables, and returns whether this iteration passes the filter.
    fn enter(&mut self, each: &'a Loop, round: Round<'a>) -> Result<bool, EvalError> {
        let first = self.variables.len() - each.variables.len();
        for ((_, variable), value) in self.variables[first..].iter_mut().zip(round) {
            *variable = value;
        }
        each.filter.as_ref().map_or(Ok(true), |filter| self.test(filter))
    }

    fn quantify(&mut self, each: &'a Loop, range: &Value<'a>, decisive: bool) -> EvalResult<'a> {
        let (mut undecided, mut is_decided) = (Ok(!decisive), false);
        for round in rounds(each, range)? {
            self.charge(2 + u64::from(decisive))?;
            if is_decided {
                break;
            }
            self.charge(1)?;
            self.enter(each, round)?;
            is_decided = decides(self.test(&each.body), decisive, &mut undecided)?;
        }
        if is_decided { Ok(decisive.into()) } else { undecided.map(Value::Bool) }
    }

    fn exists_one(&mut self, each: &'a Loop, range: &Value<'a>) -> EvalResult<'a> {
        let mut count = 0;
        for round in rounds(each, range)? {
            self.enter(each, round)?;
            if self.test(&each.body)? {
                count += 1;
                self.charge(2)?;
            }
        }
        self.charge(1).map(|()| (count == 1).into())
    }

    fn collect_list(&mut self, each: &'a Loop, range: &Value<'a>) -> Result<Vec<Value<'a>>, EvalError> {
        let mut items = Vec::new();
        for round in rounds(each, range)? {
            if self.enter(each, round)? {
                self.charge(2 + if each.body.constant { 0 } else { LIST_COST })?;
                items.push(self.eval(&each.body)?);
            }
        }
        Ok(items)
    }

    fn collect_map(&mut self, each: &'a Loop, range: &Value<'a>) -> EvalResult<'a> {
        let mut map = BTreeMap::new();
        for round in rounds(each, range)? {
            let key = round[0].clone()?;
            if !self.enter(each, round)? {
                continue;
            }
            let (body, keeps_key) = (self.eval(&each.body)?, each.yields == Yield::MapValues);
            self.charge(2 + u64::from(keeps_key))?;
            let entries: Vec<_> = if keeps_key { vec![(key, Ok(body))] } else { body.map()?.entries().collect() };
            spend(self.budget, 20 * entries.len())?;
            for (key, value) in entries {
                if map.insert(Key(key.clone()), value?).is_some() {
                    return Err(EvalError::new(format!("insert failed: key {key} already exists")));
                }
            }
        }
        Ok(map.into())
    }

    fn sort_by(&mut self, each: &'a Loop, range: &Value<'a>) -> EvalResult<'a> {
        let keys = self.collect_list(each, range)?;
        self.charge(2 + actual_cost::pairwise(&keys.clone().into()))?;
        library::sorted(range.list()?.to_vec()?, keys)
    }

    fn map_optional(&mut self, each: &'a Loop, range: &Value<'a>, range_cost: u64) -> EvalResult<'a> {
        let Some(inside) = range.optional()? else { return self.charge(1).map(|()| None.into()) };
        let wraps = each.yields == Yield::Optional;
        self.charge(wraps.into())?;
        self.enter(each, [Ok((**inside).clone()), Ok(Value::Null)])?;
        // If the variable is used, the server evaluates the receiver again to get at its value.
        self.deferred_costs.push((self.variables.len() - 1, range_cost + 1));
        let body = self.eval(&each.body);
        self.deferred_costs.pop();
        body.map(|value| if wraps { Some(value).into() } else { value })
    }
}

fn rounds<'r, 'a>(each: &Loop, range: &'r Value<'a>) -> Result<Box<dyn Iterator<Item = Round<'a>> + 'r>, EvalError> {
    Ok(match range {
        Value::List(list) if each.variables.len() == 1 => Box::new(list.iter().map(|item| [item, Ok(Value::Null)])),
        Value::List(list) => Box::new((0..).zip(list.iter()).map(|(index, item)| [Ok(Value::Int(index)), item])),
        Value::Map(map) => Box::new(map.entries().map(|(key, value)| [Ok(key), value])),
        other => return Err(EvalError::new(format!("got '{}', expected iterable type", other.type_name()))),
    })
}
