//! Would the server accept the rules of a schema?

use super::checker::{self, Scope};
use super::cost::{self, MAX_RULE_COST, MAX_SCHEMA_COST, Place, Subject};
use super::problem::{Problem, excerpt};
use super::rule_fields;
use super::set_comparison;
use super::shape::Shape;
use super::syntax::Expr;
use super::types::Type;
use crate::budget::Budget;
use crate::path::child;
use crate::{Finding, ListType, Origin, Release, Rule, Schema};

/// How many of the dearest expressions are named when their sum is too high.
const NAMED_IN_TOTAL: usize = 4;

/// What the server says of the rules in one version's schema: their fields, types and estimated cost.
pub fn check(root: &Schema, release: Release) -> Vec<Finding> {
    Budget::run("these rules", root.origin, |budget| check_within(root, release, budget))
}

pub(crate) fn check_within(root: &Schema, release: Release, budget: &Budget) -> Vec<Finding> {
    let mut walk = Walk { release, budget, enclosing: Vec::new(), priced: Vec::new(), findings: Vec::new() };
    walk.node(root, Place { shape: Shape::new(root, true), path: String::new() }, false);
    let total = walk.total();
    walk.findings.extend(budget.admit(total));
    walk.findings
}

struct Walk<'s> {
    release: Release,
    budget: &'s Budget,
    /// The lists and maps around the current node.
    enclosing: Vec<Place<'s>>,
    /// The expressions that are within their own limit.
    priced: Vec<Priced<'s>>,
    findings: Vec<Finding>,
}

/// The fields of a rule that hold CEL.
#[derive(Clone, Copy)]
enum Field {
    Rule,
    MessageExpression,
}

struct Priced<'s> {
    cost: u64,
    source: &'s str,
    path: String,
    origin: Origin,
}

impl<'s> Walk<'s> {
    /// Below a rule the server derives shapes from the parent's, so the implied fields of a resource stay in force.
    fn node(&mut self, schema: &'s Schema, place: Place<'s>, is_below_rule: bool) {
        for rule in &schema.rules {
            let findings = self.rule(rule, schema, &place);
            self.findings.extend(self.budget.admit(findings.into_iter().map(|finding| finding.at(&place.path))));
        }
        let is_below_rule = is_below_rule || !schema.rules.is_empty();
        let repeats = schema.items.is_some() || schema.additional_properties.is_some();
        self.enclosing.extend(repeats.then(|| place.clone()));
        for (name, property) in schema.properties.iter().filter(|(_, property)| property.has_rules()) {
            let shape = place.shape.property(name).filter(|_| is_below_rule).unwrap_or(Shape::new(property, false));
            self.node(property, Place { shape, path: child(&place.path, name) }, is_below_rule);
        }
        for elements in schema.items.as_deref().into_iter().chain(schema.map_values()) {
            let path = child(&place.path, "[*]");
            self.node(elements, Place { shape: Shape::new(elements, false), path }, is_below_rule);
        }
        self.enclosing.pop_if(|_| repeats);
    }

    fn rule(&mut self, rule: &'s Rule, schema: &Schema, place: &Place<'s>) -> Vec<Finding> {
        let origin = rule.origin.or(schema.origin);
        let mut findings = rule_fields::check(rule, schema, origin, self.budget);
        if !place.shape.is_visible() {
            let message = "a rule cannot be on a node that has no `type`, or whose elements have none";
            findings
                .push(Finding::error("cel-untyped-node", origin, message).help("add `type: object`, or move the rule"));
            return findings;
        }
        findings.extend(self.expression(Field::Rule, &rule.rule, rule, place, origin));
        let message = rule.message_expression.as_deref().unwrap_or_default();
        findings.extend(self.expression(Field::MessageExpression, message, rule, place, origin));
        findings
    }

    /// Compiles and prices the text of one field of `rule`. A blank one is for `rule_fields` to judge.
    fn expression(
        &mut self,
        field: Field,
        source: &'s str,
        rule: &Rule,
        place: &Place<'s>,
        origin: Origin,
    ) -> Vec<Finding> {
        if source.trim().is_empty() {
            return Vec::new();
        }
        // A message's cost counts once, however many values the rule runs on.
        let (keyword, ty, enclosing) = match field {
            Field::Rule => ("rule", Type::Bool, &self.enclosing[..]),
            Field::MessageExpression => ("messageExpression", Type::String, &[][..]),
        };
        let report = |problem: &Problem| problem.finding(keyword, source, origin);
        let (shape, budget) = (place.shape, self.budget);
        let scope =
            Scope { shape, optional_old_self: rule.optional_old_self == Some(true), release: self.release, budget };
        let expr = match checker::compile(source, scope, &ty) {
            Ok(expr) => expr,
            Err(problems) => return problems.iter().map(report).collect(),
        };
        let mut findings = Vec::new();
        let subject = Subject { expr: &expr, place, enclosing, budget };
        match subject.cost() {
            cost @ ..=MAX_RULE_COST => self.priced.push(Priced { cost, source, path: place.path.clone(), origin }),
            cost => findings.push(over_budget(keyword, source, cost, origin).help(cost::advise(subject, source))),
        }
        findings.extend(set_comparison::check(&expr, shape, budget).iter().map(report));
        if let Field::Rule = field {
            findings.extend(self.old_self(rule, &expr, origin));
        }
        findings
    }

    fn old_self(&self, rule: &Rule, expr: &Expr, origin: Origin) -> Option<Finding> {
        if !expr.uses_old_self() {
            let message = "`optionalOldSelf` is set on a rule that does not use `oldSelf`";
            return rule
                .optional_old_self
                .map(|_| Finding::error("cel-optional-old-self", origin, message).help("remove it"));
        }
        let has_no_keys = |schema: &Schema| schema.items.is_some() && schema.list_type != Some(ListType::Map);
        let list = &self.enclosing.iter().find(|outer| has_no_keys(outer.shape.schema))?.path;
        let message =
            format!("`oldSelf` cannot be used inside the list `{list}`, as nothing says which old item is which");
        let help = "make it a list of type `map` with keys, or move the rule up to the list";
        Some(Finding::error("cel-old-self-in-list", origin, message).help(help))
    }

    fn total(&mut self) -> Option<Finding> {
        let total =
            Some(cost::sum(self.priced.iter().map(|priced| priced.cost))).filter(|total| *total > MAX_SCHEMA_COST)?;
        self.priced.sort_by_key(|priced| std::cmp::Reverse(priced.cost));
        let describe =
            |priced: &Priced<'_>| format!("`{}` on `{}` ({})", excerpt(priced.source), priced.path, priced.cost);
        let dearest: Vec<String> = self.priced.iter().take(NAMED_IN_TOTAL).map(describe).collect();
        let message = format!(
            "the estimated costs of this version's rules add up to {total}, above the limit of {MAX_SCHEMA_COST}"
        );
        let help = format!("tighten the bounds on what the dearest read and repeat over: {}", dearest.join(", "));
        Some(Finding::error("cel-total-cost", self.priced[0].origin, message).at(&self.priced[0].path).help(help))
    }
}

fn over_budget(keyword: &str, source: &str, cost: u64, origin: Origin) -> Finding {
    let amount = if cost / MAX_RULE_COST > 1_000_000 { "far".into() } else { format!("{cost}, which is") };
    let message = format!(
        "the estimated cost of the {keyword} `{}` is {amount} above the limit of {MAX_RULE_COST}",
        excerpt(source)
    );
    Finding::error("cel-cost", origin, message)
}
