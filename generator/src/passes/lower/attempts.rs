//! The CEL rules that we write are tried: one that the server would refuse gives way to its fallback.

use std::cmp::Reverse;
use std::collections::HashSet;

use crdsmith_schemas::{AdditionalProperties, Finding, Origin, Release, Rule, Schema, cel};

use super::schema::{Lowering, Step, dotted};
use crate::diagnostics::Diagnostic;
use crate::model::lay_over;

/// Before it, a server needs a feature gate to take rules at all.
const RULES_SINCE: Release = Release(25);
/// The finding for rules that each fit their budget, but not all together.
const TOTAL_COST: &str = "cel-total-cost";

/// Rules on one node that stand or fall together.
pub(super) struct Attempt<'a> {
    path: Vec<Step<'a>>,
    origin: Origin,
    /// `None` once it is taken.
    fallback: Option<Fallback>,
}

pub(super) enum Fallback {
    /// Junctors that say the same at no cost.
    Junctor(Box<Schema>),
    /// The rule is left out, with this warning.
    Warn(Diagnostic),
    /// There is no other way to say it.
    Fail(Diagnostic),
}

impl Lowering<'_> {
    /// Puts rules on the node at hand, until [`Self::settle`] has judged them.
    pub(super) fn attempt(&mut self, node: &mut Schema, rules: Vec<Rule>, origin: Origin, fallback: Fallback) {
        let label = label(self.attempts.len());
        node.rules.extend(rules.into_iter().map(|rule| Rule { origin: label, ..rule }));
        self.attempts.push(Attempt { path: self.path.clone(), origin, fallback: Some(fallback) });
    }

    pub(super) fn try_key_rule(&mut self, node: &mut Schema, rule: &Rule) {
        let message = format!("the server cannot afford to check the keys of `{}`", self.here());
        let warning = Diagnostic::warning("unchecked-map-keys", message)
            .at(rule.origin)
            .on_path(self.here())
            .help("a key that serde cannot decode makes it fail on the whole object")
            .help("bound this map, and the lists and maps around it, with `max_properties` and `max_items`");
        self.attempt(node, vec![rule.clone()], rule.origin, Fallback::Warn(warning));
    }

    pub(super) fn settle(&mut self, root: &mut Schema) {
        if self.release < RULES_SINCE {
            let reason = format!("Kubernetes {} has no CEL rules", self.release);
            self.fall_back(root, (0..self.attempts.len()).map(|index| (index, reason.as_str())).collect());
        }
        while self.attempts.iter().any(|attempt| attempt.fallback.is_some()) {
            let errors = cel::check(root, self.release).into_iter().filter(Finding::is_error);
            let (total, single): (Vec<_>, Vec<_>) = errors.partition(|error| error.name == TOTAL_COST);
            let mut refused: Vec<_> =
                single.iter().filter_map(|it| Some((self.index_of(it.origin)?, it.message.as_str()))).collect();
            if refused.is_empty()
                && let Some(total) = total.first()
            {
                refused = self.costliest().into_iter().map(|index| (index, total.message.as_str())).collect();
            }
            let is_settled = refused.is_empty() || total.is_empty();
            self.fall_back(root, refused);
            if is_settled {
                break;
            }
        }
        self.edit_rules(root, |rule, attempt| {
            rule.origin = attempt.origin;
            true
        });
    }

    /// Lets `keep` change or drop each rule that belongs to an attempt.
    fn edit_rules(&self, root: &mut Schema, keep: impl Fn(&mut Rule, &Attempt<'_>) -> bool) {
        for path in self.attempts.iter().map(|attempt| &attempt.path).collect::<HashSet<_>>() {
            let Some(node) = descend(root, path) else { continue };
            node.rules.retain_mut(|rule| self.index_of(rule.origin).is_none_or(|at| keep(rule, &self.attempts[at])));
        }
    }

    /// The attempt that has this [`label`].
    fn index_of(&self, origin: Origin) -> Option<usize> {
        Some((u32::MAX - origin.source) as usize).filter(|index| *index < self.attempts.len())
    }

    /// The half of the rules that can be spared which lie in the most lists and maps, since those multiply a cost.
    fn costliest(&self) -> Vec<usize> {
        let can_be_spared = |it: &Attempt<'_>| matches!(it.fallback, Some(Fallback::Junctor(_) | Fallback::Warn(_)));
        let mut spare: Vec<_> = (0..self.attempts.len()).filter(|at| can_be_spared(&self.attempts[*at])).collect();
        spare.sort_by_key(|index| {
            let Attempt { path, fallback, .. } = &self.attempts[*index];
            let is_key_rule = matches!(fallback, Some(Fallback::Warn(_)));
            let repeats = path.iter().filter(|step| !matches!(step, Step::Property(_))).count();
            (repeats == 0 && !is_key_rule, is_key_rule, Reverse(repeats))
        });
        spare.truncate(spare.len().div_ceil(2));
        spare
    }

    /// Replaces the rules of attempts, given by their indexes and the server's reasons, with their fallbacks.
    fn fall_back(&mut self, root: &mut Schema, refused: Vec<(usize, &str)>) {
        for (index, reason) in refused {
            let attempt = &mut self.attempts[index];
            let (Some(fallback), Some(node)) = (attempt.fallback.take(), descend(root, &attempt.path)) else {
                continue;
            };
            match fallback {
                Fallback::Junctor(junctor) => add_junctor(node, *junctor),
                Fallback::Warn(warning) => self.report(warning),
                Fallback::Fail(error) => {
                    let error = error.on_path(dotted(&attempt.path));
                    self.report(error.help(format!("the server would say: {reason}")));
                }
            }
        }
        self.edit_rules(root, |_, attempt| attempt.fallback.is_some());
    }
}

/// No junctor may have a property called `metadata`, so that member is tested with `required`, which a null passes.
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

/// An origin in no source, by which a finding leads back to its attempt.
fn label(index: usize) -> Origin {
    Origin { source: u32::MAX - u32::try_from(index).unwrap_or(u32::MAX), start: 0, end: 0 }
}

/// `None` if keywords that were passed through have replaced the node.
fn descend<'s>(root: &'s mut Schema, path: &[Step<'_>]) -> Option<&'s mut Schema> {
    path.iter().try_fold(root, |node, step| match (step, &mut node.additional_properties) {
        (Step::Property(name), _) => node.properties.get_mut(*name),
        (Step::Item, _) => node.items.as_deref_mut(),
        (Step::Value, Some(AdditionalProperties::Schema(values))) => Some(values.as_mut()),
        (Step::Value, _) => None,
    })
}
