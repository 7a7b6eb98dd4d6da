//! An example object of a kind, which the API server would accept.
//!
//! A draft follows the examples, defaults, bounds, patterns and unions. CEL rules cannot be solved, so where one
//! refuses the draft, its decisions are changed one at a time until the server's verdict is yes.

mod draft;
mod pattern;
mod samples;

use std::collections::{BTreeSet, HashMap, HashSet};

use crdsmith_schemas::{Crd, Finding, Validator};
use serde_json::Value;

use self::draft::{Choices, Decision, Draft};
use self::samples::Samples;
use super::Input;
use crate::model::Kind;

/// How many drafts of one example are put to the server's checks.
const MAX_DRAFTS: usize = 300;

pub struct Example {
    /// The whole manifest, without `status`.
    pub object: Value,
    /// What the server would still refuse it for. Empty, unless its rules defeated the search.
    pub objections: Vec<String>,
}

/// Makes the examples of one API.
pub struct Examples<'a> {
    input: &'a Input<'a>,
    /// By group and kind, the CRD of the first feature set that has it, and that set's gates.
    crds: HashMap<(&'a str, &'a str), (&'a Crd, BTreeSet<String>)>,
    samples: Samples,
}

impl<'a> Examples<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        let gates_of = |set: &String| input.config.feature_sets.get(set).cloned().unwrap_or_default();
        let other_sets = input.feature_sets.iter().map(|(set, crds)| (&crds[..], gates_of(set)));
        let mut by_kind = HashMap::new();
        for (crds, gates) in [(input.crds, input.config.default_gates())].into_iter().chain(other_sets) {
            for crd in crds {
                by_kind.entry((&*crd.spec.group, &*crd.spec.names.kind)).or_insert_with(|| (crd, gates.clone()));
            }
        }
        Self { input, crds: by_kind, samples: Samples::default() }
    }

    pub fn of(&self, kind: &Kind) -> Example {
        let resource = &kind.resource;
        let (crd, gates) = match self.crds.get(&(&resource.group, &resource.names.kind)) {
            Some((crd, gates)) => (Some(*crd), gates.clone()),
            None => (None, self.input.config.default_gates()),
        };
        let draft = |choices: &Choices| Draft::of(self.input.api, kind, &gates, &self.samples, choices);
        // A built-in kind has no CRD to ask.
        let server = crd.map(|crd| Validator::new([crd.clone()], self.input.config.kubernetes));
        search(draft, |object| {
            let refusal = server.as_ref().and_then(|server| server.create(object).err());
            refusal.into_iter().flat_map(|refusal| refusal.findings).filter(Finding::is_error).collect()
        })
    }
}

struct Attempt {
    choices: Choices,
    draft: Draft,
    errors: Vec<Finding>,
}

impl Attempt {
    fn badness(&self) -> (usize, usize) {
        (self.errors.len(), self.choices.len())
    }

    /// The choices that differ from these in one decision, starting with those that the errors speak of.
    fn neighbours(&self) -> impl Iterator<Item = Choices> {
        let mut decisions: Vec<(usize, &Decision)> = (self.draft.decisions.iter())
            .filter_map(|decision| Some((self.errors.iter().filter_map(|e| decision.distance(e)).min()?, decision)))
            .collect();
        decisions.sort_by_key(|(distance, _)| *distance);
        decisions.into_iter().flat_map(move |(_, decision)| {
            let current = self.choices.get(&decision.key).copied().unwrap_or(0);
            (0..decision.options).filter(move |option| *option != current).map(move |option| {
                let mut choices = self.choices.clone();
                choices.insert(decision.key.clone(), option);
                choices
            })
        })
    }
}

/// Best first. A draft that fails in a new way is worth going on from, since one rule often hides the next.
fn search(draft: impl Fn(&Choices) -> Draft, errors_of: impl Fn(&Value) -> Vec<Finding>) -> Example {
    let attempt = |choices: Choices| {
        let draft = draft(&choices);
        Attempt { errors: errors_of(&draft.object), draft, choices }
    };
    let complaints =
        |attempt: &Attempt| -> Vec<String> { attempt.errors.iter().map(|e| e.path.clone() + e.name).collect() };
    let mut attempts = vec![attempt(Choices::new())];
    let mut known = HashSet::from([attempts[0].draft.object.to_string()]);
    let mut open = vec![0];
    while let Some(&best) = open.iter().min_by_key(|index| attempts[**index].badness()) {
        if attempts[best].errors.is_empty() || attempts.len() >= MAX_DRAFTS {
            break;
        }
        open.retain(|index| *index != best);
        let neighbours: Vec<Choices> = attempts[best].neighbours().take(MAX_DRAFTS - attempts.len()).collect();
        for next in neighbours.into_iter().map(&attempt).filter(|next| known.insert(next.draft.object.to_string())) {
            let is_better = next.errors.len() < attempts[best].errors.len();
            if complaints(&next) != complaints(&attempts[best]) {
                open.push(attempts.len());
            }
            attempts.push(next);
            if is_better {
                break;
            }
        }
    }
    let best = attempts.into_iter().min_by_key(Attempt::badness).expect("there is a first attempt");
    Example { object: best.draft.object, objections: best.errors.into_iter().map(|error| error.message).collect() }
}
