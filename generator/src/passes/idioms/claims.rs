//! Rules that only ask which fields are set and which have changed.
//!
//! Such a rule has few cases, so what it means can be found by trying them all, however it is spelt.

use std::collections::BTreeSet;

use crdsmith_schemas::cel::syntax::{Call, Expr, Kind, Literal, Loop, Selection, Yield};
use serde_json::Value;

/// Fields from `self` or `oldSelf` down, as CEL spells them.
pub type Path<'a> = Vec<&'a str>;

/// A rule, or one of the terms that `&&` joins in it.
#[derive(Clone, Copy)]
pub struct Claim<'a>(pub &'a Expr);

impl<'a> Claim<'a> {
    /// Its terms, if it is a run of `&&`. Each must hold.
    pub fn terms(self) -> Vec<Self> {
        match &self.0.kind {
            Kind::Logic { decisive: false, terms } => terms.iter().map(Claim).collect(),
            _ => Vec::new(),
        }
    }

    /// The fields that it names. A bare `self` is the empty path.
    pub fn paths(self) -> BTreeSet<Path<'a>> {
        match path(self.0) {
            Some(path) => BTreeSet::from([path]),
            None => self.0.children().into_iter().flat_map(|child| Claim(child).paths()).collect(),
        }
    }

    /// The nodes in its syntax tree.
    pub fn size(self) -> usize {
        1 + self.0.children().into_iter().map(|child| Claim(child).size()).sum::<usize>()
    }

    /// Whether the server lets `new` follow `old`. `None` if that depends on what a field holds.
    pub fn allows(self, old: &Value, new: &Value) -> Option<bool> {
        match (Case { old, new, bound: None }).test(self.0) {
            Ok(holds) => Some(holds),
            Err(Stop::NoSuchField) => Some(false),
            Err(Stop::Unknown) => None,
        }
    }
}

fn path(expr: &Expr) -> Option<Path<'_>> {
    match &expr.kind {
        Kind::Variable(name) if name == "self" || name == "oldSelf" => Some(Vec::new()),
        Kind::Select(operand, field, _) => Some([path(operand)?, vec![field]].concat()),
        _ => None,
    }
}

#[derive(Clone)]
enum Outcome<'a> {
    Bool(bool),
    Int(i64),
    List(Vec<Outcome<'a>>),
    /// A field's value, which can only be compared with that of the same field. `None` is an empty optional.
    Field(Path<'a>, Option<&'a Value>),
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Stop {
    /// The server fails here, which refuses the object.
    NoSuchField,
    Unknown,
}

struct Case<'a> {
    old: &'a Value,
    new: &'a Value,
    /// The variable of the innermost loop.
    bound: Option<(&'a str, Outcome<'a>)>,
}

impl<'a> Case<'a> {
    fn test(&self, expr: &'a Expr) -> Result<bool, Stop> {
        if let Outcome::Bool(holds) = self.evaluate(expr)? { Ok(holds) } else { Err(Stop::Unknown) }
    }

    fn evaluate(&self, expr: &'a Expr) -> Result<Outcome<'a>, Stop> {
        match &expr.kind {
            Kind::Literal(Literal::Bool(value)) => Ok(Outcome::Bool(*value)),
            Kind::Literal(Literal::Int(value)) => Ok(Outcome::Int(*value)),
            Kind::Variable(name) => match (&self.bound, name.as_str()) {
                (Some((variable, value)), _) if variable == name => Ok(value.clone()),
                (_, "self") => Ok(Outcome::Field(Vec::new(), Some(self.new))),
                (_, "oldSelf") => Ok(Outcome::Field(Vec::new(), Some(self.old))),
                _ => Err(Stop::Unknown),
            },
            Kind::Select(operand, field, selection) => self.select(operand, field, *selection),
            Kind::Logic { decisive, terms } => {
                let outcomes: Vec<_> = terms.iter().map(|term| self.test(term)).collect();
                match outcomes.iter().filter_map(|outcome| outcome.err()).max() {
                    _ if outcomes.contains(&Ok(*decisive)) => Ok(Outcome::Bool(*decisive)),
                    Some(stop) => Err(stop),
                    None => Ok(Outcome::Bool(!decisive)),
                }
            }
            Kind::List(items) if items.iter().all(|item| !item.optional) => {
                items.iter().map(|item| self.evaluate(&item.value)).collect::<Result<_, _>>().map(Outcome::List)
            }
            Kind::Call(call) => self.call(call),
            Kind::Loop(each) => self.repeat(each),
            _ => Err(Stop::Unknown),
        }
    }

    fn select(&self, operand: &'a Expr, field: &'a str, selection: Selection) -> Result<Outcome<'a>, Stop> {
        let Outcome::Field(mut path, parent) = self.evaluate(operand)? else { return Err(Stop::Unknown) };
        let value = parent.and_then(|parent| parent.get(field));
        // After one `.?`, the rest of the chain is optional too.
        let is_optional = selection == Selection::Optional
            || operand.any(&|expr| matches!(expr.kind, Kind::Select(_, _, Selection::Optional)));
        path.push(field);
        match selection {
            Selection::Presence => Ok(Outcome::Bool(value.is_some())),
            _ if value.is_some() || is_optional => Ok(Outcome::Field(path, value)),
            _ => Err(Stop::NoSuchField),
        }
    }

