//! Would the server accept the rules of a schema?

use super::checker::{self, Compiled, Scope};
use super::cost::{self, MAX_RULE_COST, MAX_SCHEMA_COST, Place, Subject};
use super::problem::excerpt;
use super::rule_fields::{self, given};
use super::shape::Shape;
use super::syntax::Expr;
use super::types::Type;
use crate::{Finding, ListType, Origin, Release, Rule, Schema};

/// How many of the dearest expressions are named when their sum is too high.
const NAMED_IN_TOTAL: usize = 4;

/// What the server says of the rules in one version's schema: their fields, types and estimated cost.
pub fn check(root: &Schema, release: Release) -> Vec<Finding> {
    let mut walk = Walk { release, enclosing: Vec::new(), priced: Vec::new(), findings: Vec::new() };
    walk.node(root, Place { shape: Shape::new(root, true), path: String::new() }, false);
    let total = walk.total();
    walk.findings.extend(total);
    walk.findings
}

struct Walk<'s> {
    release: Release,
    /// The lists and maps around the current node.
    enclosing: Vec<Place<'s>>,
    /// The expressions that are within their own limit.
    priced: Vec<Priced<'s>>,
    findings: Vec<Finding>,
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
            self.findings.extend(findings.into_iter().map(|finding| finding.at(&place.path)));
        }
        let is_below_rule = is_below_rule || !schema.rules.is_empty();
        let repeats = schema.items.is_some() || schema.additional_properties.is_some();
        self.enclosing.extend(repeats.then(|| place.clone()));
        for (name, property) in schema.properties.iter().filter(|(_, property)| property.has_rules()) {
            let shape = place.shape.property(name).filter(|_| is_below_rule).unwrap_or(Shape::new(property, false));
            let path = if place.path.is_empty() { name.clone() } else { format!("{}.{name}", place.path) };
            self.node(property, Place { shape, path }, is_below_rule);
        }
        for elements in schema.items.as_deref().into_iter().chain(schema.map_values()) {
            let path = format!("{}[*]", place.path);
            self.node(elements, Place { shape: Shape::new(elements, false), path }, is_below_rule);
        }
        self.enclosing.pop_if(|_| repeats);
    }

    fn rule(&mut self, rule: &'s Rule, schema: &Schema, place: &Place<'s>) -> Vec<Finding> {
        let origin = rule.origin.or(schema.origin);
        let mut findings = rule_fields::check(rule, schema, origin);
        if !place.shape.is_visible() {
            let message = "a rule cannot be on a node that has no `type`, or whose elements have none";
            findings
                .push(Finding::error("cel-untyped-node", origin, message).help("add `type: object`, or move the rule"));
            return findings;
        }
        let scope = Scope {
            shape: place.shape,
            optional_old_self: rule.optional_old_self == Some(true),
            release: self.release,
        };
        let expressions = [
            ("rule", Some(&*rule.rule), Type::Bool),
            ("messageExpression", given(&rule.message_expression), Type::String),
        ];
        for (keyword, source, ty) in expressions {
            let Some(source) = source.filter(|source| !source.trim().is_empty()) else { continue };
            let Compiled { expr, traps } = match checker::compile(source, scope, &ty) {
                Ok(compiled) => compiled,
                Err(problems) => {
                    findings.extend(problems.iter().map(|problem| problem.finding(keyword, source, origin)));
                    continue;
                }
            };
            // A message's cost counts once, however many values the rule runs on.
            let is_rule = ty == Type::Bool;
            let subject = Subject { expr: &expr, place, enclosing: if is_rule { &self.enclosing } else { &[] } };
            match subject.cost() {
                cost @ ..=MAX_RULE_COST => self.priced.push(Priced { cost, source, path: place.path.clone(), origin }),
                cost => findings.push(over_budget(keyword, source, cost, origin).help(cost::advise(subject, source))),
            }
            findings.extend(traps.iter().map(|trap| trap.finding(keyword, source, origin)));
            findings.extend(is_rule.then(|| self.old_self(rule, &expr, origin)).flatten());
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
