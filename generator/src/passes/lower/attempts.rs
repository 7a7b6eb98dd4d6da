//! Generated CEL rules are checked as the server checks them, and a fallback replaces each one that it would refuse.

use std::cmp::Reverse;
use std::collections::HashMap;

use crdsmith_schemas::{Origin, Release, Releases, Rule, Schema, SchemaStep, cel, changes};

use super::path::{field_path, node_at, property_name};
use crate::diagnostics::Diagnostic;
use crate::model::lay_over;

/// What replaces generated rules that the server would refuse.
pub(super) enum Fallback {
    /// Junctors say the same at no cost.
    Junctor(Box<Schema>),
    /// The rules are left out, with this warning.
    Warn(Diagnostic),
    /// The constraint cannot be written in another way, so this error is reported.
    Fail(Diagnostic),
}

/// The generated rules of one schema.
#[derive(Default)]
pub(super) struct RuleAttempts<'a> {
    attempts: Vec<Attempt<'a>>,
}

/// Rules on one node that are kept or replaced together.
struct Attempt<'a> {
    path: Vec<SchemaStep<'a>>,
    /// The index of the first of `rules` among those of the node, when they were added.
    first_rule: usize,
    rules: Vec<Rule>,
    /// This is `None` once the rules are gone.
    fallback: Option<Fallback>,
}

/// For each node that has generated rules, the index of the attempt that each of its rules belongs to.
type RuleOwners<'a> = HashMap<Vec<SchemaStep<'a>>, Vec<Option<usize>>>;

/// The index of an attempt, and the server's reason to refuse it.
type Refusal = (usize, String);

impl<'a> RuleAttempts<'a> {
    /// Adds `rules` to `node`, which will be at `path`, and gives them `origin`.
    pub(super) fn add(
        &mut self,
        node: &mut Schema,
        path: Vec<SchemaStep<'a>>,
        mut rules: Vec<Rule>,
        origin: Origin,
        fallback: Fallback,
    ) {
        for rule in &mut rules {
            rule.origin = origin;
        }
        let first_rule = node.rules.len();
        node.rules.extend_from_slice(&rules);
        self.attempts.push(Attempt { path, first_rule, rules, fallback: Some(fallback) });
    }

    /// Applies fallbacks until the server would accept the generated rules, and returns the fallbacks' diagnostics.
    pub(super) fn settle(mut self, root: &mut Schema, release: Release) -> Vec<Diagnostic> {
        let mut owners = self.locate_rules(root);
        if release < changes::RULES {
            let reason = format!("Kubernetes {release} has no CEL rules");
            let all = (0..self.attempts.len()).map(|index| (index, reason.clone())).collect();
            return self.fall_back(root, &mut owners, all);
        }
        let mut diagnostics = Vec::new();
        while self.attempts.iter().any(|attempt| attempt.fallback.is_some()) {
            let (mut refused, total_cost_error) = refusals(root, release, &owners);
            if refused.is_empty()
                && let Some(reason) = &total_cost_error
            {
                refused = self.costliest().into_iter().map(|index| (index, reason.clone())).collect();
            }
            let is_settled = refused.is_empty() || total_cost_error.is_none();
            diagnostics.extend(self.fall_back(root, &mut owners, refused));
            if is_settled {
                break;
            }
        }
        diagnostics
    }

    /// Finds each attempt's rules in the complete schema. Raw keywords can have replaced their node, which ends the
    /// attempt.
    fn locate_rules(&mut self, root: &mut Schema) -> RuleOwners<'a> {
        let mut owners = RuleOwners::new();
        for (index, attempt) in self.attempts.iter_mut().enumerate() {
            let range = attempt.first_rule..attempt.first_rule + attempt.rules.len();
            match node_at(root, &attempt.path) {
                Some(node) if node.rules.get(range.clone()) == Some(&attempt.rules) => {
                    let of_node = owners.entry(attempt.path.clone()).or_insert_with(|| vec![None; node.rules.len()]);
                    of_node[range].fill(Some(index));
                }
                _ => attempt.fallback = None,
            }
        }
        owners
    }

    /// Picks the attempts to give up when the total cost is too high: the more deeply nested half of those that can be
    /// given up, since each list or map multiplies a rule's cost.
    fn costliest(&self) -> Vec<usize> {
        let is_optional =
            |index: &usize| matches!(self.attempts[*index].fallback, Some(Fallback::Junctor(_) | Fallback::Warn(_)));
        let mut optional: Vec<_> = (0..self.attempts.len()).filter(is_optional).collect();
        optional.sort_by_key(|index| {
            let Attempt { path, fallback, .. } = &self.attempts[*index];
            let is_key_rule = matches!(fallback, Some(Fallback::Warn(_)));
            let nesting = path.iter().filter(|step| property_name(step).is_none()).count();
            (nesting == 0 && !is_key_rule, is_key_rule, Reverse(nesting))
        });
        optional.truncate(optional.len().div_ceil(2));
        optional
    }

    /// Replaces the rules of the refused attempts with their fallbacks, and returns the fallbacks' diagnostics.
    fn fall_back(&mut self, root: &mut Schema, owners: &mut RuleOwners<'a>, refused: Vec<Refusal>) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for (index, reason) in refused {
            let attempt = &mut self.attempts[index];
            let (Some(fallback), Some(node)) = (attempt.fallback.take(), node_at(root, &attempt.path)) else {
                continue;
            };
            match fallback {
                Fallback::Junctor(junctor) => add_junctor(node, *junctor),
                Fallback::Warn(warning) => diagnostics.push(warning),
                Fallback::Fail(error) => {
                    let error = error.on_path(field_path(&attempt.path));
                    diagnostics.push(error.help(format!("the server would say: {reason}")));
                }
            }
        }
        let stays = |owner: &Option<usize>| owner.is_none_or(|index| self.attempts[index].fallback.is_some());
        for (path, of_node) in owners {
            let Some(node) = node_at(root, path) else { continue };
            let mut rules_stay = of_node.iter().map(stays);
            node.rules.retain(|_| rules_stay.next().unwrap_or(true));
            of_node.retain(stays);
        }
        diagnostics
    }
}