    fn call(&self, call: &'a Call) -> Result<Outcome<'a>, Stop> {
        use Outcome::{Bool, Field, Int, List};
        match (call.name.as_str(), &call.args[..]) {
            ("?:", [condition, then, otherwise]) => {
                return self.evaluate(if self.test(condition)? { then } else { otherwise });
            }
            // The stand-in for an absent value is taken to be one that the field never has.
            ("orValue", [optional, stand_in]) if Claim(stand_in).paths().is_empty() => return self.evaluate(optional),
            _ => {}
        }
        let arguments: Vec<_> = call.args.iter().map(|it| self.evaluate(it)).collect::<Result<_, _>>()?;
        Ok(match (call.name.as_str(), &arguments[..]) {
            ("==", [left, right]) => Bool(equal(left, right)?),
            ("!=", [left, right]) => Bool(!equal(left, right)?),
            ("!", [Bool(value)]) => Bool(!value),
            ("+", [Int(left), Int(right)]) => Int(left.saturating_add(*right)),
            ("<", [Int(left), Int(right)]) | (">", [Int(right), Int(left)]) => Bool(left < right),
            ("<=", [Int(left), Int(right)]) | (">=", [Int(right), Int(left)]) => Bool(left <= right),
            ("size", [List(items)]) => Int(items.len() as i64),
            ("hasValue", [Field(_, value)]) => Bool(value.is_some()),
            ("value", [Field(_, None)]) => return Err(Stop::NoSuchField),
            ("value", [field @ Field(..)]) => field.clone(),
            _ => return Err(Stop::Unknown),
        })
    }

    fn repeat(&self, each: &'a Loop) -> Result<Outcome<'a>, Stop> {
        // A loop inside a loop is no idiom, and could take long.
        let (Outcome::List(items), [variable], None) = (self.evaluate(&each.range)?, &each.variables[..], &self.bound)
        else {
            return Err(Stop::Unknown);
        };
        let mut results = Vec::new();
        for item in items {
            let case = Case { bound: Some((variable, item)), ..*self };
            if each.filter.as_ref().map_or(Ok(true), |filter| case.test(filter))? {
                results.push(case.evaluate(&each.body)?);
            }
        }
        let truths =
            || results.iter().try_fold(0, |count, it| Ok(count + usize::from(equal(it, &Outcome::Bool(true))?)));
        Ok(Outcome::Bool(match each.yields {
            Yield::List => return Ok(Outcome::List(results)),
            Yield::All => truths()? == results.len(),
            Yield::Exists => truths()? > 0,
            Yield::ExistsOne => truths()? == 1,
            _ => return Err(Stop::Unknown),
        }))
    }
}

fn equal(left: &Outcome, right: &Outcome) -> Result<bool, Stop> {
    match (left, right) {
        (Outcome::Bool(left), Outcome::Bool(right)) => Ok(left == right),
        (Outcome::Int(left), Outcome::Int(right)) => Ok(left == right),
        (Outcome::Field(path, left), Outcome::Field(same, right)) if path == same => Ok(left == right),
        (Outcome::List(left), Outcome::List(right)) if left.len() == right.len() => {
            left.iter().zip(right).try_fold(true, |so_far, (left, right)| Ok(equal(left, right)? && so_far))
        }
        _ => Err(Stop::Unknown),
    }
}
