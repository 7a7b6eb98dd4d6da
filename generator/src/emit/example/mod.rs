//! Generates example objects that the API server would accept, for the docs and the Terraform provider.
//!
//! A draft follows the examples, defaults, bounds, patterns and unions. CEL rules cannot be solved, so where one
//! rejects the draft, the draft's decisions are changed one at a time until it passes validation.

mod decision;
mod draft;
mod hints;
mod numbers;
mod pattern;
mod presence;
mod samples;
mod search;

use std::collections::{BTreeSet, HashMap};

use crdsmith_schemas::{Crd, Finding, Validator, WorkCounter};
use serde_json::Value;

use self::decision::Choices;
use self::draft::Draft;
pub(crate) use self::samples::Samples;
use crate::config::Config;
use crate::model::{AllCrds, Api, Kind};

/// An example object of one version of a kind.
pub struct Example {
    /// The whole manifest, without `status`.
    pub object: Value,
    /// The errors for which the server would reject the object. It is empty unless the search found no valid object.
    pub objections: Vec<String>,
}

/// Makes the examples of one API.
pub struct Examples<'a> {
    api: &'a Api,
    config: &'a Config,
    /// By group and kind, the CRD of the first feature set that has it, and that set's gates.
    crds: HashMap<(&'a str, &'a str), (&'a Crd, BTreeSet<String>)>,
    samples: Samples,
    /// The work of all searches so far.
    work: WorkCounter,
}

impl<'a> Examples<'a> {
    pub(crate) fn for_api(api: &'a Api, all_crds: AllCrds<'a>, config: &'a Config) -> Self {
        let mut by_kind = HashMap::new();
        for (set, crds) in all_crds.sets() {
            let gates = config.gates_of(set);
            for crd in crds {
                by_kind.entry((&*crd.spec.group, &*crd.spec.names.kind)).or_insert_with(|| (crd, gates.clone()));
            }
        }
        Self { api, config, crds: by_kind, samples: Samples::default(), work: WorkCounter::new(search::MAX_TOTAL_WORK) }
    }

    /// Returns an example of `kind`.
    pub fn of(&self, kind: &Kind) -> Example {
        let resource = &kind.resource;
        let (crd, gates) = match self.crds.get(&(&resource.group, &resource.names.kind)) {
            Some((crd, gates)) => (Some(*crd), gates.clone()),
            None => (None, self.config.default_gates()),
        };
        let draft = |choices: &Choices| Draft::of(self.api, kind, &gates, &self.samples, choices);
        // A built-in kind has no CRD to validate against.
        let server = crd.map(|crd| Validator::new([crd.clone()], self.config.kubernetes));
        let errors_of = |object: &Value| {
            let refusal = server.as_ref().and_then(|server| server.create(object).err());
            refusal.into_iter().flat_map(|refusal| refusal.findings).filter(Finding::is_error).collect()
        };
        search::best(draft, errors_of, &self.work)
    }
}
