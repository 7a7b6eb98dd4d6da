//! The schema says what serde reads: what the server stores, serde decodes, and what serde writes, the server stores.

use crdsmith_tests::Project;
use serde_json::{Value, json};

use super::cases::{cases, crds_for};
use super::codec::Codec;
use super::mutation::Mutator;
use super::{FIXTURE, Installed, assert_none};

/// Kinds whose every Rust value is valid.
pub const UNCONSTRAINED: [&str; 5] = ["Collection", "Merger", "Preset", "Scalar", "Variant"];

pub struct Trial<'a> {
    pub codec: &'a Codec,
    pub seed: u64,
    pub mutants: usize,
}

impl Trial<'_> {
    pub fn run(&self, api: &Installed) {
        let known: Vec<_> = cases(&api.kind).into_iter().map(|case| case.spec).collect();
        let mut mutator = Mutator::new(self.seed, known.clone());
        let specs: Vec<_> = known.into_iter().chain((0..self.mutants).map(|_| mutator.spec())).collect();
        self.stored_objects_decode(api, &specs);
        if UNCONSTRAINED.contains(&api.kind.as_str()) {
            self.rust_values_come_back(api, &specs);
        }
    }

    fn stored_objects_decode(&self, api: &Installed, specs: &[Value]) {
        let answers = specs.iter().map(|spec| api.try_create(spec)).filter(|answer| answer.is_success());
        let stored: Vec<_> = answers.map(|answer| answer.body["spec"].clone()).collect();
        assert!(stored.len() > specs.len() / 10 && stored.len() < specs.len(), "too few of one verdict to mean much");
        let verdicts = stored.iter().zip(self.codec.round_trips(&api.kind, &stored));
        assert_none(
            verdicts.filter_map(|(spec, verdict)| Some(format!("{} stores {spec}: {}", api.kind, verdict.err()?))),
        );
    }

    /// Whatever serde can decode is a Rust value, whether or not the schema allows the JSON that it came from.
    fn rust_values_come_back(&self, api: &Installed, specs: &[Value]) {
        let mut values: Vec<_> = self.codec.round_trips(&api.kind, specs).into_iter().flatten().collect();
        values.sort_by_cached_key(Value::to_string);
        values.dedup();
        assert!(values.len() > 10, "too few values to mean much");
        let answers = values.iter().map(|value| api.try_create(value));
        let stored: Vec<_> = answers.map(|it| it.body.get("spec").cloned().unwrap_or(json!(it.message()))).collect();
        let results = values.iter().zip(&stored).zip(self.codec.round_trips(&api.kind, &stored));
        let changed = results.filter(|((value, _), read_back)| read_back.as_ref() != Ok(value));
        assert_none(changed.map(|((value, stored), _)| format!("{} writes {value}, and gets {stored}", api.kind)));
    }
}

/// Runs a trial on every kind that has no way out of the promise, and on the junctor forms of unions.
pub fn try_fixture(label: &str, seed: u64, mutants: usize) {
    let project = Project::fixture("shapes");
    let trial = Trial { codec: &Codec::build(&project), seed, mutants };
    for kind in UNCONSTRAINED.into_iter().chain(["Borrower", "Bound", "Choice"]) {
        trial.run(&Installed::new(&FIXTURE[kind], label));
    }
    for crd in crds_for("1.24", &["Variant", "Merger"]) {
        trial.run(&Installed::new(&crd, &format!("{label}-junctors")));
    }
}

#[test]
fn the_server_and_serde_agree() {
    try_fixture("promise", 2, 150);
}
