//! Walks an object, its old version and its schema, runs the rules and reports their failures.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::program::{Program, RuleTree};
use crate::budget::Budget;
use crate::cel::eval;
use crate::cel::limits::MAX_COST;
use crate::cel::problem::Problem;
use crate::cel::rule_fields::given;
use crate::cel::shape::Shape;
use crate::cel::value::{self, EvalResult, Value};
use crate::finding_names::{FAILED_RULE, RULE_ERROR, RULE_TOO_COSTLY};
use crate::path::{Path, child};
use crate::ratchet::{OldItems, is_unchanged};
use crate::release::Server;
use crate::release::changes::{RULE_VALUES, SEPARATE_FIELD_PATHS, TYPED_SETS};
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
    ratchets: &dyn Fn() -> bool,
    server: &Server,
    budget: &Budget,
) -> Vec<Finding> {
    let mut runner = RuleRunner {
        ratchets,
        server,
        budget,
        cost_left: Some(MAX_OBJECT_COST),
        unchanged: HashMap::new(),
        findings: Vec::new(),
    };
    let anchor = old.map(|old| (new, old, shape.schema));
    runner.node(tree, RuleInput { declared: shape, shape, new, old, anchor, path: &Path::Root });
    runner.findings
}

struct RuleRunner<'b> {
    /// Says whether this write may leave an invalid value unchanged.
    ratchets: &'b dyn Fn() -> bool,
    server: &'b Server,
    budget: &'b Budget,
    /// This is `None` once one of the server's cost limits has ended the walk.
    cost_left: Option<u64>,
    /// Caches whether each anchor is unchanged, by its address. All items of a list can share one anchor.
    unchanged: HashMap<*const Json, bool>,
    findings: Vec<Finding>,
}

/// A value that rules run on.
#[derive(Clone, Copy)]
struct RuleInput<'a> {
    declared: Shape<'a>,
    /// The shape that gives the rules their types. It differs from `declared` in the implied fields of a resource.
    shape: Shape<'a>,
    new: &'a Json,
    old: Option<&'a Json>,
    /// The nearest value, this one or an ancestor, that has an old version. If that is unchanged, a failure is
    /// ratcheted.
    anchor: Option<(&'a Json, &'a Json, &'a Schema)>,
    path: &'a Path<'a>,
}

impl<'a> RuleInput<'a> {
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

    fn shown_type(self) -> String {
        go_text::quote(self.declared.schema.ty.map_or("", JsonType::name))
    }

    fn invalid(self, name: &'static str, rule: &Rule, detail: &str) -> Finding {
        self.finding(name, rule, format!("Invalid value: {}: {detail}", self.shown_type()))
    }

    fn failure(self, rule: &Rule, detail: &str, release: Release) -> Finding {
        let value = match self.declared.schema.ty {
            _ if release < RULE_VALUES => format!(": {}", self.shown_type()),
            Some(JsonType::Object | JsonType::Array) => String::new(),
            _ => format!(": {}", go_text::value(self.new)),
        };
        let message = match rule.reason.as_deref() {
            Some("FieldValueForbidden") => format!("Forbidden: {detail}"),
            Some("FieldValueRequired") => format!("Required value: {detail}"),
            Some("FieldValueDuplicate") => format!("Duplicate value{value}"),
            _ => format!("Invalid value{value}: {detail}"),
        };
        self.finding(FAILED_RULE, rule, message)
    }
}

