//! The walk over an object, its old version and its schema, and the words for a rule that fails.

use serde_json::Value as Json;

use super::program::{Node, Program};
use crate::cel::eval::{self, MAX_COST, Outcome, Value};
use crate::cel::problem::Problem;
use crate::cel::rule_fields::given;
use crate::cel::shape::Shape;
use crate::validation::path::Path;
use crate::validation::ratchet::{OldItems, is_unchanged};
use crate::{Finding, Release, Rule, Schema, Severity, go_text};

/// The server's limit on the actual cost of all rules on one object.
const OBJECT_BUDGET: u64 = 10_000_000;
/// The server's limit on the result of a `messageExpression`.
const MAX_MESSAGE_BYTES: usize = 5 * 1024;
const OUT_OF_BUDGET: &str = "failed due to running out of cost budget, no further validation rules will be run";
const OVER_LIMIT: &str = "no further validation rules will be run due to call cost exceeds limit for";

pub(super) fn run(node: &Node, shape: Shape<'_>, new: &Json, old: Option<&Json>, release: Release) -> Vec<Finding> {
    let mut walk = Walk { release, budget: Some(OBJECT_BUDGET), findings: Vec::new() };
    let anchor = old.map(|old| (new, old, shape.schema));
    walk.node(node, Site { declared: shape, shape, new, old, anchor, path: &Path::Root });
    walk.findings
}

struct Walk {
    release: Release,
    /// None once a limit has ended the walk.
    budget: Option<u64>,
    findings: Vec<Finding>,
}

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
        Finding::error(name, rule.origin.or(self.declared.schema.origin), message).at(self.path.to_string())
    }

    /// The server shows the type in place of the value.
    fn shown_value(self) -> String {
        self.declared.schema.ty.map_or_else(|| go_text::quote(""), |ty| serde_json::json!(ty).to_string())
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

impl Walk {
    fn node(&mut self, node: &Node, site: Site<'_>) {
        if site.new.is_null() || !site.shape.is_visible() {
            return;
        }
        let schema = site.declared.schema;
        self.rules(node.programs(schema, site.shape, self.release), site);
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
                _ if self.budget.is_none() => return,
                Ok(program) => self.rule(rule, program, &variables, site),
                Err(problem) => {
                    let finding = problem.finding("rule", &rule.rule, rule.origin).at(site.path.to_string());
                    let refusal = |finding: &Finding| {
                        site.invalid(finding.name, rule, &format!("rule compile error: {}", finding.message))
                    };
                    Some(if problem.is_error() { refusal(&finding) } else { finding })
                }
            };
            self.findings.extend(finding);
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
                eval::run(&program.test, &[new.clone(), ("oldSelf", old)])
            }
            _ if program.is_transition && site.old.is_none() => return None,
            _ => eval::run(&program.test, variables),
        };
        let label = given(&rule.message).unwrap_or(&rule.rule).trim();
        let error = |name, detail: String| Some(site.invalid(name, rule, &detail));
        match outcome {
            _ if !self.spend(cost) => error("rule-too-costly", format!("validation {OUT_OF_BUDGET}")),
            Ok(Value::Bool(true)) => None,
            Ok(_) => Some(self.failure(rule, program, variables, site)),
            Err(fault) if cost > MAX_COST => error("rule-too-costly", format!("'{fault}': {OVER_LIMIT} rule: {label}")),
            Err(fault) if fault.to_string().starts_with("no such overload") => error(
                "rule-error",
                format!(
                    "'{fault}': call arguments did not match a supported operator, function or macro signature for rule: {label}"
                ),
            ),
            Err(fault) => error("rule-error", format!("{fault} evaluating rule: {label}")),
        }
    }

    /// Returns whether the budget sufficed. The walk also ends after an evaluation that was cut short.
    fn spend(&mut self, cost: u64) -> bool {
        let left = self.budget.and_then(|budget| budget.checked_sub(cost));
        self.budget = left.filter(|_| cost <= MAX_COST);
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
        let finding = match program.message.as_ref().map(|message| eval::run(message, variables)) {
            Some((_, cost)) if !self.spend(cost) => {
                site.invalid("rule-too-costly", rule, &format!("messageExpression evaluation {OUT_OF_BUDGET}"))
            }
            Some((_, cost)) if cost > MAX_COST => {
                let source = go_text::quote(given(&rule.message_expression).unwrap_or_default());
                site.invalid("rule-too-costly", rule, &format!("{OVER_LIMIT} messageExpression: {source}"))
            }
            Some((Ok(Value::String(text)), _)) if is_fit_message(text.trim()) => site.failure(rule, text.trim()),
            _ => site.failure(rule, &fixed()),
        };
        let is_forgiven =
            !program.is_transition && site.anchor.is_some_and(|(new, old, schema)| is_unchanged(new, old, schema));
        Finding { severity: if is_forgiven { Severity::Warning } else { Severity::Error }, ..finding }
    }
}

fn is_fit_message(text: &str) -> bool {
    (1..=MAX_MESSAGE_BYTES).contains(&text.len()) && !text.contains('\n')
}
