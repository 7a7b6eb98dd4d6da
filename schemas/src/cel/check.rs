//! Checks the CEL rules of a schema as the server does when a CRD is installed.

use super::checker::{Environment, compile};
use super::cost::{self, CostQuery, LocatedShape, MAX_RULE_COST, MAX_SCHEMA_COST};
use super::int_or_string;
use super::problem::{Problem, excerpt};
use super::rule_fields;
use super::set_comparison;
use super::shape::Shape;
use super::syntax::Expr;
use super::types::Type;
use crate::budget::Budget;
use crate::finding_names::{
    CEL_COST, CEL_OLD_SELF_IN_LIST, CEL_OPTIONAL_OLD_SELF, CEL_TOTAL_COST, CEL_UNTYPED_NODE, DROPPED_BY_RELEASE,
};
use crate::path::child;
use crate::release::{Server, changes};
use crate::{Finding, ListType, Origin, Release, Releases, Rule, Schema, SchemaStep};

/// How many of the costliest expressions the error for their total cost names.
const NAMED_IN_TOTAL: usize = 4;

/// A finding, and the rule that it is about.
#[derive(Clone, Debug)]
pub struct RuleFinding<'s> {
    pub finding: Finding,
    /// This is `None` for a finding on all rules together, such as [`super::TOTAL_COST`].
    pub rule: Option<RuleLocation<'s>>,
}

/// The position of one rule in a schema.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct RuleLocation<'s> {
    /// The steps from the root to the rule's node.
    pub steps: Vec<SchemaStep<'s>>,
    /// The index in that node's `rules`.
    pub index: usize,
}

/// Checks the rules in one version's schema as the server does: their fields, types and estimated cost.
pub fn check(root: &Schema, release: Release) -> Vec<Finding> {
    check_by_rule(root, release).into_iter().map(|found| found.finding).collect()
}

/// Does what [`check`] does, and says which rule each finding is about.
pub fn check_by_rule(root: &Schema, release: Release) -> Vec<RuleFinding<'_>> {
    check_by_rule_on(root, release.into())
}

/// Returns what [`check_by_rule`] finds on any of `releases`. A finding can be there more than once.
pub fn check_by_rule_on(root: &Schema, releases: Releases) -> Vec<RuleFinding<'_>> {
    let results = releases.results(|server| {
        let budget = Budget::default();
        let findings = check_within(root, server, &budget);
        let overrun = budget.overrun("these rules", root.origin).map(|finding| RuleFinding { finding, rule: None });
        overrun.into_iter().chain(findings)
    });
    results.flat_map(|(_, findings)| findings).collect()
}

pub(crate) fn check_within<'s>(root: &'s Schema, server: &Server, budget: &Budget) -> Vec<RuleFinding<'s>> {
    let mut checker = RuleChecker {
        server,
        budget,
        steps: Vec::new(),
        enclosing: Vec::new(),
        estimates: Vec::new(),
        findings: Vec::new(),
    };
    checker.node(root, LocatedShape { shape: Shape::new(root, true), path: String::new() }, false);
    for finding in budget.admit(checker.total()) {
        checker.findings.push(RuleFinding { finding, rule: None });
    }
    checker.findings
}

struct RuleChecker<'s, 'b> {
    server: &'b Server,
    budget: &'b Budget,
    /// The steps from the root to the current node.
    steps: Vec<SchemaStep<'s>>,
    /// The lists and maps around the current node.
    enclosing: Vec<LocatedShape<'s>>,
    /// The expressions that are within their own limit.
    estimates: Vec<RuleEstimate<'s>>,
    findings: Vec<RuleFinding<'s>>,
}

/// The fields of a rule that hold CEL.
#[derive(Clone, Copy)]
enum ExpressionField {
    Rule,
    MessageExpression,
}

struct RuleEstimate<'s> {
    cost: u64,
    source: &'s str,
    path: String,
    origin: Origin,
}