impl RuleRunner<'_> {
    fn node(&mut self, node: &RuleTree, input: RuleInput<'_>) {
        if input.new.is_null() || !input.shape.is_visible() || !self.budget.spend(3 * node.properties.len()) {
            return;
        }
        let schema = input.declared.schema;
        self.rules(node.programs(schema, input.shape, self.server, self.budget), node.has_typed_set, input);
        for (name, child) in &node.properties {
            if let Some((new, shape)) = input.new.get(name).zip(input.shape.property(name)) {
                let (old, path) = (input.old.and_then(|old| old.get(name)), Path::Field(input.path, name));
                self.node(child, input.child(&schema.properties[name], shape, new, old, &path));
            }
        }
        let Some((child, shape)) = node.elements.as_deref().zip(input.shape.elements()) else { return };
        let old_items = OldItems::new(input.old, schema);
        for (index, new) in input.new.as_array().into_iter().flatten().enumerate() {
            self.node(
                child,
                input.child(shape.schema, shape, new, old_items.get(new), &Path::Index(input.path, index)),
            );
        }
        for (key, new) in input.new.as_object().into_iter().flatten() {
            let old = input.old.and_then(|old| old.get(key));
            self.node(child, input.child(shape.schema, shape, new, old, &Path::Key(input.path, key)));
        }
    }

    fn rules(&mut self, programs: &[Result<Program, Problem>], has_typed_set: bool, input: RuleInput<'_>) {
        if programs.is_empty() {
            return;
        }
        let typed_sets = if has_typed_set { self.server.has(TYPED_SETS) } else { self.server.release >= TYPED_SETS };
        let read = |json| value::read(json, Some(input.declared.with_typed_sets(typed_sets)));
        let mut variables = vec![("self", read(input.new))];
        // A message sees `oldSelf` only if a rule of its node does.
        if programs.iter().flatten().any(|program| program.is_transition) {
            variables.extend(input.old.map(|old| ("oldSelf", read(old))));
        }
        let first_finding = self.findings.len();
        for (rule, program) in input.declared.schema.rules.iter().zip(programs) {
            let finding = match program {
                _ if self.cost_left.is_none() || !self.budget.spend(3) => return,
                Ok(program) => self.rule(rule, program, &variables, input),
                Err(problem) => {
                    let finding = problem.finding("rule", &rule.rule, rule.origin).at(input.path.text());
                    let compile_error = |finding: &Finding| {
                        input.invalid(finding.name, rule, &format!("rule compile error: {}", finding.message))
                    };
                    Some(if problem.is_error() { compile_error(&finding) } else { finding })
                }
            };
            let carries_over = self.server.release < SEPARATE_FIELD_PATHS;
            let finding = match self.findings[first_finding..].last().filter(|_| carries_over) {
                Some(last) => finding.map(|finding| below(&last.path, &input.path.text(), finding)),
                None => finding,
            };
            self.findings.extend(self.budget.admit(finding));
        }
    }

    fn rule<'a>(
        &mut self,
        rule: &Rule,
        program: &'a Program,
        variables: &[(&'a str, EvalResult<'a>)],
        input: RuleInput<'_>,
    ) -> Option<Finding> {
        let (result, cost) = match (program.optional_old_self, variables) {
            (true, [new, old @ ..]) => {
                let old = old.first().map(|(_, old)| old.clone()).transpose().map(Value::from);
                eval::run(&program.test, &[new.clone(), ("oldSelf", old)], self.server, self.budget)
            }
            _ if program.is_transition && input.old.is_none() => return None,
            _ => eval::run(&program.test, variables, self.server, self.budget),
        };
        let label = given(&rule.message).unwrap_or(&rule.rule).trim();
        let report = |name, detail: String| Some(input.invalid(name, rule, &detail));
        match result {
            _ if !self.charge(cost) => report(RULE_TOO_COSTLY, format!("validation {OUT_OF_BUDGET}")),
            Ok(Value::Bool(true)) => None,
            Ok(_) => Some(self.failure(rule, program, variables, input)),
            Err(error) if cost > MAX_COST => report(RULE_TOO_COSTLY, format!("'{error}': {OVER_LIMIT} rule: {label}")),
            Err(error) if error.to_string().starts_with("no such overload") => {
                report(RULE_ERROR, format!("'{error}': {NO_SIGNATURE} rule: {label}"))
            }
            Err(error) => report(RULE_ERROR, format!("{error} evaluating rule: {label}")),
        }
    }

    /// Subtracts `cost` from the object's limit, and returns whether enough was left. A cancelled evaluation also ends
    /// the walk.
    fn charge(&mut self, cost: u64) -> bool {
        let left = self.cost_left.and_then(|left| left.checked_sub(cost));
        self.cost_left = left.filter(|_| cost <= MAX_COST);
        left.is_some()
    }

    fn failure<'a>(
        &mut self,
        rule: &Rule,
        program: &'a Program,
        variables: &[(&'a str, EvalResult<'a>)],
        input: RuleInput<'_>,
    ) -> Finding {
        let field = program.field_path.as_deref().map(|steps| Path::Field(input.path, steps));
        let input = RuleInput { path: field.as_ref().unwrap_or(input.path), ..input };
        let release = self.server.release;
        let fixed = || {
            given(&rule.message).map_or_else(|| format!("failed rule: {}", rule.rule.trim()), |text| text.trim().into())
        };
        let finding =
            match program.message.as_ref().map(|message| eval::run(message, variables, self.server, self.budget)) {
                Some((_, cost)) if !self.charge(cost) => {
                    input.invalid(RULE_TOO_COSTLY, rule, &format!("messageExpression evaluation {OUT_OF_BUDGET}"))
                }
                Some((_, cost)) if cost > MAX_COST => {
                    let source = go_text::quote(given(&rule.message_expression).unwrap_or_default());
                    input.invalid(RULE_TOO_COSTLY, rule, &format!("{OVER_LIMIT} messageExpression: {source}"))
                }
                Some((Ok(Value::String(text)), _)) if is_valid_message(text.trim()) => {
                    input.failure(rule, text.trim(), release)
                }
                _ => input.failure(rule, &fixed(), release),
            };
        let is_ratcheted = !program.is_transition && self.is_ratcheted(input);
        Finding { severity: if is_ratcheted { Severity::Warning } else { Severity::Error }, ..finding }
    }

    fn is_ratcheted(&mut self, input: RuleInput<'_>) -> bool {
        let Some((new, old, schema)) = input.anchor else { return false };
        *self.unchanged.entry(new).or_insert_with(|| is_unchanged(new, old, schema)) && (self.ratchets)()
    }
}

/// Moves a finding from the node at `path` to the one at `parent`.
fn below(parent: &str, path: &str, finding: Finding) -> Finding {
    let moved = match finding.path[path.len()..].trim_start_matches('.') {
        "" => parent.to_owned(),
        steps => child(parent, steps),
    };
    finding.at(moved)
}

fn is_valid_message(text: &str) -> bool {
    (1..=MAX_MESSAGE_BYTES).contains(&text.len()) && !text.contains('\n')
}
