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
use crate::{Finding, ListType, Origin, Release, Rule, Schema, SchemaStep};

/// How many of the dearest expressions are named when their sum is too high.
const NAMED_IN_TOTAL: usize = 4;

/// The name of the error for rules that are each within their cost limit, but not all together.
pub const TOTAL_COST: &str = "cel-total-cost";

/// A finding, and the rule that it is about.
#[derive(Clone, Debug)]
pub struct RuleFinding<'s> {
    pub finding: Finding,
    /// This is `None` for a finding on all rules together, such as [`TOTAL_COST`].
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
    let budget = Budget::default();
    let findings = check_within(root, release, &budget);
    let overrun = budget.overrun("these rules", root.origin).map(|finding| RuleFinding { finding, rule: None });
    overrun.into_iter().chain(findings).collect()
}

pub(crate) fn check_within<'s>(root: &'s Schema, release: Release, budget: &Budget) -> Vec<RuleFinding<'s>> {
    let mut walk =
        Walk { release, budget, steps: Vec::new(), enclosing: Vec::new(), priced: Vec::new(), findings: Vec::new() };
    walk.node(root, Place { shape: Shape::new(root, true), path: String::new() }, false);
    for finding in budget.admit(walk.total()) {
        walk.findings.push(RuleFinding { finding, rule: None });
    }
    walk.findings
}

struct Walk<'s, 'b> {
    release: Release,
    budget: &'b Budget,
    /// The steps from the root to the current node.
    steps: Vec<SchemaStep<'s>>,
    /// The lists and maps around the current node.
    enclosing: Vec<Place<'s>>,
    /// The expressions that are within their own limit.
    priced: Vec<Priced<'s>>,
    findings: Vec<RuleFinding<'s>>,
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

impl<'s> Walk<'s, '_> {
    /// Below a rule the server derives shapes from the parent's, so the implied fields of a resource stay in force.
    fn node(&mut self, schema: &'s Schema, place: Place<'s>, is_below_rule: bool) {
        for (index, rule) in schema.rules.iter().enumerate() {
            let findings = self.rule(rule, schema, &place);
            for finding in self.budget.admit(findings.into_iter().map(|finding| finding.at(&place.path))) {
                let rule = Some(RuleLocation { steps: self.steps.clone(), index });
                self.findings.push(RuleFinding { finding, rule });
            }
        }
        let is_below_rule = is_below_rule || !schema.rules.is_empty();
        let repeats = schema.items.is_some() || schema.additional_properties.is_some();
        if repeats {
            self.enclosing.push(place.clone());
        }
        for (step, below) in schema.children_with_steps() {
            let (inherited, name) = match step {
                SchemaStep::Property(_) if !below.has_rules() => continue,
                SchemaStep::Property(name) => (place.shape.property(name).filter(|_| is_below_rule), name),
                SchemaStep::Items | SchemaStep::Values => (None, "[*]"),
            };
            let shape = inherited.unwrap_or_else(|| Shape::new(below, false));
            self.steps.push(step);
            self.node(below, Place { shape, path: child(&place.path, name) }, is_below_rule);
            self.steps.pop();
        }
        if repeats {
            self.enclosing.pop();
        }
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
        Some(Finding::error(TOTAL_COST, self.priced[0].origin, message).at(&self.priced[0].path).help(help))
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
