//! From a rule's syntax tree to its logic.

use std::ops::RangeInclusive;

use crdsmith_schemas::Rule;
use crdsmith_schemas::cel::syntax::{Call, Expr, Kind, Literal, Selection, Yield, tree};
use crdsmith_schemas::cel::unescape;
use serde_json::Value;

use super::logic::{Demand, Fact, Logic, Selector, has};

/// A test inside a test is read twice, so those that are nested deeper than this are left unread.
const MAX_NESTED_TESTS: u8 = 4;

/// What an object must fulfil to pass `rule`.
pub fn of_rule(rule: &Rule) -> Demand {
    let Some(expr) = tree(&rule.rule) else { return Logic::Atom(Fact::Other(rule.rule.clone())) };
    let is_old_optional = rule.optional_old_self == Some(true);
    let demand = Reader { is_old_optional, nested_tests: 0 }.gives(&expr, true);
    if expr.uses_old_self() && !is_old_optional { Logic::any([Logic::Atom(Fact::Creating), demand]) } else { demand }
}

#[derive(Clone, Copy)]
struct Reader {
    is_old_optional: bool,
    nested_tests: u8,
}

impl Reader {
    /// When `expr` comes out as `result`. Not true is not always false: reading an absent field is an error.
    fn gives(self, expr: &Expr, result: bool) -> Demand {
        self.understood(expr, result).unwrap_or_else(|| Logic::Atom(Fact::Other(format!("{result} {}", text(expr)))))
    }

    fn understood(self, expr: &Expr, result: bool) -> Option<Demand> {
        match &expr.kind {
            Kind::Literal(Literal::Bool(value)) => Some(Logic::constant(*value == result)),
            Kind::Logic { decisive, terms } => {
                let terms = terms.iter().map(|term| self.gives(term, result));
                Some(if *decisive == result { Logic::any(terms) } else { Logic::all(terms) })
            }
            Kind::Select(_, _, Selection::Presence) => Some(self.reading(&[expr], has(self.selector(expr)?), result)),
            Kind::Loop(each) if each.yields == Yield::ExistsOne => self.counting(&flags(expr)?, 1..=1, result),
            Kind::Call(call) => self.call(call, result),
            _ => None,
        }
    }

    fn call(self, call: &Call, result: bool) -> Option<Demand> {
        let name = call.name.as_str();
        if let [left, right] = &call.args[..]
            && let Some((tests, limit)) = tally(left).zip(json(right))
        {
            let limit = usize::try_from(limit.as_u64()?).ok()?;
            let range = match name {
                "==" | "!=" => limit..=limit,
                "<=" | ">" => 0..=limit,
                ">=" | "<" => limit..=usize::MAX,
                _ => return None,
            };
            return self.counting(&tests, range, result == ["==", "<=", ">="].contains(&name));
        }
        match (name, &call.args[..]) {
            ("!", [operand]) => Some(self.gives(operand, !result)),
            ("?:", [test, then, otherwise]) => {
                let tester = self.for_tests()?;
                let branch = |taken, branch| Logic::all([tester.gives(test, taken), self.gives(branch, result)]);
                Some(Logic::any([branch(true, then), branch(false, otherwise)]))
            }
            ("hasValue", [operand]) => Some(self.reading(&[operand], has(self.selector(operand)?), result)),
            ("in", [operand, Expr { kind: Kind::List(items), .. }]) => {
                self.one_of(operand, items.iter().map(|item| &item.value), result)
            }
            ("==" | "!=", [left, right]) => self.equality(left, right, result == (name == "==")),
            _ => None,
        }
    }

    fn equality(self, left: &Expr, right: &Expr, result: bool) -> Option<Demand> {
        if let Some(demand) = self.one_of(left, [right], result).or_else(|| self.one_of(right, [left], result)) {
            return Some(demand);
        }
        let (one, other) = (sole_item(left), sole_item(right));
        match self.selector(one).zip(self.selector(other)).filter(|_| !is_test(one)) {
            Some((new, old)) if new.steps == old.steps && new.is_old != old.is_old => {
                let both = Logic::all([has(new.clone()), Logic::Atom(Fact::Unchanged(new.steps.clone()))]);
                Some(self.reading(&[one, other], Logic::choice(has(old), both, !has(new)), result))
            }
            _ if is_test(left) || is_test(right) => self.counting(&[left, right], 1..=1, !result),
            _ => None,
        }
    }

