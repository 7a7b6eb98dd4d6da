//! Test suites for an API, in the `onCreate`/`onUpdate` format of openshift/api.

mod read;

use std::collections::BTreeSet;

use crdsmith_schemas::Origin;
use serde_json::Value;

pub use self::read::read;

pub struct Suite {
    pub crd_name: Located<String>,
    /// The gates that must be on, and after a `-`, those that must be off.
    pub gates: Vec<String>,
    pub cases: Vec<TestCase>,
}

pub struct TestCase {
    pub name: Located<String>,
    /// JSON patch operations that loosen the CRD while `initial` is written.
    pub patches: Located<json_patch::Patch>,
    pub initial: Located<Value>,
    /// `None` in an `onCreate` case.
    pub updated: Option<Located<Value>>,
    pub expected: Located<Expected>,
}

pub enum Expected {
    Object(Value),
    /// The case names no outcome, so the last object is to be stored as it was written.
    AsWritten,
    /// A part of the server's refusal.
    Error(String),
    StatusError(String),
}

#[derive(Default)]
pub struct Located<T> {
    pub value: T,
    pub origin: Origin,
}

impl Suite {
    /// Returns whether the suite is for a feature set with these gates.
    pub fn applies_to(&self, gates_on: &BTreeSet<String>) -> bool {
        self.gates
            .iter()
            .all(|gate| gate.strip_prefix('-').map_or(gates_on.contains(gate), |gate| !gates_on.contains(gate)))
    }
}
