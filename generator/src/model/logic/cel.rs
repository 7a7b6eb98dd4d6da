//! Reads a CEL rule as a formula, by evaluating it on an unknown object.
//!
//! What the reader does not understand becomes an opaque fact, and is never guessed.

use crdsmith_schemas::cel::syntax::{Call, Expr, Kind, Literal, Loop, Selection, Yield, tree};
use crdsmith_schemas::cel::unescape;
use crdsmith_schemas::{Rule, WorkCounter};
use serde_json::Number;

use super::cel_text::canonical_text;
use super::comparison::{Equality, add, at_most};
use super::fact::{Fact, FieldRef, Operand};
use super::formula::Formula;
use super::order::have_order;
use super::predicate::Predicate;
use super::symbolic::{ListItem, Sum, Symbolic};

/// A formula can grow exponentially with nesting. A rule that takes more than this is one opaque fact.
const MAX_STEPS_PER_BYTE: usize = 128;

/// Returns the condition under which an object passes `rule`.
pub(crate) fn read_rule(rule: &Rule) -> Formula<Fact> {
    let Some(expr) = tree(&rule.rule) else {
        return Formula::Atom(Fact::Opaque { text: rule.rule.as_str().into(), result: true });
    };
    let is_old_optional = rule.optional_old_self == Some(true);
    let is_true = read(&expr, is_old_optional);
    if expr.uses_old_self() && !is_old_optional {
        Formula::any([Formula::Atom(Fact::Creating), is_true])
    } else {
        is_true
    }
}

/// Returns the condition under which `expr` is true, in a rule without `optionalOldSelf`.
pub(crate) fn read_expression(expr: &Expr) -> Formula<Fact> {
    read(expr, false)
}

/// Returns the terms of a chain of `&&`, and nothing for any other expression.
pub(crate) fn conjuncts(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        Kind::Logic { decisive: false, terms } => terms,
        _ => &[],
    }
}

fn read(expr: &Expr, is_old_optional: bool) -> Formula<Fact> {
    let work = WorkCounter::new(MAX_STEPS_PER_BYTE * expr.span.len());
    match (RuleReader { is_old_optional, work: &work, variable: None }).predicate(expr) {
        Some(predicate) => predicate.when_true,
        None => Formula::Atom(Fact::Opaque { text: canonical_text(expr), result: true }),
    }
}

/// Its methods return `None` to give up on the enclosing macro, or else on the whole rule.
#[derive(Clone, Copy)]
struct RuleReader<'r, 'e> {
    is_old_optional: bool,
    work: &'r WorkCounter,
    /// The variable of the enclosing macro, and its value.
    variable: Option<(&'r str, &'r Symbolic<'e>)>,
}

impl<'e> RuleReader<'_, 'e> {
    fn predicate(self, expr: &'e Expr) -> Option<Predicate> {
        self.value(expr)?.into_predicate()
    }

