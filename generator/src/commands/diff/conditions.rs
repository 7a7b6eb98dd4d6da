//! Changes to CEL rules and junctors.
//!
//! A new condition is a change only if the old conditions and the old schema do not imply it. So a rule that is
//! rewritten, loosened, or only about new fields and values is not reported.

use std::collections::HashSet;

use crdsmith_schemas::cel::{escape, is_parsed_string};
use crdsmith_schemas::{Keyword, Rule as CelRule, Schema, SchemaStep};

use super::junctors;
use super::old_schema::simplify;
use super::schemas::NodeComparison;
use crate::model::change_rule::Rule;
use crate::model::logic::{Fact, Formula, axioms, read_rule, restricted_field};

impl NodeComparison<'_> {
    pub fn conditions(&mut self) {
        let (old, new) = (self.old, self.new);
        let (added, removed) = (rules_only_in(new, old), rules_only_in(old, new));
        let [old_junctors, mut new_junctors] = [old, new].map(junctors::conditions);
        let kept: HashSet<_> = old_junctors.iter().collect();
        new_junctors.retain(|junctor| !kept.contains(junctor));
        if added.is_empty() && new_junctors.is_empty() {
            return;
        }
        let (is_root, solver) = (self.location.path.is_empty(), self.solver);
        let simplified = |formula: &Formula<Fact>| formula.substitute(&mut |fact| simplify(fact, old, new, is_root));
        let mut premises: Vec<_> = old.rules.iter().map(|rule| simplified(&read_rule(rule))).collect();
        premises.extend(old_junctors.iter().map(|(_, formula)| simplified(formula)));
        let goals =
            added.iter().map(|rule| read_rule(rule)).chain(new_junctors.iter().map(|(_, formula)| formula.clone()));
        let goals = Vec::from_iter(goals.map(|goal| simplified(&goal)));
        premises.extend(axioms(premises.iter().chain(&goals).flat_map(Formula::atoms)));
        let is_implied = |formula: &Formula<Fact>| solver.implies(&premises, &simplified(formula));

        for rule in added {
            let formula = read_rule(rule);
            if !is_implied(&formula) {
                let replaced = removed.iter().find(|old| old.message == rule.message).or(removed.first());
                self.report_rule(rule, &formula, replaced.copied());
            }
        }
        for (keyword, _) in new_junctors.iter().filter(|(_, formula)| !is_implied(formula)) {
            if old_junctors.iter().any(|(old_keyword, _)| old_keyword == keyword) {
                self.report(Rule::RuleChanged, *keyword, &format!("has a stricter `{keyword}`"));
            } else {
                self.report(Rule::RuleAdded, *keyword, &format!("must now satisfy `{keyword}`"));
            }
        }
    }

    /// Reports a rule whose text may stay, but that now sees a plain string where it saw bytes or a time.
    pub fn retyped_operands(&mut self) {
        if let Some(rule) = self.new.rules.iter().find(|rule| reads_retyped_string(&rule.rule, self.old, self.new)) {
            let predicate = format!("has the rule `{}`, which reads a string that lost its format", one_line(rule));
            self.report(Rule::RuleChanged, Keyword::Validations, &predicate);
        }
    }

    fn report_rule(&mut self, rule: &CelRule, formula: &Formula<Fact>, replaced: Option<&CelRule>) {
        let (text, subject) = (one_line(rule), self.location.subject());
        let origins = [replaced.map_or(self.old.origin, |old| old.origin), rule.origin.or(self.new.origin)];
        let facts = formula.atoms();
        let is_transition_rule = facts.contains(&&Fact::Creating);
        let depends_on_values =
            facts.iter().any(|fact| matches!(fact, Fact::Equals(..) | Fact::Less(..) | Fact::Opaque { .. }));
        if is_transition_rule
            && !depends_on_values
            && let Some(path) = restricted_field(formula)
        {
            let location = path.iter().fold(self.location.clone(), |location, name| location.field(name));
            let field = path.iter().fold(self.old, |node, name| node.properties.get(name).unwrap_or(node));
            let message = format!("{} is now immutable", location.subject());
            self.changes.add(Rule::ImmutableAdded, &location, [field.origin, origins[1]], message);
            return;
        }
        let (name, message) = match replaced {
            Some(old) => {
                (Rule::RuleChanged, format!("a rule on {subject} changed from `{}` to `{text}`", one_line(old)))
            }
            None => (Rule::RuleAdded, format!("{subject} has the new rule `{text}`")),
        };
        let change = self.changes.add(name, &self.location, origins, message);
        if is_transition_rule {
            change.keeps_stored_objects_valid();
        }
    }
}

fn one_line(rule: &CelRule) -> String {
    rule.rule.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Returns whether a rule can reach a string that only the `old` schema parses. It cannot reach a field that it does
/// not name.
fn reads_retyped_string(rule: &str, old: &Schema, new: &Schema) -> bool {
    let may_take = |step: SchemaStep<'_>| match step {
        SchemaStep::Property(name) => rule.contains(name) || escape(name).is_some_and(|name| rule.contains(&name)),
        SchemaStep::Items | SchemaStep::Values => true,
    };
    let reads_child =
        |(step, old)| may_take(step) && new.child(step).is_some_and(|new| reads_retyped_string(rule, old, new));
    (is_parsed_string(old) && !is_parsed_string(new)) || old.children_with_steps().any(reads_child)
}

/// Returns the rules of `node` that `other` lacks. The same text with another `optionalOldSelf` is another rule.
fn rules_only_in<'a>(node: &'a Schema, other: &'a Schema) -> Vec<&'a CelRule> {
    let identity = |rule: &'a CelRule| (&rule.rule, rule.optional_old_self == Some(true));
    let others: HashSet<_> = other.rules.iter().map(identity).collect();
    node.rules.iter().filter(|rule| !others.contains(&identity(rule))).collect()
}
