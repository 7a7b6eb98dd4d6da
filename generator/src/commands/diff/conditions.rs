//! Changes to CEL rules and to `oneOf` and its relatives.
//!
//! A new condition is a change only if it does not follow from the old ones and the old schema. So one that is
//! respelt, loosened, or only about new fields and values is none.

use std::collections::HashSet;

use crdsmith_schemas::{Rule as CelRule, Schema};

use super::knowledge::known;
use super::logic::{Demand, Fact};
use super::schemas::Pair;
use super::{Rule, cel, junctors};

impl Pair<'_> {
    pub fn conditions(&mut self) {
        let (old, new) = (self.old, self.new);
        let (added, gone) = (rules_only_in(new, old), rules_only_in(old, new));
        let [old_junctors, mut new_junctors] = [old, new].map(junctors::of_node);
        let kept: HashSet<_> = old_junctors.iter().collect();
        new_junctors.retain(|junctor| !kept.contains(junctor));
        if added.is_empty() && new_junctors.is_empty() {
            return;
        }
        let (is_root, solver) = (self.place.path.is_empty(), self.solver);
        let ground = |demand: &Demand| demand.map(&mut |fact| known(fact, old, new, is_root));
        let premises = old.rules.iter().map(cel::of_rule).chain(old_junctors.iter().map(|(_, it)| it.clone()));
        let premises: Vec<Demand> = premises.map(|demand| ground(&demand)).collect();

        for rule in added {
            let demand = cel::of_rule(rule);
            if !solver.follows(&premises, &ground(&demand)) {
                let replaced = gone.iter().find(|it| it.message == rule.message).or(gone.first());
                self.report_rule(rule, &demand, replaced.copied());
            }
        }
        for (keyword, _) in new_junctors.iter().filter(|(_, demand)| !solver.follows(&premises, &ground(demand))) {
            if old_junctors.iter().any(|(known, _)| known == keyword) {
                self.report(Rule::RuleChanged, keyword, &format!("has a stricter `{keyword}`"));
            } else {
                self.report(Rule::RuleAdded, keyword, &format!("must now fulfil `{keyword}`"));
            }
        }
    }

    fn report_rule(&mut self, rule: &CelRule, demand: &Demand, replaced: Option<&CelRule>) {
        let one_line = |rule: &CelRule| rule.rule.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let (text, subject) = (one_line(rule), self.place.subject());
        let at = [replaced.map_or(self.old.origin, |it| it.origin), rule.origin.or(self.new.origin)];
        if let Some(steps) = frozen_field(demand) {
            let place = steps.iter().fold(self.place.clone(), |place, step| place.field(step));
            let field = steps.iter().fold(self.old, |node, step| node.properties.get(step).unwrap_or(node));
            let message = format!("{} is now immutable", place.subject());
            self.changes.add(Rule::ImmutableAdded, &place, [field.origin, at[1]], message);
            return;
        }
        let (name, message) = match replaced {
            Some(old) => {
                (Rule::RuleChanged, format!("a rule on {subject} changed from `{}` to `{text}`", one_line(old)))
            }
            None => (Rule::RuleAdded, format!("{subject} has the new rule `{text}`")),
        };
        let change = self.changes.add(name, &self.place, at, message);
        if demand.atoms().contains(&&Fact::Creating) {
            change.spare_stored_objects();
        }
    }
}

/// A rule that runs in other cases, by its `optionalOldSelf`, is another rule.
fn rules_only_in<'a>(node: &'a Schema, other: &'a Schema) -> Vec<&'a CelRule> {
    let identity = |rule: &'a CelRule| (&rule.rule, rule.optional_old_self == Some(true));
    let others: HashSet<_> = other.rules.iter().map(identity).collect();
    node.rules.iter().filter(|rule| !others.contains(&identity(rule))).collect()
}

/// The field that a rule keeps from changing, if that is all that it does.
fn frozen_field(demand: &Demand) -> Option<&[String]> {
    let facts = demand.atoms();
    let mut fields: Vec<&[String]> = Vec::new();
    for fact in &facts {
        match fact {
            Fact::Unchanged(steps) => fields.push(steps),
            Fact::Present(selector) | Fact::Null(selector) => fields.push(&selector.steps),
            Fact::Equals(..) | Fact::Other(_) => return None,
            Fact::Creating => {}
        }
    }
    let field = fields.iter().copied().max_by_key(|steps| steps.len())?;
    (facts.contains(&&Fact::Creating) && fields.iter().all(|steps| field.starts_with(steps))).then_some(field)
}
