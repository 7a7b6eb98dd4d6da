//! Finds a witness of a change: an object that the old CRD stores, and the new one refuses or alters.
//!
//! The search is random, from a fixed seed, and the offline validator judges each candidate. A change is reported
//! whether or not it has a witness.

mod candidates;
mod fate;

use std::collections::HashMap;

use crdsmith_schemas::{Crd, Finding, Release, Validator, WorkCounter, check, json_size};
use serde_json::{Value, json};

use self::candidates::Candidates;
use self::fate::Upgrade;
use super::change::Change;
use super::pairs;
use super::snapshot::Snapshot;
use crate::emit::example::Samples;
use crate::model::change_rule::Victim;

const ATTEMPTS_PER_CHANGE: usize = 120;
/// How many objects are tried for all changes together.
const MAX_TRIALS: usize = 20_000;
/// A larger object would explain nothing.
const MAX_BYTES: usize = 4096;

pub struct Witness {
    pub object: Value,
    /// What the new CRD does to the object, as a predicate: "refuses it: ..".
    pub outcome: String,
}

impl Witness {
    pub fn to_json(&self) -> Value {
        json!({"object": self.object, "outcome": self.outcome})
    }

    /// Returns a sentence with the object, but for its type and its name.
    pub fn describe(&self) -> String {
        let mut body = self.object.as_object().cloned().unwrap_or_default();
        body.retain(|name, _| !crdsmith_schemas::RESOURCE_FIELDS.contains(&name.as_str()));
        format!("the old CRD stores `{}`, and the new one {}", Value::Object(body), self.outcome)
    }
}

/// A feature set, a group and a kind.
type KindKey<'a> = (Option<&'a str>, &'a str, &'a str);

pub(super) struct WitnessFinder<'a> {
    /// The old and the new CRD of each kind. Several destinations make several pairs.
    pairs: HashMap<KindKey<'a>, Vec<[&'a Crd; 2]>>,
    /// The validators of the pair that was tried last, since the changes of a kind follow each other.
    latest: Option<([*const Crd; 2], Option<[Validator; 2]>)>,
    release: Release,
    samples: Samples,
    trials: WorkCounter,
}

impl<'a> WitnessFinder<'a> {
    pub fn new(old: &'a Snapshot, new: &'a Snapshot, release: Release) -> Self {
        let mut pairs: HashMap<_, Vec<_>> = HashMap::new();
        for upgrade in pairs::upgrades(old.all_crds(), new.all_crds()) {
            let key = |crd: &'a Crd| (upgrade.feature_set, crd.spec.group.as_str(), crd.spec.names.kind.as_str());
            let successors: HashMap<_, _> = upgrade.new.iter().map(|&crd| (key(crd), crd)).collect();
            for &old in &upgrade.old {
                pairs.entry(key(old)).or_default().extend(successors.get(&key(old)).map(|&new| [old, new]));
            }
        }
        Self { pairs, latest: None, release, samples: Samples::default(), trials: WorkCounter::new(MAX_TRIALS) }
    }

    pub fn find(&mut self, change: &Change) -> Option<Witness> {
        if !change.victims.contains(&Victim::StoredObjects) || change.rule.is_about_whole_version() {
            return None;
        }
        let location = &change.place;
        let pairs = self.pairs.get(&(location.feature_set.as_deref(), &location.group, &location.kind))?.clone();
        pairs.into_iter().find_map(|pair| self.search(pair, change))
    }

    fn search(&mut self, crds @ [old, new]: [&Crd; 2], change: &Change) -> Option<Witness> {
        let version = old.version(change.place.version.as_ref()?).filter(|_| !self.trials.is_exhausted())?;
        let key = crds.map(std::ptr::from_ref);
        if self.latest.as_ref().is_none_or(|(latest, _)| *latest != key) {
            let installs =
                |crd: &Crd| crd.published().is_some() || !check::check(crd, self.release).iter().any(Finding::is_error);
            let validator = |crd: &Crd| Validator::new([crd.clone()], self.release).lenient();
            self.latest = Some((key, crds.into_iter().all(installs).then(|| crds.map(validator))));
        }
        let validators = self.latest.as_ref()?.1.as_ref()?;
        let upgrade = Upgrade { crds, validators, version, change, trials: &self.trials };

        let successor = new.version(&version.name).and_then(|version| version.root());
        let mut candidates = Candidates::new(version.root()?, successor, change.place.field_path(), &self.samples);
        let (body, outcome) = (0..ATTEMPTS_PER_CHANGE).find_map(|attempt| {
            let body = Some(candidates.object(attempt)).filter(|body| json_size(body) <= MAX_BYTES)?;
            upgrade.outcome_of(&body).map(|outcome| (body, outcome))
        })?;
        Some(shrink(body, outcome, &upgrade))
    }
}

/// Takes out every field and item that the witness can do without.
fn shrink(mut body: Value, mut outcome: String, upgrade: &Upgrade<'_>) -> Witness {
    let mut index = 0;
    while let Some(smaller) = without_part(&body, &mut index.clone()) {
        match upgrade.outcome_of(&smaller) {
            Some(its_outcome) => (body, outcome) = (smaller, its_outcome),
            None => index += 1,
        }
    }
    Witness { object: upgrade.object(&body), outcome }
}

/// Returns a copy without the field or item at `index`, which counts them outside in; `None` if there are fewer.
fn without_part(value: &Value, index: &mut usize) -> Option<Value> {
    let is_next = |index: &mut usize| index.checked_sub(1).map(|rest| *index = rest).is_none();
    match value {
        Value::Object(fields) => fields.iter().find_map(|(name, field)| {
            let smaller = if is_next(index) { None } else { Some(without_part(field, index)?) };
            let mut copy = fields.clone();
            match smaller {
                Some(smaller) => copy.insert(name.clone(), smaller),
                None => copy.shift_remove(name),
            };
            Some(copy.into())
        }),
        Value::Array(items) => items.iter().enumerate().find_map(|(position, item)| {
            let smaller = if is_next(index) { None } else { Some(without_part(item, index)?) };
            let mut copy = items.clone();
            copy.splice(position..=position, smaller);
            Some(copy.into())
        }),
        _ => None,
    }
}