    fn value(self, expr: &'e Expr) -> Option<Symbolic<'e>> {
        let value = match &expr.kind {
            Kind::Literal(Literal::Bool(value)) => Symbolic::Constant((*value).into()),
            Kind::Literal(Literal::Int(value)) => Symbolic::Constant((*value).into()),
            Kind::Literal(Literal::String(value)) => Symbolic::Constant(value.as_str().into()),
            Kind::Variable(name) => self.variable(expr, name)?,
            Kind::Select(operand, field, selection) => {
                let operand = self.value(operand)?;
                select(&operand, field, *selection).or_else(|| self.opaque(expr, &[operand]))?
            }
            Kind::Logic { decisive, terms } => {
                let terms = terms.iter().map(|term| self.predicate(term)).collect::<Option<_>>()?;
                Symbolic::Bool(if *decisive { Predicate::any(terms) } else { Predicate::all(terms) })
            }
            Kind::List(items) if items.iter().all(|item| !item.optional) => {
                let values: Vec<_> = items.iter().map(|item| self.value(&item.value)).collect::<Option<_>>()?;
                let succeeds = all_succeed(&values);
                let items = values.into_iter().map(|value| ListItem { is_kept: Formula::TRUE, value }).collect();
                Symbolic::List { items, succeeds }
            }
            Kind::Call(call) => self.call(expr, call)?,
            Kind::Loop(each) => {
                let range = self.value(&each.range)?;
                self.unroll(each, &range).or_else(|| self.opaque(expr, &[range]))?
            }
            Kind::Literal(_) | Kind::TypeName(_) | Kind::List(_) | Kind::Map(_) => self.opaque(expr, &[])?,
        };
        self.work.spend(value.size()).then_some(value)
    }

    /// Stands for an expression that is not understood, but is an error if one of `operands` is.
    ///
    /// Inside a macro the same text means something else for each item, so no one fact can stand for it.
    fn opaque(self, expr: &'e Expr, operands: &[Symbolic<'e>]) -> Option<Symbolic<'e>> {
        let needs = Formula::all(operands.iter().map(Symbolic::needs));
        self.variable.is_none().then_some(Symbolic::Opaque { expr, needs })
    }

    fn variable(self, expr: &'e Expr, name: &str) -> Option<Symbolic<'e>> {
        let root = |is_old| Symbolic::Field {
            field: FieldRef { is_old, ..FieldRef::default() },
            required: 0,
            is_optional: false,
        };
        match (self.variable, name) {
            (Some((bound, value)), _) if bound == name => Some(value.clone()),
            (_, "self") => Some(root(false)),
            (_, "oldSelf") if !self.is_old_optional => Some(root(true)),
            _ => self.opaque(expr, &[]),
        }
    }

    fn call(self, expr: &'e Expr, call: &'e Call) -> Option<Symbolic<'e>> {
        let name = call.name.as_str();
        match (name, &call.args[..]) {
            ("!", [operand]) => return Some(Symbolic::Bool(!self.predicate(operand)?)),
            ("?:", [condition, then, otherwise]) => {
                let branches = Box::new([self.value(then)?, self.value(otherwise)?]);
                return Some(Symbolic::IfElse(self.predicate(condition)?, branches));
            }
            ("orValue", [optional, fallback]) => return self.or_value(expr, optional, fallback),
            // These evaluate their second argument only for some optionals.
            ("or" | "[]" | "[?]", [first, _]) => return self.opaque(expr, &[self.value(first)?]),
            _ => {}
        }
        let arguments: Vec<_> = call.args.iter().map(|argument| self.value(argument)).collect::<Option<_>>()?;
        (self.apply(expr, name, &arguments).or_else(|| self.order(expr, call, &arguments)))
            .or_else(|| self.opaque(expr, &arguments))
    }

    /// Reads a `<`, `<=`, `>` or `>=` of values that are not understood; `None` for any other call.
    fn order(self, expr: &Expr, call: &'e Call, arguments: &[Symbolic<'e>]) -> Option<Symbolic<'e>> {
        let (left, right, is_negated) = match (call.name.as_str(), &call.args[..]) {
            ("<", [left, right]) | (">", [right, left]) => (left, right, false),
            (">=", [left, right]) | ("<=", [right, left]) => (left, right, true),
            _ => return None,
        };
        if self.variable.is_some() || !self.work.spend(expr.span.len()) {
            return None;
        }
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let succeeds = Formula::all(arguments.iter().map(Symbolic::needs).chain([have_order(&left, &right)]));
        let is_less = Formula::Atom(Fact::Less(left, right));
        Some(Symbolic::Bool(Predicate::guarded(succeeds, if is_negated { !is_less } else { is_less })))
    }

    fn operand(self, expr: &'e Expr) -> Option<Operand> {
        // Only a plain path is evaluated again, which takes no more steps than it has names.
        let field = |expr: &'e Expr| match Some(expr).filter(|expr| is_path(expr)).and_then(|path| self.value(path)) {
            Some(Symbolic::Field { field, is_optional: false, .. }) => Some(field),
            _ => None,
        };
        let known = match &expr.kind {
            Kind::Literal(Literal::Int(number)) => Some(Operand::Number((*number).into())),
            Kind::Literal(Literal::Uint(number)) => Some(Operand::Number((*number).into())),
            Kind::Literal(Literal::Double(number)) => Number::from_f64(*number).map(Operand::Number),
            Kind::Call(call) if call.name == "size" => field(call.args.first()?).map(Operand::Size),
            _ => field(expr).map(Operand::Field),
        };
        Some(known.unwrap_or_else(|| Operand::Expression(canonical_text(expr))))
    }

    /// Applies a function that evaluates all its arguments; `None` if the call is not understood.
    fn apply(self, expr: &Expr, name: &str, arguments: &[Symbolic<'e>]) -> Option<Symbolic<'e>> {
        let opaque_result = || {
            let is_usable = self.variable.is_none() && self.work.spend(expr.span.len());
            is_usable.then(|| Formula::Atom(Fact::Opaque { text: canonical_text(expr), result: name != "!=" }))
        };
        let equality = Equality { work: self.work, opaque_result: &opaque_result };
        let is_true = match (name, arguments) {
            ("==", [left, right]) => equality.equal(left, right)?,
            ("!=", [left, right]) => !equality.equal(left, right)?,
            ("in", [value, Symbolic::List { items, .. }]) => equality.contains(items, value)?,
            ("<=", [left, right]) | (">=", [right, left]) => at_most(left, right, self.work)?,
            (">", [left, right]) | ("<", [right, left]) => !at_most(left, right, self.work)?,
            ("hasValue", [Symbolic::Field { field, is_optional: true, .. }]) => field.is_set(),
            ("value", [Symbolic::Field { field, is_optional: true, .. }]) => {
                return Some(Symbolic::Field { field: field.clone(), required: field.path.len(), is_optional: false });
            }
            ("+", [left, right]) => {
                return Some(Symbolic::Sum { sum: add(left, right, self.work)?, succeeds: all_succeed(arguments) });
            }
            ("size", [Symbolic::List { items, succeeds }]) => {
                let ones = items.iter().map(|item| item.is_kept.clone()).collect();
                return Some(Symbolic::Sum { sum: Sum { offset: 0, ones }, succeeds: succeeds.clone() });
            }
            _ => return None,
        };
        Some(Symbolic::Bool(Predicate::guarded(all_succeed(arguments), is_true)))
    }

    fn or_value(self, expr: &'e Expr, optional: &'e Expr, fallback: &'e Expr) -> Option<Symbolic<'e>> {
        let optional = self.value(optional)?;
        let Symbolic::Field { field, is_optional: true, .. } = &optional else { return self.opaque(expr, &[optional]) };
        let mut otherwise = self.value(fallback)?;
        if !fallback.any(&|part| matches!(part.kind, Kind::Variable(_))) {
            otherwise = Symbolic::Fallback(canonical_text(fallback), Box::new(otherwise));
        }
        let value = Symbolic::Field { field: field.clone(), required: 0, is_optional: false };
        Some(Symbolic::IfElse(Predicate::guarded(optional.succeeds(), field.is_set()), Box::new([value, otherwise])))
    }

    /// Evaluates a macro for each item of a list that the rule spells out.
    fn unroll(self, each: &'e Loop, range: &Symbolic<'e>) -> Option<Symbolic<'e>> {
        let (Symbolic::List { items, succeeds }, [name], None) = (range, &each.variables[..], self.variable) else {
            return None;
        };
        // `results` has the body's value for each item, and `steps_succeed` says that no item gives an error.
        let (mut results, mut steps_succeed) = (Vec::new(), vec![succeeds.clone()]);
        for item in items {
            let reader = RuleReader { variable: Some((name, &item.value)), ..self };
            let filter = each.filter.as_ref().map_or(Some(Predicate::constant(true)), |test| reader.predicate(test))?;
            let value = reader.value(&each.body)?;
            let step_succeeds = match each.filter {
                Some(_) => filter.branch(value.succeeds(), Formula::TRUE),
                None => value.succeeds(),
            };
            steps_succeed.push(item.is_kept.clone().implies(step_succeeds));
            results.push(ListItem { is_kept: Formula::all([item.is_kept.clone(), filter.when_true]), value });
        }
        // An item that an earlier `filter` has dropped counts as `if_dropped`.
        let tests = |results: Vec<ListItem<'e>>, if_dropped: bool| {
            let test = |ListItem { is_kept, value }| match is_kept.is_trivial() {
                true => value.into_predicate(),
                false => Some(
                    Predicate::guarded(Formula::TRUE, is_kept)
                        .if_else(value.into_predicate()?, Predicate::constant(if_dropped)),
                ),
            };
            results.into_iter().map(test).collect::<Option<Vec<_>>>()
        };
        Some(Symbolic::Bool(match each.yields {
            Yield::List => return Some(Symbolic::List { items: results, succeeds: Formula::all(steps_succeed) }),
            Yield::All => Predicate::all(tests(results, true)?).only_if(succeeds.clone()),
            Yield::Exists => Predicate::any(tests(results, false)?).only_if(succeeds.clone()),
            Yield::ExistsOne => {
                let ones = tests(results, false)?.into_iter().map(|test| test.when_true).collect();
                Predicate::guarded(Formula::all(steps_succeed), Formula::Count(1..=1, ones))
            }
            Yield::MapValues | Yield::MapEntries | Yield::Sorted | Yield::Optional | Yield::FlatOptional => {
                return None;
            }
        }))
    }
}

/// Selects a field of a field; `None` for any other operand.
fn select<'e>(operand: &Symbolic<'e>, name: &str, selection: Selection) -> Option<Symbolic<'e>> {
    let Symbolic::Field { field, required, is_optional } = operand else { return None };
    let field = field.child(&unescape(name)?);
    Some(match selection {
        Selection::Presence => Symbolic::Bool(Predicate::guarded(operand.succeeds(), field.is_set())),
        Selection::Value if !is_optional => Symbolic::Field { required: field.path.len(), field, is_optional: false },
        // After one `.?`, the rest of the chain is optional too.
        Selection::Value | Selection::Optional => Symbolic::Field { field, required: *required, is_optional: true },
    })
}

fn is_path(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Select(operand, ..) => is_path(operand),
        kind => matches!(kind, Kind::Variable(_)),
    }
}

fn all_succeed(values: &[Symbolic<'_>]) -> Formula<Fact> {
    Formula::all(values.iter().map(Symbolic::succeeds))
}
