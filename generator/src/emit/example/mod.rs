//! An example object of a kind, which the API server would accept.
//!
//! A draft follows the examples, defaults, bounds, patterns and unions. CEL rules cannot be solved, so where one
//! refuses the draft, its decisions are changed one at a time until the server's verdict is yes.

mod decision;
mod draft;
mod hints;
mod numbers;
mod pattern;
mod presence;
mod samples;
mod search;

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use crdsmith_schemas::{Crd, Finding, Validator};
use serde_json::Value;

use self::decision::Choices;
use self::draft::Draft;
use self::samples::Samples;
use super::Context;
use crate::model::Kind;

pub struct Example {
    /// The whole manifest, without `status`.
    pub object: Value,
    /// What the server would still refuse it for. Empty, unless its rules defeated the search.
    pub objections: Vec<String>,
}

/// Makes the examples of one API.
pub struct Examples<'a> {
    context: &'a Context<'a>,
    /// By group and kind, the CRD of the first feature set that has it, and that set's gates.
    crds: HashMap<(&'a str, &'a str), (&'a Crd, BTreeSet<String>)>,
    samples: Samples,
    /// What is left of [`search::EFFORT_FOR_ALL`].
    effort: Cell<usize>,
}

impl<'a> Examples<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let mut by_kind = HashMap::new();
        for (set, crds) in context.build.sets() {
            let gates = context.config.gates_of(set);
            for crd in crds {
                by_kind.entry((&*crd.spec.group, &*crd.spec.names.kind)).or_insert_with(|| (crd, gates.clone()));
            }
        }
        Self { context, crds: by_kind, samples: Samples::default(), effort: search::EFFORT_FOR_ALL.into() }
    }

    pub fn of(&self, kind: &Kind) -> Example {
        let resource = &kind.resource;
        let (crd, gates) = match self.crds.get(&(&resource.group, &resource.names.kind)) {
            Some((crd, gates)) => (Some(*crd), gates.clone()),
            None => (None, self.context.config.default_gates()),
        };
        let draft = |choices: &Choices| Draft::of(&self.context.build.api, kind, &gates, &self.samples, choices);
        // A built-in kind has no CRD to ask.
        let server = crd.map(|crd| Validator::new([crd.clone()], self.context.config.kubernetes));
        let errors_of = |object: &Value| {
            let refusal = server.as_ref().and_then(|server| server.create(object).err());
            refusal.into_iter().flat_map(|refusal| refusal.findings).filter(Finding::is_error).collect()
        };
        search::best(draft, errors_of, &self.effort)
    }
}
