//! From a rule's syntax tree to its logic.

use crdsmith_schemas::Rule;
use crdsmith_schemas::cel::syntax::{Call, Element, Expr, Kind, Literal, Selection, Yield, tree};
use crdsmith_schemas::cel::unescape;
use serde_json::Value;

use super::logic::{Demand, Fact, Logic, Selector, has};

/// What an object must fulfil to pass `rule`.
pub fn of_rule(rule: &Rule) -> Demand {
    let Some(expr) = tree(&rule.rule) else { return Logic::Atom(Fact::Other(rule.rule.clone())) };
    let reads_old = expr.any(&|node| matches!(&node.kind, Kind::Variable(name) if name == "oldSelf"));
    let is_skipped_on_create = reads_old && rule.optional_old_self != Some(true);
    let demand = Reader { is_old_optional: reads_old && !is_skipped_on_create }.logic(&expr);
    if is_skipped_on_create { Logic::any([Logic::Atom(Fact::Creating), demand]) } else { demand }
}

struct Reader {
    is_old_optional: bool,
}

/// A `?:` has its test twice, so one whose test is large is left unread.
const MAX_ATOMS_TO_DOUBLE: usize = 256;

impl Reader {
    fn logic(&self, expr: &Expr) -> Demand {
        self.understood(expr).unwrap_or_else(|| other(expr))
    }

    fn understood(&self, expr: &Expr) -> Option<Demand> {
        match &expr.kind {
            Kind::Literal(Literal::Bool(holds)) => Some(Logic::constant(*holds)),
            Kind::Logic { decisive: true, terms } => Some(Logic::any(terms.iter().map(|term| self.logic(term)))),
            Kind::Logic { decisive: false, terms } => Some(Logic::all(terms.iter().map(|term| self.logic(term)))),
            Kind::Select(operand, _, Selection::Presence) => {
                Some(self.unless_absent(operand, has(self.selector(expr)?), expr))
            }
            Kind::Loop(each) if each.yields == Yield::ExistsOne => Some(Logic::Count(1..=1, self.flags(expr)?)),
            Kind::Call(call) => self.call(call, expr),
            _ => None,
        }
    }

    fn call(&self, call: &Call, whole: &Expr) -> Option<Demand> {
        let small = |demand: Demand| (demand.atoms().len() <= MAX_ATOMS_TO_DOUBLE).then_some(demand);
        match (call.name.as_str(), &call.args[..]) {
            ("!", [operand]) => Some(!self.logic(operand)),
            ("?:", [test, then, otherwise]) => {
                Some(Logic::choice(small(self.logic(test))?, self.logic(then), self.logic(otherwise)))
            }
            ("hasValue", [operand]) => Some(has(self.selector(operand)?)),
            ("in", [operand, Expr { kind: Kind::List(items), .. }]) => {
                let selector = self.selector(operand)?;
                let equals = |item: &Element| Some(Logic::Atom(Fact::Equals(selector.clone(), json(&item.value)?)));
                Some(self.unless_absent(
                    operand,
                    Logic::any(items.iter().map(equals).collect::<Option<Vec<_>>>()?),
                    whole,
                ))
            }
            (name @ ("==" | "!=" | "<" | "<=" | ">" | ">="), [left, right]) => {
                if let (Some(flags), Some(Literal::Int(limit))) = (self.tally(left), right.literal()) {
                    return count(name, flags, usize::try_from(*limit).ok()?);
                }
                let signed = |demand: Demand| if name == "==" { demand } else { !demand };
                if !["==", "!="].contains(&name) {
                    None
                } else if let Some((selector, value)) = self.selector(left).zip(json(right)) {
                    Some(self.unless_absent(left, signed(Logic::Atom(Fact::Equals(selector, value))), whole))
                } else if let Some((first, second)) = self.understood(left).zip(self.understood(right)) {
                    Some(signed(!Logic::Count(1..=1, vec![first, second])))
                } else {
                    let (left, right) = (sole_item(left), sole_item(right));
                    let (one, other) = (self.selector(left)?, self.selector(right)?);
                    let unchanged = (one.steps == other.steps && one.is_old != other.is_old).then_some(one.steps)?;
                    let demand = signed(Logic::Atom(Fact::Unchanged(unchanged)));
                    Some(self.unless_absent(left, self.unless_absent(right, demand, whole), whole))
                }
            }
            _ => None,
        }
    }

    /// Reading an absent field is an error, of which nothing is known.
    fn unless_absent(&self, operand: &Expr, demand: Demand, whole: &Expr) -> Demand {
        let is_optional = operand.any(&|node| matches!(node.kind, Kind::Select(_, _, Selection::Optional)));
        match self.selector(operand).filter(|selector| !is_optional && !selector.steps.is_empty()) {
            Some(selector) => Logic::choice(has(selector), demand, other(whole)),
            None => demand,
        }
    }

    /// The field that `expr` selects, or tests for.
    fn selector(&self, expr: &Expr) -> Option<Selector> {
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

    /// The conditions that `(a ? 1 : 0) + (b ? 1 : 0)` or `[a, b].filter(x, x).size()` counts.
    fn tally(&self, expr: &Expr) -> Option<Vec<Demand>> {
        let Kind::Call(call) = &expr.kind else { return None };
        match (call.name.as_str(), &call.args[..]) {
            ("+", [left, right]) => Some([self.tally(left)?, self.tally(right)?].concat()),
            ("?:", [test, one, zero]) if (json(one)?, json(zero)?) == (1.into(), 0.into()) => {
                Some(vec![self.logic(test)])
            }
            ("size", [list @ Expr { kind: Kind::Loop(each), .. }]) if each.filter.is_some() => self.flags(list),
            _ => None,
        }
    }

    /// The items of a list of conditions, where a macro tests each for being true.
    fn flags(&self, expr: &Expr) -> Option<Vec<Demand>> {
        let Kind::Loop(each) = &expr.kind else { return None };
        let (Kind::List(items), [variable]) = (&each.range.kind, &each.variables[..]) else { return None };
        let test = text(each.filter.as_ref().unwrap_or(&each.body));
        let is_plain = [variable.clone(), format!("==({variable},Bool(true))")].contains(&test);
        is_plain.then(|| items.iter().map(|item| self.logic(&item.value)).collect())
    }
}

fn count(operator: &str, flags: Vec<Demand>, limit: usize) -> Option<Demand> {
    Some(match operator {
        "==" => Logic::Count(limit..=limit, flags),
        "!=" => !Logic::Count(limit..=limit, flags),
        "<=" => Logic::Count(0..=limit, flags),
        ">" => !Logic::Count(0..=limit, flags),
        ">=" => Logic::Count(limit..=usize::MAX, flags),
        "<" => !Logic::Count(limit..=usize::MAX, flags),
        _ => return None,
    })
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

fn other(expr: &Expr) -> Demand {
    Logic::Atom(Fact::Other(text(expr)))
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
