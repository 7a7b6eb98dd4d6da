//! The walk over an object, its old version and its schema, and the words for a rule that fails.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::program::{Program, RuleTree};
use crate::budget::Budget;
use crate::cel::eval::{self, MAX_COST, Outcome, Value};
use crate::cel::problem::Problem;
use crate::cel::rule_fields::given;
use crate::cel::shape::Shape;
use crate::path::Path;
use crate::validation::ratchet::{self, OldItems, is_unchanged};
use crate::{Finding, JsonType, Release, Rule, Schema, Severity, go_text};

/// The server's limit on the actual cost of all rules on one object.
const MAX_OBJECT_COST: u64 = 10_000_000;
/// The server's limit on the result of a `messageExpression`.
const MAX_MESSAGE_BYTES: usize = 5 * 1024;
const OUT_OF_BUDGET: &str = "failed due to running out of cost budget, no further validation rules will be run";
const OVER_LIMIT: &str = "no further validation rules will be run due to call cost exceeds limit for";
const NO_SIGNATURE: &str = "call arguments did not match a supported operator, function or macro signature for";

pub(super) fn run(
    tree: &RuleTree,
    shape: Shape<'_>,
    new: &Json,
    old: Option<&Json>,
    release: Release,
    budget: &Budget,
) -> Vec<Finding> {
    let mut walk =
        Walk { release, budget, cost_left: Some(MAX_OBJECT_COST), unchanged: HashMap::new(), findings: Vec::new() };
    let anchor = old.map(|old| (new, old, shape.schema));
    walk.node(tree, Site { declared: shape, shape, new, old, anchor, path: &Path::Root });
    walk.findings
}

struct Walk<'b> {
    release: Release,
    budget: &'b Budget,
    /// None once a limit of the server's has ended the walk.
    cost_left: Option<u64>,
    /// Whether each anchor is unchanged, by its address. All items of a list can have the same one.
    unchanged: HashMap<*const Json, bool>,
    findings: Vec<Finding>,
}

/// A value that rules run on.
#[derive(Clone, Copy)]
struct Site<'a> {
    declared: Shape<'a>,
    /// What the rules are typed by. It differs from `declared` in the implied fields of a resource.
    shape: Shape<'a>,
    new: &'a Json,
    old: Option<&'a Json>,
    /// The nearest value, this or one around it, that has an old version. If that is unchanged, a failure is forgiven.
    anchor: Option<(&'a Json, &'a Json, &'a Schema)>,
    path: &'a Path<'a>,
}

impl<'a> Site<'a> {
    fn child(
        self,
        declared: &'a Schema,
        shape: Shape<'a>,
        new: &'a Json,
        old: Option<&'a Json>,
        path: &'a Path<'a>,
    ) -> Self {
        let anchor = match path {
            Path::Field(Path::Root, "apiVersion" | "kind") => None,
            _ => old.map(|old| (new, old, declared)).or(self.anchor),
        };
        Self { declared: Shape::new(declared, false), shape, new, old: old.filter(|old| !old.is_null()), anchor, path }
    }

    fn finding(self, name: &'static str, rule: &Rule, message: String) -> Finding {
        Finding::error(name, rule.origin.or(self.declared.schema.origin), message).at(self.path.text())
    }

    /// The server shows the type in place of the value.
    fn shown_value(self) -> String {
        go_text::quote(self.declared.schema.ty.map_or("", JsonType::name))
    }

    fn invalid(self, name: &'static str, rule: &Rule, detail: &str) -> Finding {
        self.finding(name, rule, format!("Invalid value: {}: {detail}", self.shown_value()))
    }

    fn failure(self, rule: &Rule, detail: &str) -> Finding {
        let message = match rule.reason.as_deref() {
            Some("FieldValueForbidden") => format!("Forbidden: {detail}"),
            Some("FieldValueRequired") => format!("Required value: {detail}"),
            Some("FieldValueDuplicate") => format!("Duplicate value: {}", self.shown_value()),
            _ => return self.invalid("failed-rule", rule, detail),
        };
        self.finding("failed-rule", rule, message)
    }
}