impl<'s> RuleChecker<'s, '_> {
    /// Checks the rules on `schema` and below it.
    ///
    /// Below a rule the server derives each shape from its parent's, so the implied fields of a resource still apply.
    fn node(&mut self, schema: &'s Schema, node: LocatedShape<'s>, is_below_rule: bool) {
        for (index, rule) in schema.rules.iter().enumerate() {
            let findings = self.rule(rule, schema, &node);
            for finding in self.budget.admit(findings.into_iter().map(|finding| finding.at(&node.path))) {
                let rule = Some(RuleLocation { steps: self.steps.clone(), index });
                self.findings.push(RuleFinding { finding, rule });
            }
        }
        let is_below_rule = is_below_rule || !schema.rules.is_empty();
        let repeats = schema.items.is_some() || schema.additional_properties.is_some();
        if repeats {
            self.enclosing.push(node.clone());
        }
        for (step, below) in schema.children_with_steps() {
            let (inherited, name) = match step {
                SchemaStep::Property(_) if !below.has_rules() => continue,
                SchemaStep::Property(name) => (node.shape.property(name).filter(|_| is_below_rule), name),
                SchemaStep::Items | SchemaStep::Values => (None, "[*]"),
            };
            let shape = inherited.unwrap_or_else(|| Shape::new(below, false));
            self.steps.push(step);
            self.node(below, LocatedShape { shape, path: child(&node.path, name) }, is_below_rule);
            self.steps.pop();
        }
        if repeats {
            self.enclosing.pop();
        }
    }

    fn rule(&mut self, rule: &'s Rule, schema: &Schema, node: &LocatedShape<'s>) -> Vec<Finding> {
        let origin = rule.origin.or(schema.origin);
        let mut findings = rule_fields::check(rule, schema, origin, self.budget);
        if rule.optional_old_self == Some(true) && !self.server.has(changes::OPTIONAL_OLD_SELF) {
            let message = "the server drops `optionalOldSelf` in silence, so `oldSelf` is no optional value";
            let help = format!("raise the oldest Kubernetes that you support to {}", changes::OPTIONAL_OLD_SELF);
            findings.push(Finding::warning(DROPPED_BY_RELEASE, origin, message).help(help));
        }
        if !node.shape.is_visible() {
            let message = "a rule cannot be on a node that has no `type`, or whose elements have none";
            findings
                .push(Finding::error(CEL_UNTYPED_NODE, origin, message).help("add `type: object`, or move the rule"));
            return findings;
        }
        findings.extend(self.expression(ExpressionField::Rule, &rule.rule, rule, node, origin));
        let message = rule.message_expression.as_deref().unwrap_or_default();
        findings.extend(self.expression(ExpressionField::MessageExpression, message, rule, node, origin));
        findings
    }

    /// Compiles one field of `rule` and estimates its cost. `rule_fields` reports a blank field.
    fn expression(
        &mut self,
        field: ExpressionField,
        source: &'s str,
        rule: &Rule,
        node: &LocatedShape<'s>,
        origin: Origin,
    ) -> Vec<Finding> {
        if source.trim().is_empty() {
            return Vec::new();
        }
        // A message's cost counts once, however many values the rule runs on.
        let (keyword, ty, enclosing) = match field {
            ExpressionField::Rule => ("rule", Type::Bool, &self.enclosing[..]),
            ExpressionField::MessageExpression => ("messageExpression", Type::String, &[][..]),
        };
        let report = |problem: &Problem| problem.finding(keyword, source, origin);
        let (shape, budget) = (node.shape, self.budget);
        let environment = Environment {
            shape,
            optional_old_self: rule.optional_old_self == Some(true) && self.server.has(changes::OPTIONAL_OLD_SELF),
            is_stored: false,
            server: self.server,
            budget,
        };
        let expr = match compile(source, environment, &ty) {
            Ok(expr) => expr,
            Err(problems) => {
                // The next release may have what this one lacks.
                self.server.ask_next();
                return problems.iter().map(report).collect();
            }
        };
        let mut findings = Vec::new();
        let query = CostQuery { expr: &expr, node, enclosing, server: self.server, budget };
        match query.cost() {
            cost @ ..=MAX_RULE_COST => {
                self.estimates.push(RuleEstimate { cost, source, path: node.path.clone(), origin })
            }
            cost => findings.push(over_budget(keyword, source, cost, origin).help(cost::advise(query, source))),
        }
        findings.extend(set_comparison::check(&expr, shape, self.server, budget).iter().map(report));
        if let ExpressionField::Rule = field {
            findings.extend(self.old_self(rule, &expr, origin));
            findings.extend(int_or_string::check(&expr, source, shape, budget).iter().map(report));
        }
        findings
    }

    fn old_self(&self, rule: &Rule, expr: &Expr, origin: Origin) -> Option<Finding> {
        if !expr.uses_old_self() {
            let message = "`optionalOldSelf` is set on a rule that does not use `oldSelf`";
            return rule
                .optional_old_self
                .filter(|_| self.server.has(changes::OPTIONAL_OLD_SELF))
                .map(|_| Finding::error(CEL_OPTIONAL_OLD_SELF, origin, message).help("remove it"));
        }
        let has_no_keys = |schema: &Schema| schema.items.is_some() && schema.list_type != Some(ListType::Map);
        let list = &self.enclosing.iter().find(|outer| has_no_keys(outer.shape.schema))?.path;
        let message = format!(
            "`oldSelf` cannot be used inside the list `{list}`, as its items have no keys to match old with new"
        );
        let help = "make it a list of type `map` with keys, or move the rule up to the list";
        Some(Finding::error(CEL_OLD_SELF_IN_LIST, origin, message).help(help))
    }

    fn total(&mut self) -> Option<Finding> {
        let total = Some(cost::sum(self.estimates.iter().map(|estimate| estimate.cost)))
            .filter(|total| *total > MAX_SCHEMA_COST)?;
        self.estimates.sort_by_key(|estimate| std::cmp::Reverse(estimate.cost));
        let describe = |estimate: &RuleEstimate<'_>| {
            format!("`{}` on `{}` ({})", excerpt(estimate.source), estimate.path, estimate.cost)
        };
        let costliest: Vec<String> = self.estimates.iter().take(NAMED_IN_TOTAL).map(describe).collect();
        let message = format!(
            "the estimated costs of this version's rules add up to {total}, above the limit of {MAX_SCHEMA_COST}"
        );
        let help = format!(
            "add or lower `maxItems`, `maxProperties` or `maxLength` on the fields that these costliest \
             rules use, and on the lists and maps around them: {}",
            costliest.join(", ")
        );
        Some(Finding::error(CEL_TOTAL_COST, self.estimates[0].origin, message).at(&self.estimates[0].path).help(help))
    }
}

fn over_budget(keyword: &str, source: &str, cost: u64, origin: Origin) -> Finding {
    let amount = if cost / MAX_RULE_COST > 1_000_000 { "far".into() } else { format!("{cost}, which is") };
    let message = format!(
        "the estimated cost of the {keyword} `{}` is {amount} above the limit of {MAX_RULE_COST}",
        excerpt(source)
    );
    Finding::error(CEL_COST, origin, message)
}