/// Returns the attempts with a rule that any release from `release` on refuses, and the message if one refuses the total
/// cost.
fn refusals(root: &Schema, release: Release, owners: &RuleOwners<'_>) -> (Vec<Refusal>, Option<String>) {
    let (mut refused, mut total_cost_error) = (Vec::new(), None);
    for cel::RuleFinding { finding, rule } in cel::check_by_rule_on(root, Releases::since(release)) {
        if !finding.is_error() {
            continue;
        }
        if finding.name == cel::TOTAL_COST {
            total_cost_error.get_or_insert(finding.message);
        } else if let Some(index) = rule.and_then(|rule| *owners.get(&rule.steps)?.get(rule.index)?) {
            refused.push((index, finding.message));
        }
    }
    (refused, total_cost_error)
}

/// Adds the junctor of a union to `node`.
///
/// No junctor may have a property called `metadata`, so that member is tested with `required`. A null would pass that
/// test, so the member stops being nullable.
pub(super) fn add_junctor(node: &mut Schema, junctor: Schema) {
    fn requires_metadata(node: &Schema) -> bool {
        node.required.iter().any(|name| name == "metadata") || node.alternatives().any(requires_metadata)
    }
    if let Some(metadata) = node.properties.get_mut("metadata").filter(|_| requires_metadata(&junctor)) {
        metadata.nullable = false;
    }
    if junctor.required.is_empty() && junctor.properties.is_empty() {
        lay_over(node, junctor);
    } else {
        node.all_of.push(junctor);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::diagnostics::Code;

    fn rule(text: &str) -> Rule {
        Rule { rule: text.into(), ..Rule::default() }
    }

    fn texts(node: &Schema) -> Vec<&str> {
        node.rules.iter().map(|rule| rule.rule.as_str()).collect()
    }

    fn schema(json: Value) -> Schema {
        serde_json::from_value(json).unwrap()
    }

    fn warning(message: &str) -> Fallback {
        Fallback::Warn(Diagnostic::of(Code::UncheckedMapKeys, message))
    }

    #[test]
    fn only_the_attempt_with_a_refused_rule_is_replaced() {
        let mut root = schema(json!({"type": "object", "x-kubernetes-validations": [{"rule": "self.users_typo"}]}));
        let mut attempts = RuleAttempts::default();
        attempts.add(&mut root, Vec::new(), vec![rule("1 < 2"), rule("self.absent")], Origin::default(), warning("a"));
        attempts.add(&mut root, Vec::new(), vec![rule("1 < 2")], Origin::default(), warning("b"));
        let diagnostics = attempts.settle(&mut root, Release::default());
        assert_eq!(texts(&root), ["self.users_typo", "1 < 2"]);
        assert_eq!(Vec::from_iter(diagnostics.iter().map(|warning| &warning.message)), ["a"]);
    }

    #[test]
    fn a_release_without_rules_gets_the_junctor() {
        let (mut root, mut attempts) = (schema(json!({"type": "object"})), RuleAttempts::default());
        let junctor = Fallback::Junctor(Box::new(schema(json!({"not": {"required": ["a"]}}))));
        attempts.add(&mut root, Vec::new(), vec![rule("true")], Origin::default(), junctor);
        assert!(attempts.settle(&mut root, Release(24)).is_empty());
        assert_eq!(json!(root), json!({"type": "object", "not": {"required": ["a"]}}));
    }

    #[test]
    fn a_node_that_raw_keywords_replaced_keeps_its_own_rules() {
        let (mut replaced, mut attempts) = (Schema::default(), RuleAttempts::default());
        attempts.add(
            &mut replaced,
            vec![SchemaStep::Property("a")],
            vec![rule("true")],
            Origin::default(),
            warning(""),
        );
        let replacement = json!({"type": "string", "x-kubernetes-validations": [{"rule": "self.users_typo"}]});
        let mut root = schema(json!({"type": "object", "properties": {"a": replacement}}));
        assert!(attempts.settle(&mut root, Release::default()).is_empty());
        assert_eq!(texts(&root.properties["a"]), ["self.users_typo"]);
    }
}