impl Walk<'_> {
    fn node(&mut self, node: &RuleTree, site: Site<'_>) {
        if site.new.is_null() || !site.shape.is_visible() || !self.budget.spend(3 * node.properties.len()) {
            return;
        }
        let schema = site.declared.schema;
        self.rules(node.programs(schema, site.shape, self.release, self.budget), site);
        for (name, child) in &node.properties {
            if let Some((new, shape)) = site.new.get(name).zip(site.shape.property(name)) {
                let (old, path) = (site.old.and_then(|old| old.get(name)), Path::Field(site.path, name));
                self.node(child, site.child(&schema.properties[name], shape, new, old, &path));
            }
        }
        let Some((child, shape)) = node.elements.as_deref().zip(site.shape.elements()) else { return };
        let old_items = OldItems::new(site.old, schema);
        for (index, new) in site.new.as_array().into_iter().flatten().enumerate() {
            self.node(child, site.child(shape.schema, shape, new, old_items.get(new), &Path::Index(site.path, index)));
        }
        for (key, new) in site.new.as_object().into_iter().flatten() {
            let old = site.old.and_then(|old| old.get(key));
            self.node(child, site.child(shape.schema, shape, new, old, &Path::Key(site.path, key)));
        }
    }

    fn rules(&mut self, programs: &[Result<Program, Problem>], site: Site<'_>) {
        if programs.is_empty() {
            return;
        }
        let read = |json| eval::read(json, Some(site.declared));
        let mut variables = vec![("self", read(site.new))];
        // A message sees `oldSelf` only if a rule of its node does.
        if programs.iter().flatten().any(|program| program.is_transition) {
            variables.extend(site.old.map(|old| ("oldSelf", read(old))));
        }
        for (rule, program) in site.declared.schema.rules.iter().zip(programs) {
            let finding = match program {
                _ if self.cost_left.is_none() || !self.budget.spend(3) => return,
                Ok(program) => self.rule(rule, program, &variables, site),
                Err(problem) => {
                    let finding = problem.finding("rule", &rule.rule, rule.origin).at(site.path.text());
                    let refusal = |finding: &Finding| {
                        site.invalid(finding.name, rule, &format!("rule compile error: {}", finding.message))
                    };
                    Some(if problem.is_error() { refusal(&finding) } else { finding })
                }
            };
            self.findings.extend(self.budget.admit(finding));
        }
    }

    fn rule<'a>(
        &mut self,
        rule: &Rule,
        program: &'a Program,
        variables: &[(&'a str, Outcome<'a>)],
        site: Site<'_>,
    ) -> Option<Finding> {
        let (outcome, cost) = match (rule.optional_old_self, variables) {
            (Some(true), [new, old @ ..]) => {
                let old = old.first().map(|(_, old)| old.clone()).transpose().map(Value::from);
                eval::run(&program.test, &[new.clone(), ("oldSelf", old)], self.budget)
            }
            _ if program.is_transition && site.old.is_none() => return None,
            _ => eval::run(&program.test, variables, self.budget),
        };
        let label = given(&rule.message).unwrap_or(&rule.rule).trim();
        let error = |name, detail: String| Some(site.invalid(name, rule, &detail));
        match outcome {
            _ if !self.pay(cost) => error("rule-too-costly", format!("validation {OUT_OF_BUDGET}")),
            Ok(Value::Bool(true)) => None,
            Ok(_) => Some(self.failure(rule, program, variables, site)),
            Err(fault) if cost > MAX_COST => error("rule-too-costly", format!("'{fault}': {OVER_LIMIT} rule: {label}")),
            Err(fault) if fault.to_string().starts_with("no such overload") => {
                error("rule-error", format!("'{fault}': {NO_SIGNATURE} rule: {label}"))
            }
            Err(fault) => error("rule-error", format!("{fault} evaluating rule: {label}")),
        }
    }

    /// Returns whether the object had that much cost left. The walk also ends after an evaluation that was cut short.
    fn pay(&mut self, cost: u64) -> bool {
        let left = self.cost_left.and_then(|left| left.checked_sub(cost));
        self.cost_left = left.filter(|_| cost <= MAX_COST);
        left.is_some()
    }

    fn failure<'a>(
        &mut self,
        rule: &Rule,
        program: &'a Program,
        variables: &[(&'a str, Outcome<'a>)],
        site: Site<'_>,
    ) -> Finding {
        let below = program.field_path.as_deref().map(|steps| Path::Field(site.path, steps));
        let site = Site { path: below.as_ref().unwrap_or(site.path), ..site };
        let fixed = || {
            given(&rule.message).map_or_else(|| format!("failed rule: {}", rule.rule.trim()), |text| text.trim().into())
        };
        let finding = match program.message.as_ref().map(|message| eval::run(message, variables, self.budget)) {
            Some((_, cost)) if !self.pay(cost) => {
                site.invalid("rule-too-costly", rule, &format!("messageExpression evaluation {OUT_OF_BUDGET}"))
            }
            Some((_, cost)) if cost > MAX_COST => {
                let source = go_text::quote(given(&rule.message_expression).unwrap_or_default());
                site.invalid("rule-too-costly", rule, &format!("{OVER_LIMIT} messageExpression: {source}"))
            }
            Some((Ok(Value::String(text)), _)) if is_fit_message(text.trim()) => site.failure(rule, text.trim()),
            _ => site.failure(rule, &fixed()),
        };
        let is_forgiven = !program.is_transition && self.is_ratcheted(site);
        Finding { severity: if is_forgiven { Severity::Warning } else { Severity::Error }, ..finding }
    }

    fn is_ratcheted(&mut self, site: Site<'_>) -> bool {
        let Some((new, old, schema)) = site.anchor.filter(|_| self.release >= ratchet::SINCE) else { return false };
        *self.unchanged.entry(new).or_insert_with(|| is_unchanged(new, old, schema))
    }
}

fn is_fit_message(text: &str) -> bool {
    (1..=MAX_MESSAGE_BYTES).contains(&text.len()) && !text.contains('\n')
}