    fn one_of<'e>(self, operand: &Expr, constants: impl IntoIterator<Item = &'e Expr>, result: bool) -> Option<Demand> {
        let selector = self.selector(operand)?;
        let equals = |constant| Some(Logic::Atom(Fact::Equals(selector.clone(), json(constant)?)));
        let any = Logic::any(constants.into_iter().map(equals).collect::<Option<Vec<_>>>()?);
        Some(self.reading(&[operand], any, result))
    }

    /// Whether the number of true `tests` is in `range`, none of them being an error.
    fn counting(self, tests: &[&Expr], range: RangeInclusive<usize>, result: bool) -> Option<Demand> {
        let tester = self.for_tests()?;
        let count = Logic::Count(range, tests.iter().map(|test| tester.gives(test, true)).collect());
        let sound = tests.iter().map(|test| Logic::any([tester.gives(test, true), tester.gives(test, false)]));
        Some(Logic::all([if result { count } else { !count }].into_iter().chain(sound)))
    }

    fn for_tests(self) -> Option<Self> {
        (self.nested_tests < MAX_NESTED_TESTS).then_some(Self { nested_tests: self.nested_tests + 1, ..self })
    }

    /// Whether `demand` holds, where the fields that `operands` read without `?` or `has` are there.
    fn reading(self, operands: &[&Expr], demand: Demand, result: bool) -> Demand {
        let needed = operands.iter().filter_map(|operand| self.selector(plain_part(operand))).map(has);
        Logic::all(needed.chain([if result { demand } else { !demand }]))
    }

    /// The field that `expr` selects, or tests for.
    fn selector(self, expr: &Expr) -> Option<Selector> {
        match &expr.kind {
            Kind::Variable(name) if name == "self" => Some(Selector::default()),
            Kind::Variable(name) if name == "oldSelf" && !self.is_old_optional => {
                Some(Selector { is_old: true, steps: Vec::new() })
            }
            Kind::Select(operand, field, _) if !matches!(operand.kind, Kind::Select(_, _, Selection::Presence)) => {
                let mut selector = self.selector(operand)?;
                selector.steps.push(unescape(field)?.into_owned());
                Some(selector)
            }
            _ => None,
        }
    }
}

/// `self.a` of `self.a.?b.c` and of `has(self.a.b)`.
fn plain_part(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::Select(operand, ..) if expr.dotted_name().is_none() => plain_part(operand),
        _ => expr,
    }
}

/// Whether its form shows it to be a condition.
fn is_test(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Logic { .. } | Kind::Select(_, _, Selection::Presence) => true,
        Kind::Call(call) => ["!", "==", "!=", "in", "hasValue"].contains(&call.name.as_str()),
        _ => false,
    }
}

/// The conditions that `(a ? 1 : 0) + (b ? 1 : 0)` or `[a, b].filter(x, x).size()` counts.
fn tally(expr: &Expr) -> Option<Vec<&Expr>> {
    let Kind::Call(call) = &expr.kind else { return None };
    match (call.name.as_str(), &call.args[..]) {
        ("+", [left, right]) => Some([tally(left)?, tally(right)?].concat()),
        ("?:", [test, one, zero]) if (json(one)?, json(zero)?) == (1.into(), 0.into()) => Some(vec![test]),
        ("size", [list @ Expr { kind: Kind::Loop(each), .. }]) if each.filter.is_some() => flags(list),
        _ => None,
    }
}

/// The items of a list of conditions, where a macro tests each for being true.
fn flags(expr: &Expr) -> Option<Vec<&Expr>> {
    let Kind::Loop(each) = &expr.kind else { return None };
    let (Kind::List(items), [variable]) = (&each.range.kind, &each.variables[..]) else { return None };
    let test = text(each.filter.as_ref().unwrap_or(&each.body));
    let is_plain = [variable.clone(), format!("==({variable},Bool(true))")].contains(&test);
    is_plain.then(|| items.iter().map(|item| &item.value).collect())
}

/// `[a] == [b]` says `a == b`, at a cost that the server can estimate.
fn sole_item(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::List(items) if items.len() == 1 => &items[0].value,
        _ => expr,
    }
}

fn json(expr: &Expr) -> Option<Value> {
    match expr.literal()? {
        Literal::Int(number) => Some((*number).into()),
        Literal::String(text) => Some(text.as_str().into()),
        _ => None,
    }
}

/// The same for two expressions just if they have the same tree.
fn text(expr: &Expr) -> String {
    let optionals = |flags: Vec<bool>| format!("{flags:?}");
    let head = match &expr.kind {
        Kind::Literal(literal) => return format!("{literal:?}"),
        Kind::Variable(name) => return name.clone(),
        Kind::TypeName(name) => return (*name).to_owned(),
        Kind::Select(_, field, selection) => format!("{selection:?}.{}", unescape(field).unwrap_or(field.into())),
        Kind::Call(call) => call.name.clone(),
        Kind::Logic { decisive, .. } => if *decisive { "||" } else { "&&" }.to_owned(),
        Kind::List(items) => format!("List{}", optionals(items.iter().map(|item| item.optional).collect())),
        Kind::Map(entries) => format!("Map{}", optionals(entries.iter().map(|(_, entry)| entry.optional).collect())),
        Kind::Loop(each) => format!("{:?}{:?}", each.yields, each.variables),
    };
    format!("{head}({})", expr.children().into_iter().map(text).collect::<Vec<_>>().join(","))
}
